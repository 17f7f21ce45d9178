// Code editors, terminals and logs: boxes of monospaced lines, often beside a column of their numbers.

import {
  ancestorsOf,
  elementsOf,
  isMonospaced,
  isShown,
  isWithin,
  parentOf,
  queryAll,
  textOf,
  textsIn,
} from "./dom";
import { type Assembled, BLOCK, type Copy, type Item, type Open, PREFORMATTED, textIn } from "./items";
import { editorText } from "./probe-link";
import { holdsSecret } from "./secrets";

export interface Editor {
  /** Its children are the lines. */
  lines: Element;
  /** It holds the lines, their numbers, and the field that takes the keys. */
  frame: Element;
}

const FIELDS = "textarea,[role=textbox],[contenteditable]:not([contenteditable=false])";
const LANGUAGE = ["data-language", "data-mode-id", "data-mode", "data-lang"];
const MOST_FIELDS = 200;
const editors = new WeakMap<Element, Editor>();
/** Line numbers, and the hidden fields that hold a copy of the text near the caret. */
const margins = new WeakSet<Element>();

/** Looks for the lines that go with each field. */
export function noteEditors(roots: ParentNode[]): void {
  const searched = new Set<Element>();
  const isFresh = (frame: Element) => !searched.has(frame) && searched.add(frame);
  for (const field of queryAll(FIELDS, roots).slice(0, MOST_FIELDS)) {
    if (holdsSecret(field) || margins.has(field)) continue;
    const around = Array.from(ancestorsOf(field)).slice(0, 3);
    if (field.childElementCount > 0) {
      const keepsSpaces = getComputedStyle(field).whiteSpaceCollapse !== "collapse";
      if (around[0] && keepsSpaces && holdsLines(field)) note({ lines: field, frame: around[0] });
    } else if (isProxy(field)) {
      const editor = around
        .values()
        .map((frame) => (isFresh(frame) ? editorIn(frame) : editors.get(frame)))
        .find(Boolean);
      if (editor) note(editor);
      if (editor) margins.add(field);
    }
  }
}

/** For a virtualised list that nobody types into, which may be the lines or their numbers. */
export function noteIfCode(list: Element, scroller: Element): Element | null {
  const editor = editorIn(scroller);
  if (!editor || (editor.lines !== list && !/^[\d ]+$/.test(textOf(list)))) return null;
  const line = elementsOf(editor.lines).find(textOf);
  const parts = line ? [line, ...line.querySelectorAll("*")] : [];
  if (!parts.some((part) => getComputedStyle(part).whiteSpaceCollapse.startsWith("preserve"))) return null;
  note(editor);
  return editor.lines;
}

export function editorOf(lines: Element): Editor | undefined {
  return editors.get(lines);
}

export function editorAround(element: Element): Editor | undefined {
  for (const holder of [element, ...ancestorsOf(element)]) {
    const editor = editors.get(holder);
    if (editor?.lines.isConnected) return editor;
  }
  return undefined;
}

export function hasEditor(holder: Element): boolean {
  return [holder, ...holder.querySelectorAll("div,pre")].some((element) => editors.has(element));
}

export function isEditorMargin(element: Element): boolean {
  return margins.has(element);
}

/** `open` is the opening of its lines' holder. */
export function asCode(editor: Editor, [id, , , place, attributes]: Open, copy: Copy): Item[] {
  const [model, language] = [modelOf(editor, copy), languageOf(editor)];
  const lines = model === null ? linesOf(editor, copy).flatMap(({ items }) => items) : [model];
  const marks = ["class", language && `language-${language}`, ":editor", ""];
  return [
    [0, "pre", BLOCK | PREFORMATTED, place, []],
    [id, "code", PREFORMATTED, place, [...marks, ...attributes]],
    ...lines,
    0,
    0,
  ];
}

