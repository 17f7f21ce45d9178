// Making a field ready for text: its focus, its selection, and the way in that suits it.

import { ancestorsOf, focusedElement, isWithin, nextFrame } from "../dom";
import type { Delivery, Input, Obstacle, Way } from "../messages";
import { markSecret } from "../secrets";
import { focusBoxFor, isSection, rowFor } from "./boxes";
import { hasFloatingCalendar } from "./calendar";
import { editorOver } from "./drawn";
import { isPicked, press, pressOutside, setValue, type } from "./scripted";

/** A field that is ready, and the boxes that its text is spread over. */
export interface Entry {
  delivery: Delivery;
  row: HTMLElement[];
}

const IS_APPLE = /Mac|iP/.test(navigator.platform);
/** The field that we took the focus from. A key that names no element is still meant for it. */
let left: Element | null = null;

/** What takes the text that is meant for `element`. */
export function fieldOf(element: Element): Element {
  if (element.matches("input,textarea,select,:read-write") || editorOver(element)) return element;
  return element.querySelector("input,textarea") ?? element;
}

/** Null if the value has been set already. */
export function prepareFill(
  field: Element,
  { text, secret, way }: Extract<Input, { do: "fill" }>,
): Entry | Obstacle | null {
  const row = rowFor(field, text, way === "keys");
  if (secret) [field, ...row].forEach(conceal);
  if (field instanceof HTMLInputElement && isPicked(field)) return setValue(field, text);
  const isEditor = editorOver(field) !== undefined;
  if (!field.matches(":read-write") && !isEditor && !isSection(field)) return { obstacle: "unfit" };
  const most = "maxLength" in field ? Number(field.maxLength) : -1;
  if (most > 1 && text.length > most && row.length === 0) return { obstacle: "too_long", most };
  // A page may send the code whenever all of its boxes are full.
  for (const box of row.toReversed()) {
    if (!(box instanceof HTMLInputElement) || !box.value) continue;
    box.focus();
    box.select();
    type("");
  }
  if (!focus(field)) return { obstacle: "unfocused" };
  const isNative = field instanceof HTMLInputElement || field instanceof HTMLTextAreaElement;
  if (isNative) field.select();
  else if (!isEditor && !isSection(field)) getSelection()?.selectAllChildren(field);
  const bare = row.length > 0 || isSection(field);
  const selects = (!isNative || isEditor) && !bare;
  // An editor moves its caret in its own time, so a key that follows the text may land inside it.
  // A code editor indents what is typed, and not what is pasted.
  const usual: Way = isEditor && text.includes("\n") ? "paste" : selects ? "whole" : "usual";
  const own: Way = bare || (most === 1 && text.length > 1) ? "keys" : way === "usual" ? usual : way;
  return { row, delivery: { way: own, bare, select_all: selects ? selectAll() : null } };
}

/** Selects a phrase of formatted text, or puts the caret at its end. */
export function prepareAmend(
  field: Element,
  { secret, phrase }: Extract<Input, { do: "amend" }>,
): Entry | Obstacle {
  if (secret) conceal(field);
  if (!focus(field)) return { obstacle: "unfocused" };
  if (!phrase) caretToEnd(field);
  else if (!selectPhrase(field, phrase)) return { obstacle: "unfit" };
  return { row: [], delivery: { way: "whole", bare: false } };
}

/** Typing goes on where the caret is, or at the end of a field that did not have it. */
export function prepareTyping(field: Element, secret: boolean): Entry | Obstacle {
  if (secret) conceal(field);
  const focused = focusedElement();
  if (!focused || !isWithin(focused, field)) {
    if (!focus(field)) return { obstacle: "unfocused" };
    if (!editorOver(field)) caretToEnd(field);
  }
  return { row: [], delivery: { way: "keys", bare: false } };
}

export function prepareCopy(field: Element): Entry | Obstacle {
  if (!focus(field)) return { obstacle: "unfocused" };
  return { row: [], delivery: { way: "whole", bare: false, select_all: selectAll() } };
}

/** All that an editor has selected, which it gives from its model. Null if it leaves copying to the browser. */
export function copy(field: Element): string | null {
  const clipboardData = offer(field, "copy", new DataTransfer());
  press({ key: "ArrowRight", code: "ArrowRight", keyCode: 39 });
  return clipboardData?.getData("text/plain") ?? null;
}

