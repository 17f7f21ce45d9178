// Input that is made by script: what the debugger has no way to do, and all of it where the debugger is refused.

import { focusedElement, queryAll, textOf } from "../dom";
import type { Obstacle, Point, Upload } from "../messages";

const SENT = { bubbles: true, cancelable: true, composed: true };

/** Fields that have a picker in place of typed text. */
export function isPicked(element: Element): element is HTMLInputElement {
  return element instanceof HTMLInputElement && /^(date|time|month|week|color|range)/.test(element.type);
}

export function setValue(field: HTMLInputElement, value: string): Obstacle | null {
  const before = field.value;
  field.value = value;
  if (field.value.toLowerCase() === value.toLowerCase()) return announce(field);
  field.value = before;
  return { obstacle: "unfit" };
}

/** By its visible text, or failing that by its value. */
export function choose(select: HTMLSelectElement, wanted: string): Obstacle | null {
  const options = Array.from(select.options).filter((option) => !option.matches(":disabled"));
  const plain = (text: string) => text.replace(/\s+/g, " ").trim().toLowerCase();
  const option =
    options.find(({ label }) => label === wanted) ??
    options.find(({ label }) => plain(label) === plain(wanted)) ??
    options.find(({ value }) => value === wanted);
  if (!option)
    return {
      obstacle: "no_option",
      options: options.slice(0, 30).map((option) => textOf(option).toWellFormed()),
    };
  select.focus();
  option.selected = true;
  return announce(select);
}

/** `element` is the file field, its label, or what holds it. */
export function upload(element: Element, files: Upload[]): Obstacle | null {
  const labelled = element instanceof HTMLLabelElement ? element.control : null;
  const input = queryAll("input[type=file]", [element])[0] ?? labelled ?? element;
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

export function click(element: Element, point: Point, count: number): null {
  hover(element, point);
  const send = (type: string, detail: number) =>
    element.dispatchEvent(
      new PointerEvent(type, {
        ...SENT,
        clientX: point.x,
        clientY: point.y,
        detail,
        pointerType: "mouse",
        isPrimary: true,
      }),
    );
  for (let detail = 1; detail <= count; detail++) {
    send("pointerdown", detail);
    if (send("mousedown", detail) && element instanceof HTMLElement) element.focus();
    for (const type of ["pointerup", "mouseup", "click"]) send(type, detail);
  }
  if (count === 2) send("dblclick", 2);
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

function announce(field: Element): null {
  for (const type of ["input", "change"]) field.dispatchEvent(new Event(type, SENT));
  return null;
}
