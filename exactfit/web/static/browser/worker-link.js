// A worker is Pyodide in a thread of the browser.

export const PATIENCE_MS = 1000; // a new one takes seconds to start

export function startWorker(onProgress) {
  const thread = new Worker("worker.js", { type: "module" });
  let expected;
  const next = () => new Promise((resolve, reject) => (expected = { resolve, reject }));
  thread.onerror = (error) => expected.reject(error);
  thread.onmessage = ({ data }) => {
    if ("progress" in data) onProgress(data.progress);
    else if ("failure" in data) expected.reject(new Error(data.failure));
    else expected.resolve(data.reply && JSON.parse(data.reply));
  };
  return {
    ready: next(),
    stop: () => thread.terminate(),
    ask(request) {
      thread.postMessage(request);
      return next();
    },
  };
}
