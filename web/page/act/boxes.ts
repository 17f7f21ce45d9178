// Rows of small fields that hold one value between them: the boxes of a code, or the sections of a date.

import { ancestorsOf, focusedElement, queryAll } from "../dom";

const WIDEST = 110;
const MOST_LETTERS = 5;

/** `field` and the boxes that follow it. Empty if it stands alone. */
export function rowFrom(field: Element): HTMLElement[] {
  if (!isBox(field)) return [];
  let row: HTMLElement[] = [];
  for (const holder of [...ancestorsOf(field)].slice(0, 5)) {
    const fields = queryAll("input,[role=spinbutton]", [holder]).filter(
      (other) => other.ariaHidden !== "true" && other.checkVisibility(),
    );
    const rest = fields.slice(fields.indexOf(field));
    const end = rest.findIndex((other) => !isBox(other) || isSection(other) !== isSection(field));
    row = rest.slice(0, end < 0 ? undefined : end) as HTMLElement[];
    if (end >= 0 || (row.length > 1 && holder.matches("[role=group],fieldset"))) break;
  }
  return row.length > 1 ? row : [];
}

/** The row that `text` has to be spread over, since the first box cannot hold it. `hasFailed`: that has been seen. */
export function rowFor(field: Element, text: string, hasFailed: boolean): HTMLElement[] {
  const { length } = text.replace(/[^\p{L}\p{N}]/gu, "");
  const most = roomIn(field);
  const isTooLong = isSection(field) ? /\d\D\d+\D\d|\d:\d\d|\d{6}/.test(text) : most > 0 && length > most;
  if (!isTooLong && !hasFailed) return [];
  const row = rowFrom(field);
  return isTooLong || (row.length > 2 && row.length === length && textOfBox(field).length <= 1) ? row : [];
}

/** Moves on to the box for the next letter, where the page has not. */
export function focusBoxFor(row: HTMLElement[], typed: number): void {
  let start = 0;
  for (const box of row.filter((box) => !isSection(box))) {
    if (start === typed && box !== focusedElement()) box.focus();
    start += roomIn(box) || 1;
  }
}

export function textOfBox(box: Element): string {
  return box instanceof HTMLInputElement ? box.value : box.textContent.replace(/[^\p{L}\p{N}]/gu, "");
}

/** A part of a date or a time, which the page itself moves on from. */
export function isSection(box: Element): boolean {
  return box.role === "spinbutton" && !(box instanceof HTMLInputElement);
}

function roomIn(box: Element): number {
  return box instanceof HTMLInputElement && box.maxLength > 0 && box.maxLength <= MOST_LETTERS
    ? box.maxLength
    : 0;
}

function isBox(field: Element): boolean {
  const isLine = field instanceof HTMLInputElement && /^(text|tel|number|password)$/.test(field.type);
  return isSection(field) || (isLine && (roomIn(field) > 0 || field.getBoundingClientRect().width <= WIDEST));
}
