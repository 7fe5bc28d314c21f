// The form's fields as the fragment of a link, which browsers send to no server.

export function toBase64(bytes) {
  let text = "";
  for (let at = 0; at < bytes.length; at += 0x8000) text += String.fromCharCode(...bytes.subarray(at, at + 0x8000));
  return btoa(text);
}

export const fromBase64 = (text) => Uint8Array.from(atob(text), (letter) => letter.charCodeAt(0));

export async function toFragment(values) {
  const packed = new Blob([JSON.stringify(values)]).stream().pipeThrough(new CompressionStream("deflate"));
  const bytes = new Uint8Array(await new Response(packed).arrayBuffer());
  return toBase64(bytes).replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}

// Throws if the fragment is damaged, or unpacks to more than `mostBytes`.
export async function fromFragment(fragment, mostBytes) {
  let size = 0;
  const limit = new TransformStream({
    transform(chunk, output) {
      size += chunk.length;
      if (size > mostBytes) throw new RangeError();
      output.enqueue(chunk);
    },
  });
  const packed = new Blob([fromBase64(fragment.replaceAll("-", "+").replaceAll("_", "/"))]);
  const values = await new Response(packed.stream().pipeThrough(new DecompressionStream("deflate")).pipeThrough(limit)).json();
  return Object.fromEntries(Object.entries(values).filter(([, text]) => typeof text === "string"));
}
