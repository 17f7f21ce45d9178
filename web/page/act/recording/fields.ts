// Which field a person's keys go to, and what it holds.

import { ancestorsOf, queryAll } from "../../dom";
import { isSection, rowFrom, textOfBox } from "../boxes";
import { editorOver } from "../drawn";
import { heldBy } from "../held";
import { drawnLines } from "./lines";

export const SLIDERS = "[role=slider],input[type=range]";
const NOT_TYPED = /^(checkbox|radio|file|button|submit|reset|image)$/;

/** The editor in which all has been selected, so that whatever is typed next is its whole text. */
let replaced: Element | null = null;

export function noteSelectedAll(editor: Element | null): void {
  replaced = editor;
}

/** It is an editor that may hold more than can be read of it. */
export function isCutShort(field: Element): boolean {
  const editor = editorOver(field);
  return (
    editor !== undefined &&
    heldBy(field).partial === true &&
    !drawnLines(editor).isWhole &&
    !isMirrored(field)
  );
}

/** Its hidden field has all its text. */
function isMirrored(field: Element): boolean {
  return (
    field instanceof HTMLTextAreaElement &&
    field.value !== "" &&
    field.value.trim() === heldBy(field).text.trim()
  );
}

/** For a row of boxes, the first. None where what is typed cannot be read back, as in a terminal. */
export function fieldAt(element: Element | null): Element | null {
  if (!element || element.matches(SLIDERS)) return element;
  if (editorOver(element)) return element === replaced || !isCutShort(element) ? element : null;
  const isLine = element instanceof HTMLInputElement && !NOT_TYPED.test(element.type);
  const isEditor = element instanceof HTMLElement && element.isContentEditable;
  if (!isLine && !isEditor && !isSection(element) && !element.matches("textarea")) return null;
  return rowAround(element)[0] ?? element;
}

export function textIn(field: Element): string {
  const row = rowAround(field);
  if (row.length > 0) return row.map(textOfBox).join(isSection(field) ? "/" : "");
  const isPlain = field instanceof HTMLInputElement || field instanceof HTMLTextAreaElement;
  const editor = editorOver(field);
  if (isPlain && (!editor || isMirrored(field))) return field.value;
  const { kind, text, range, partial } = heldBy(field);
  if (editor && partial) return drawnLines(editor).text;
  if (range) return String(range.now);
  if (kind !== "rich") return text;
  // A paragraph's end is drawn as two line breaks, and an empty paragraph as three more.
  const inParagraphs = (breaks: string) => "\n".repeat(Math.ceil((breaks.length + 1) / 3));
  const spaced = text.replaceAll("\u00a0", " ").replace(/[\u200b\ufeff]/g, "");
  return field.querySelector("p") ? spaced.replace(/\n{2,}/g, inParagraphs) : spaced;
}

export function hasLines(field: Element): boolean {
  return !field.matches(`input,${SLIDERS}`) && !isSection(field);
}

/** The boxes of one code or date that `box` is among. Narrow fields may just as well each hold a value of their own. */
function rowAround(box: Element): Element[] {
  const isPart = (one: Element) =>
    isSection(one) || one.matches('input:is([maxlength="1"],[size="1"],[autocomplete=one-time-code])');
  if (!isPart(box)) return [];
  const holder = [...ancestorsOf(box)].slice(0, 5).at(-1);
  const rows = queryAll("input,[role=spinbutton]", holder ? [holder] : [])
    .filter(isPart)
    .values()
    .map(rowFrom);
  const whole = rows.find((row) => row.some((one) => one === box)) ?? [];
  const row = whole.filter((_, at) => whole.slice(0, at + 1).every(isPart));
  const isInOrder =
    isSection(box) || row.slice(0, Math.max(0, row.indexOf(box as HTMLElement) - 1)).every(textOfBox);
  return row.length > 2 && row.some((one) => one === box) && isInOrder ? row : [];
}
