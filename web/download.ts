// Gives the person a file that the binary has made ready.

import type { Operations } from "./operations";

type Prepared = Operations["prepare_download"]["output"];
type Piece = Operations["download_piece"]["request"];

/** The browser reads the file after the click has returned. */
const KEEP_MS = 60_000;

export async function saveAs(
  { id, name, bytes }: Prepared,
  fetchPiece: (piece: Piece) => Promise<string>,
): Promise<void> {
  const pieces: Blob[] = [];
  for (let offset = 0; offset < bytes; ) {
    const piece = Uint8Array.from(atob(await fetchPiece({ id, offset })), (letter) => letter.charCodeAt(0));
    if (piece.length === 0) throw new Error(`${name} became shorter while it was read`);
    pieces.push(new Blob([piece]));
    offset += piece.length;
  }
  const href = URL.createObjectURL(new Blob(pieces, { type: "application/octet-stream" }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), KEEP_MS);
}
