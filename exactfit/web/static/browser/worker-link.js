// A worker is Pyodide in a thread of the browser. Its files are fetched here, once for all workers.

import sizes from "./runtime/sizes.js";

export const PATIENCE_MS = 1000; // a new one takes seconds to start

const DOWNLOAD_SHARE = 0.6; // of the progress bar
const total = Object.values(sizes).reduce((sum, size) => sum + size);
let files;

function downloads(onProgress) {
  let received = 0;
  return Object.keys(sizes).map(async (name) => {
    const response = await fetch(`runtime/${name}`, { cache: "no-cache" });
    if (!response.ok) throw new Error(`${name}: ${response.status}`);
    const counter = new TransformStream({
      transform(chunk, output) {
        received += chunk.length;
        onProgress((DOWNLOAD_SHARE * received) / total);
        output.enqueue(chunk);
      },
    });
    const bytes = response.body.pipeThrough(counter);
    const [plainName, isPacked] = name.split(/(-packed)?\.bin$/);
    const plain = isPacked ? bytes.pipeThrough(new DecompressionStream("gzip")) : bytes;
    return { name: plainName, content: await new Response(plain).arrayBuffer() };
  });
}

export function startWorker(onProgress) {
  const thread = new Worker("worker.js", { type: "module" });
  let expected;
  const next = () => new Promise((resolve, reject) => (expected = { resolve, reject }));
  thread.onerror = (error) => expected.reject(error);
  thread.onmessage = ({ data }) => {
    if ("progress" in data) onProgress(DOWNLOAD_SHARE + (1 - DOWNLOAD_SHARE) * data.progress);
    else if ("failure" in data) expected.reject(new Error(data.failure));
    else expected.resolve(data.reply && JSON.parse(data.reply));
  };
  files ??= downloads(onProgress);
  Promise.all(files.map(async (file) => thread.postMessage(await file))).catch((error) => {
    files = null;
    expected.reject(error);
  });
  return {
    ready: next(),
    stop: () => thread.terminate(),
    ask(request) {
      thread.postMessage({ request });
      return next();
    },
  };
}
