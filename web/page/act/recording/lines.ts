// The text of an editor whose model cannot be asked, from the lines that it draws.

import { parentOf, textsIn } from "../../dom";

/** An empty editor still draws a line number, and perhaps a hint. */
const MOST_BESIDES = 3;

/** `isWhole` is false if lines reach its lower edge, so that there may be more. */
export function drawnLines(editor: Element): { text: string; isWhole: boolean } {
  const pieces: { text: string; box: DOMRect }[] = [];
  const range = new Range();
  const walker = document.createTreeWalker(editor, NodeFilter.SHOW_TEXT);
  for (let node = walker.nextNode(); node; node = walker.nextNode()) {
    const parent = parentOf(node);
    // Line numbers and suggestions are drawn in there too, but cannot be edited.
    if (!parent || parent.matches("textarea") || getComputedStyle(parent).cursor !== "text") continue;
    range.selectNode(node);
    const box = range.getBoundingClientRect();
    if (box.height > 0 && box.width > 0) pieces.push({ text: node.textContent ?? "", box });
  }
  pieces.sort((a, b) =>
    Math.abs(a.box.top - b.box.top) < 4 ? a.box.left - b.box.left : a.box.top - b.box.top,
  );
  const [first, last] = [pieces[0], pieces.at(-1)];
  if (!first || !last) return { text: "", isWhole: textsIn(editor).drop(MOST_BESIDES).next().done === true };
  const height = lineHeightIn(editor) || first.box.height;
  let [text, top] = ["", first.box.top];
  for (const piece of pieces) {
    text += "\n".repeat(Math.round((piece.box.top - top) / height)) + piece.text;
    top = piece.box.top;
  }
  const isWhole = last.box.bottom + height < editor.getBoundingClientRect().bottom;
  return { text: text.replaceAll("\u00a0", " ").replaceAll("\u200c", ""), isWhole };
}

function lineHeightIn(editor: Element): number {
  const styles = textsIn(editor).map((text) => getComputedStyle(parentOf(text) ?? editor));
  return Number.parseFloat(styles.find(({ cursor }) => cursor === "text")?.lineHeight ?? "");
}
