// Starts Pyodide from the site's own files, and passes requests to exactfit's `reply`.

import createPyodideModule from "./runtime/pyodide.asm.js";
import { loadPyodide } from "./runtime/pyodide.js";
import sizes from "./runtime/sizes.js";

const DOWNLOAD_SHARE = 0.6; // of the progress bar
const IDLE_MS = 700;

const total = Object.values(sizes).reduce((sum, size) => sum + size);
let received = 0;

async function download(name) {
  const response = await fetch(`runtime/${name}`);
  if (!response.ok) throw new Error(`${name}: ${response.status}`);
  const counter = new TransformStream({
    transform(chunk, output) {
      received += chunk.length;
      postMessage({ progress: (DOWNLOAD_SHARE * received) / total });
      output.enqueue(chunk);
    },
  });
  // They are packed by us, as not every web space compresses what it sends.
  return new Response(response.body.pipeThrough(counter).pipeThrough(new DecompressionStream("gzip"))).arrayBuffer();
}

async function start() {
  const files = Object.fromEntries(Object.keys(sizes).map((name) => [name.replace(".bin", ""), download(name)]));
  // From here on nothing reaches the network, and the web space's media types do not matter.
  globalThis.fetch = async (address) =>
    new Response(await files[`${address}`.split("/").pop()], { headers: { "Content-Type": "application/wasm" } });
  const [pyodide] = await Promise.all([loadPyodide({ indexURL: "runtime/", createPyodideModule }), ...Object.values(files)]);
  postMessage({ progress: 0.75 });
  pyodide.FS.writeFile("/zipped.zip", new Uint8Array(await files["zipped.zip"]), { canOwn: true });
  pyodide.unpackArchive(await files["unpacked.zip"], "zip", { extractDir: pyodide.runPython("import site; site.getsitepackages()[0]") });
  postMessage({ progress: 0.85 });
  pyodide.runPython("import gc, sys; sys.path.append('/zipped.zip'); gc.set_threshold(1_000_000)");
  return pyodide.pyimport("exactfit.web.replies");
}

try {
  const replies = await start();
  const warming = replies.warming_up();
  let idle;
  const warmUp = () => (idle = setTimeout(() => warming.next().done || warmUp(), IDLE_MS));
  onmessage = ({ data }) => {
    clearTimeout(idle);
    try {
      postMessage({ reply: replies.reply(data) });
      warmUp();
    } catch (error) {
      console.error(error);
      postMessage({ failure: `${error}` });
    }
  };
  postMessage({ reply: null });
} catch (error) {
  console.error(error);
  postMessage({ failure: `${error}` });
}
