// Input that is made by script: what the debugger has no way to do, and all of it where the debugger is refused.

import { elementAt, focusedElement, nextFrame, queryAll, textOf } from "../dom";
import type { Input, Obstacle, Point, Upload } from "../messages";

const SENT = { bubbles: true, cancelable: true, composed: true };

/** Fields that have a picker in place of typed text. */
export function isPicked({ type }: HTMLInputElement): boolean {
  return /^(date|time|month|week|color|range)/.test(type);
}

export function setValue(field: HTMLInputElement, value: string): Obstacle | null {
  const before = field.value;
  field.value = value;
  const isSame = field.value.toLowerCase() === value.toLowerCase() || Number(field.value) === Number(value);
  if (isSame && (field.value || !value)) return announce(field);
  field.value = before;
  return { obstacle: "unfit" };
}

/** Each by its visible text, or failing that by its value. `only`: no other stays chosen. */
export function choose(select: HTMLSelectElement, wanted: string[], only: boolean): Obstacle | null {
  const options = Array.from(select.options).filter((option) => !option.matches(":disabled"));
  const plain = (text: string) => text.replace(/\s+/g, " ").trim().toLowerCase();
  const find = (text: string) =>
    options.find(({ label }) => label === text) ??
    options.find(({ label }) => plain(label) === plain(text)) ??
    options.find(({ value }) => value === text);
  const chosen = wanted.map(find);
  if (chosen.includes(undefined))
    return {
      obstacle: "no_option",
      options: options.slice(0, 30).map((option) => textOf(option).toWellFormed()),
    };
  if (chosen.length !== 1 && !select.multiple) return { obstacle: "unfit" };
  select.focus();
  for (const option of select.options)
    if (only || chosen.includes(option)) option.selected = chosen.includes(option);
  return announce(select);
}

/** `element` is the file field, its label, or what holds it. */
export function fileFieldOf(element: Element): Element {
  const labelled = element instanceof HTMLLabelElement ? element.control : null;
  return queryAll("input[type=file]", [element])[0] ?? labelled ?? element;
}

export function upload(input: Element, files: Upload[]): Obstacle | null {
  if (!(input instanceof HTMLInputElement) || input.type !== "file" || (files.length > 1 && !input.multiple))
    return { obstacle: "unfit" };
  const transfer = new DataTransfer();
  for (const { name, type, content } of files) {
    const bytes = Uint8Array.from(atob(content), (letter) => letter.charCodeAt(0));
    transfer.items.add(new File([bytes], name, { type }));
  }
  input.files = transfer.files;
  return announce(input);
}

export function hover(element: Element, { x, y }: Point): null {
  for (const type of ["pointerover", "pointerenter", "mouseover", "mouseenter", "pointermove", "mousemove"]) {
    element.dispatchEvent(
      new PointerEvent(type, { ...SENT, bubbles: !type.endsWith("enter"), clientX: x, clientY: y }),
    );
  }
  return null;
}

export function click(
  element: Element,
  point: Point,
  { count, right, modifiers }: Extract<Input, { do: "click" }>,
): null {
  hover(element, point);
  const send = (type: string, detail: number) =>
    sendPointer(element, type, point, { ...modifiers, detail, button: right ? 2 : 0 });
  for (let detail = 1; detail <= count; detail++) {
    send("pointerdown", detail);
    if (send("mousedown", detail) && element instanceof HTMLElement) element.focus();
    for (const type of ["pointerup", "mouseup", right ? "contextmenu" : "click"]) send(type, detail);
  }
  if (count === 2) send("dblclick", 2);
  return null;
}

export function pressOutside(element: Element): void {
  for (const type of ["pointerdown", "mousedown"]) sendPointer(element, type, { x: 0, y: 0 }, {});
}

/** With the events of the pointer, or with those of the browser's drag and drop where the element asks for that. */
export async function drag(element: Element, start: Point, end: Point): Promise<null> {
  const under = ({ x, y }: Point) => elementAt(x, y) ?? element;
  const [source, dataTransfer] = [element.closest("[draggable=true]"), new DataTransfer()];
  const carry = (target: Element, type: string, { x, y }: Point) =>
    target.dispatchEvent(new DragEvent(type, { ...SENT, dataTransfer, clientX: x, clientY: y }));
  const both = (kind: string, at: Point) => {
    for (const device of ["pointer", "mouse"])
      sendPointer(under(at), device + kind, at, { buttons: Number(kind !== "up") });
  };
  both("down", start);
  if (source) carry(source, "dragstart", start);
  for (const share of [0.1, 0.2, 0.4, 0.6, 0.8, 1, 1]) {
    await nextFrame();
    const at = { x: start.x + (end.x - start.x) * share, y: start.y + (end.y - start.y) * share };
    if (source) for (const type of ["dragenter", "dragover"]) carry(under(at), type, at);
    else both("move", at);
  }
  if (source) carry(under(end), "drop", end);
  if (source) carry(source, "dragend", end);
  else both("up", end);
  return null;
}

/** Replaces the selection. Of all scripted input, only this is taken for typing by editors and frameworks. */
export function type(text: string): null {
  document.execCommand(text ? "insertText" : "delete", false, text);
  focusedElement()?.dispatchEvent(new KeyboardEvent("keyup", { ...SENT, key: text.at(-1) ?? "Backspace" }));
  return null;
}

export function press(key: KeyboardEventInit): null {
  const element = focusedElement() ?? document.body;
  const isPlain = !key.ctrlKey && !key.metaKey && !key.altKey;
  if (element.dispatchEvent(new KeyboardEvent("keydown", { ...SENT, ...key })) && isPlain) {
    if (key.key === "Enter" && element.matches("a,button,summary")) (element as HTMLElement).click();
    else if (key.key === "Enter" && element instanceof HTMLInputElement) element.form?.requestSubmit();
    else if (key.key?.length === 1) document.execCommand("insertText", false, key.key);
  }
  element.dispatchEvent(new KeyboardEvent("keyup", { ...SENT, ...key }));
  return null;
}

function sendPointer(element: Element, type: string, { x, y }: Point, more: PointerEventInit): boolean {
  const own = { clientX: x, clientY: y, pointerType: "mouse", isPrimary: true, view: window };
  return element.dispatchEvent(new PointerEvent(type, { ...SENT, ...own, ...more }));
}

function announce(field: Element): null {
  for (const type of ["input", "change"]) field.dispatchEvent(new Event(type, SENT));
  return null;
}
