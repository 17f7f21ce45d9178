// A tree as a flat list: an array opens an element, a string is text, and 0 closes.

export type Open = [id: number, tag: string, flags: number, box: number[], attributes: string[]];
export type Item = Open | string | 0;

export const [BLOCK, PREFORMATTED] = [1, 2];

/** Gives what a person can see of an element, which is nothing if it is hidden. */
export type Copy = (element: Element) => Item[];

/** A row that has been put together, with its place in the window. */
export interface Assembled {
  items: Item[];
  text: string;
  top: number;
  bottom: number;
}

/** Blocks are set apart by a space. */
export function textIn(items: Item[]): string {
  let [text, parts] = ["", false];
  for (const item of items) {
    if (typeof item === "string") {
      text += parts && /\S$/.test(text) && /^\S/.test(item) ? ` ${item}` : item;
      parts = false;
    } else if (item !== 0 && item[2] & BLOCK) parts = true;
  }
  return text;
}
