// Starts Pyodide from the files that the page sends, and passes requests to exactfit's `reply`.

import createPyodideModule from "./runtime/pyodide.asm.js";
import { loadPyodide } from "./runtime/pyodide.js";

const IDLE_MS = 700;

const files = {};
const file = (name) => (files[name] ??= Promise.withResolvers());
let replies;
let warming;
let idle;

// Nothing here reaches the network, so the web space's media types do not matter either.
globalThis.fetch = async (address) =>
  new Response(await file(`${address}`.split("/").pop()).promise, { headers: { "Content-Type": "application/wasm" } });

async function start() {
  const pyodide = await loadPyodide({ indexURL: "runtime/", createPyodideModule });
  pyodide.runPython("import gc, sys; gc.set_threshold(1_000_000); sys.path += ['/unpacked', '/zipped.zip']");
  pyodide.unpackArchive(await file("unpacked.zip").promise, "zip", { extractDir: "/unpacked" });
  pyodide.FS.writeFile("/zipped.zip", new Uint8Array(await file("zipped.zip").promise), { canOwn: true });
  for (const [step, name] of ["numpy", "flint", "sympy", "exactfit.web.replies"].entries()) {
    postMessage({ progress: (step + 1) / 5 });
    replies = pyodide.pyimport(name);
  }
  warming = replies.warming_up();
  postMessage({ reply: null });
}

function warmUp() {
  idle = setTimeout(() => warming.next().done || warmUp(), IDLE_MS);
}

function fail(error) {
  console.error(error);
  postMessage({ failure: `${error}` });
}

onmessage = ({ data }) => {
  if (data.name) return file(data.name).resolve(data.content);
  clearTimeout(idle);
  try {
    postMessage({ reply: replies.reply(data.request) });
    warmUp();
  } catch (error) {
    fail(error);
  }
};

start().catch(fail);
