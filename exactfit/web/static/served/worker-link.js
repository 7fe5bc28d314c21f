// A worker is a process of the server, which stops it when the request is dropped.

export const PATIENCE_MS = 120;

export function startWorker() {
  const stopper = new AbortController();
  return {
    ready: Promise.resolve(),
    stop: () => stopper.abort(),
    async ask(body) {
      const headers = { "Content-Type": "application/json" };
      const response = await fetch("reply", { method: "POST", headers, body, signal: stopper.signal });
      if (!response.ok) throw new Error(response.statusText);
      return response.json();
    },
  };
}