export function paste(text: string): null {
  const clipboardData = new DataTransfer();
  clipboardData.setData("text/plain", text);
  return offer(focusedElement() ?? document.body, "paste", clipboardData) ? null : type(text);
}

/** Masks and rows of boxes move the caret in a timer, or when they next draw. */
export async function awaitKey({ row }: Entry, typed: number, isCareful: boolean): Promise<Obstacle | null> {
  await (isCareful || typed === 0 ? nextFrame() : new Promise((resolve) => setTimeout(resolve)));
  focusBoxFor(row, typed);
  return focusedElement()?.matches("iframe,frame") || !document.hasFocus() ? { obstacle: "strayed" } : null;
}

/** Where the browser sends no keys. */
export async function enterByScript(entry: Entry, text: string): Promise<null> {
  const { way, bare, select_all } = entry.delivery;
  if (select_all) press({ key: "a", code: "KeyA", keyCode: 65, ctrlKey: !IS_APPLE, metaKey: IS_APPLE });
  if (way === "paste") return paste(text);
  if (way !== "keys" || !text) return type(text);
  for (const [typed, key] of [...(bare ? text.replace(/[^\p{L}\p{N}]/gu, "") : text)].entries()) {
    await awaitKey(entry, typed, true);
    press({ key: key === "\n" ? "Enter" : key });
  }
  return null;
}

export function leave(field: Element): null {
  left = field;
  if (field instanceof HTMLElement) field.blur();
  // Some pickers stay open over the form until the pointer goes down elsewhere.
  const outside = [...ancestorsOf(field)].find((box) => box.matches("form,dialog,[role=dialog],body"));
  if (outside && hasFloatingCalendar(field)) pressOutside(outside);
  return null;
}

export function returnToField(): void {
  if (left?.isConnected && focusedElement() === document.body) focus(left);
  left = null;
}

export function forgetField(): void {
  left = null;
}

export function focus(element: Element): boolean {
  if (element instanceof HTMLElement || element instanceof SVGElement) element.focus({ preventScroll: true });
  const focused = focusedElement();
  return focused !== null && (isWithin(focused, element) || (isSection(element) && isSection(focused)));
}

function selectAll(): string {
  return IS_APPLE ? "Meta+a" : "Control+a";
}

/** Screenshots must not show it either. */
function conceal(field: Element): void {
  markSecret(field);
  if (field instanceof HTMLElement && !field.matches("[type=password],body"))
    field.style.setProperty("-webkit-text-security", "disc");
}

/** Gives the data back if the page has taken the event for itself. */
function offer(target: Element, type: string, clipboardData: DataTransfer): DataTransfer | null {
  const event = new ClipboardEvent(type, { clipboardData, bubbles: true, cancelable: true, composed: true });
  return target.dispatchEvent(event) ? null : clipboardData;
}

function caretToEnd(field: Element): void {
  const selection = getSelection();
  if (field instanceof HTMLInputElement || field instanceof HTMLTextAreaElement) field.select();
  else if (field.matches(":read-write")) selection?.selectAllChildren(field);
  else return;
  selection?.modify("move", "forward", "documentboundary");
}

/** It may run over several pieces of text, as when a word of it is bold. */
function selectPhrase(field: Element, phrase: string): boolean {
  const walker = document.createTreeWalker(field, NodeFilter.SHOW_TEXT);
  const pieces: Text[] = [];
  while (walker.nextNode()) pieces.push(walker.currentNode as Text);
  const spaced = (text: string) => text.replace(/\s/g, " ");
  const start = spaced(pieces.map(({ data }) => data).join("")).indexOf(spaced(phrase));
  const place = (offset: number, isEnd: boolean): [Text, number] | undefined => {
    let rest = offset;
    for (const piece of pieces) {
      if (rest < piece.length + Number(isEnd)) return [piece, rest];
      rest -= piece.length;
    }
    return undefined;
  };
  const [from, to] = [place(start, false), place(start + phrase.length, true)];
  if (start < 0 || !from || !to) return false;
  getSelection()?.setBaseAndExtent(...from, ...to);
  return true;
}