function languageOf({ lines, frame }: Editor): string {
  const holders = [lines, ...ancestorsOf(lines)];
  const near = holders.slice(0, holders.indexOf(frame) + 3);
  const said = near.flatMap((holder) => LANGUAGE.flatMap((name) => holder.getAttribute(name) ?? []))[0] ?? "";
  return /^(?!plain|text)[\w+#-]+$/.test(said) ? said : "";
}

/** The lines that are drawn, in their order. Each opens with a line break, unless it is the rest of a wrapped one. */
export function linesOf(editor: Editor, copy: Copy): Assembled[] {
  const drawn = elementsOf(editor.lines)
    .map((line) => ({ line, box: line.getBoundingClientRect() }))
    .filter(({ box }) => box.height > 0)
    .sort((a, b) => a.box.top - b.box.top);
  const height = lineHeight(editor);
  const isGap = (line: Element, box: DOMRect) =>
    !line.textContent && (box.height > height * 1.9 || line.getAttribute("contenteditable") === "false");
  const numbers = numbersOf(editor);
  const [first, last] = [numbers[0]?.top ?? 0, numbers.at(-1)?.top ?? 0];
  return drawn.flatMap(({ line, box }, at) => {
    if (isGap(line, box)) return [];
    const [own, ...rest] = elementsOf(line);
    const inside = own && rest.length > 0 && isNumber(own) ? own : null;
    if (inside) margins.add(inside);
    const number = inside
      ? textOf(inside)
      : numbers.find(({ top }) => Math.abs(top - box.top) < height / 2)?.number;
    const text = textIn(copy(line))
      .replaceAll("\u00a0", " ")
      .replace(/\n$|\u200b/g, "");
    const continues = number === undefined && last > first && text.trim() !== "";
    const written = continues ? text.trimStart() : `\n${text}`;
    const above = drawn[at - 1]?.box.bottom ?? box.top;
    const between = box.top - above > height / 2 ? linesBetween(editor, above, box.top) : 0;
    const mark = [":line", String(number ?? ""), ...(between > 0 ? [":skips", String(between)] : [])];
    return {
      items: [[0, "span", PREFORMATTED, [], mark], written, 0],
      text,
      top: box.top,
      bottom: box.bottom,
    };
  });
}

/** All of the text, if the editor's own model gives it and that agrees with what is drawn and with the room kept for it. */
export function modelOf(editor: Editor, copy: Copy): string | null {
  const text = editorText(editor.lines);
  if (text === null) return null;
  const squeezed = text.replace(/\s+/g, "");
  const drawn = linesOf(editor, copy).flatMap(({ text }) => text.replace(/\s+/g, "").slice(0, 200) || []);
  const agrees = drawn.filter((line) => squeezed.includes(line)).length >= drawn.length * 0.7;
  const heights = queryAll("div", [editor.frame]).map(({ clientHeight, clientWidth }) =>
    clientWidth < 1e6 ? clientHeight : 0,
  );
  const room = heights.reduce((a, b) => Math.max(a, b), 0) / lineHeight(editor);
  const all = text.split("\n");
  const { length } = all;
  // Where every line is drawn, only a very long one may be drawn in part.
  const isAllDrawn =
    all.filter((line) => /\S/.test(line)).length <= drawn.length && all.every((line) => line.length <= 200);
  if (isAllDrawn && squeezed.length > drawn.join("").length) return null;
  return agrees && length <= Math.max(room * 1.2 + 2, numbersOf(editor).at(-1)?.number ?? 0) ? text : null;
}

function note(editor: Editor): void {
  editors.set(editor.lines, editor).set(editor.frame, editor);
  for (const { element } of numbersOf(editor)) {
    const column = [element, ...ancestorsOf(element)].find((one) => {
      const parent = parentOf(one);
      return parent && isWithin(editor.lines, parent);
    });
    if (column) margins.add(column);
  }
}

/** A field that only takes the keys is tiny or transparent, and follows the caret. */
function isProxy(field: Element): boolean {
  const floats = (element: Element | null) =>
    element && /absolute|fixed/.test(getComputedStyle(element).position);
  if (!field.checkVisibility() || !(floats(field) || floats(field.parentElement))) return false;
  return field.clientHeight < 32 || field.clientWidth < 20 || !isShown(field);
}

function editorIn(frame: Element): Editor | undefined {
  const boxes = frame.querySelectorAll("div,pre,ol,ul");
  const candidates = boxes.length > 3000 ? [] : [frame, ...boxes].filter(holdsLines);
  const weight = (lines: Element) =>
    lines.textContent.replace(/[\d\s]/g, "").length + lines.childElementCount / 1e4;
  const lines = candidates.sort((a, b) => weight(b) - weight(a) || (a.contains(b) ? 1 : -1))[0];
  return lines && weight(lines) >= 1 && lines.clientWidth * 2 > frame.clientWidth
    ? { lines, frame }
    : undefined;
}

/** Its children are blocks of one line each, in a monospaced font. */
function holdsLines(holder: Element): boolean {
  const children = elementsOf(holder);
  const written = children.filter(textOf);
  const [first] = written;
  if (!first || !children.every(({ localName }) => /^(div|pre|li)$/.test(localName))) return false;
  if (!isMonospaced(getComputedStyle(first)) || !isShown(first)) return false;
  // As code, a text would lose its links and pictures.
  if (holder.querySelector('a[href]:not([href^="#"],:empty),img[src]:not([src^="data:"])')) return false;
  const lefts = new Set(written.map((line) => Math.round(line.getBoundingClientRect().left)));
  const isLine = (line: Element) =>
    line.querySelectorAll("div,pre").length <= 4 && !line.querySelector(FIELDS);
  return lefts.size === 1 && written.filter(isLine).length > written.length * 0.8;
}

/** Code that is set between two lines, as the deleted lines of a diff are. */
function linesBetween({ lines, frame }: Editor, top: number, bottom: number): number {
  const others = textsIn(frame).flatMap(({ parentElement: holder }) => {
    if (!holder || lines.contains(holder) || !isMonospaced(getComputedStyle(holder))) return [];
    const box = holder.getBoundingClientRect();
    return box.height > 0 && box.top >= top - 1 && box.bottom <= bottom + 1 ? [Math.round(box.top / 4)] : [];
  });
  return Math.min(new Set(others).size, Math.round((bottom - top) / lineHeight({ lines, frame })));
}

function lineHeight({ lines }: Editor): number {
  const heights = elementsOf(lines)
    .filter(textOf)
    .map((line) => line.getBoundingClientRect().height);
  return heights.reduce((least, height) => (height > 4 ? Math.min(least, height) : least), 40);
}

/** A number in its own line is not part of the code if a reader could not select it. */
function isNumber(part: Element): boolean {
  if (!/^\d+$/.test(textOf(part))) return false;
  return (
    part.ariaHidden === "true" ||
    getComputedStyle(part).userSelect === "none" ||
    /gutter|line-?n/i.test(part.className)
  );
}

/** The numbers to the left of the lines, if they count them. */
function numbersOf({ lines, frame }: Editor): { element: Element; number: number; top: number }[] {
  const edge = frame.getBoundingClientRect().left + frame.clientWidth / 3;
  const all = Array.from(frame.querySelectorAll("div,span")).flatMap((element) => {
    const own = element.firstChild;
    if (!(own instanceof Text) || !/^\d+$/.test(own.data) || lines.contains(element)) return [];
    const { top, left, height } = element.getBoundingClientRect();
    return height > 0 && left < edge && isShown(element) ? { element, number: Number(own.data), top } : [];
  });
  // Lines that stick to the top bring numbers of their own.
  const columns = Map.groupBy(all, ({ element }) => element.parentElement?.parentElement);
  const [numbers = []] = Array.from(columns.values()).sort((a, b) => b.length - a.length);
  numbers.sort((a, b) => a.top - b.top);
  const steps = numbers.slice(1).map(({ number }, at) => number - (numbers[at]?.number ?? 0));
  const counts =
    steps.every((step) => step > 0) && steps.filter((step) => step === 1).length * 2 >= steps.length;
  return counts ? numbers : [];
}
