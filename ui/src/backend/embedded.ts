// Data that stands inside a page's own file.

export function textOf(id: string): string {
  return document.getElementById(id)?.textContent ?? '';
}

/** `Uint8Array.from` would take a second for the web page's program. */
export function bytesOf(base64: string): Uint8Array<ArrayBuffer> {
  const characters = atob(base64);
  const bytes = new Uint8Array(characters.length);
  for (let at = 0; at < bytes.length; at++) bytes[at] = characters.charCodeAt(at);
  return bytes;
}
