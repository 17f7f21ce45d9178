// Reports what a person does, each time with the snapshot as it was before the page could answer.
// The runner makes steps of it.

import { elementAt, focusedElement, idOf } from "../dom";
import type { Report } from "../messages";
import { isSecret } from "../secrets";
import { openerOf, watchHovers } from "./hovers";
import { domSnapshot } from "./snapshot";

declare global {
  /** The debugger's way out of this world. */
  var tabreelRecorded: ((json: string) => void) | undefined;
}

const KEYS = /^(Enter|Escape|Arrow(Up|Down)|F\d+)$/;
const ANSWER_WITHIN = 400;

let recording: AbortController | null = null;
/** The element that the last report was about, for as long as its snapshot still serves. */
let subject: Element | null = null;
let wasPressed = false;
/** When the last click or key came. */
let usedAt = Number.NEGATIVE_INFINITY;

export function record(on: boolean): null {
  if (on && recording) return null;
  recording?.abort();
  recording = on ? new AbortController() : null;
  if (!recording) return null;
  const options = { capture: true, signal: recording.signal };
  const listen = <Type extends keyof WindowEventMap>(
    type: Type,
    handle: (event: WindowEventMap[Type]) => void,
  ) => addEventListener(type, (event) => event.isTrusted && handle(event), options);

  listen("pointerdown", (event) => event.button === 0 && pressed(elementAt(event.clientX, event.clientY)));
  listen("dblclick", () => send({ happened: "double" }));
  listen("click", (event) => {
    // A key press on a button also clicks it. Enter in a field clicks the form's button, and is reported as a key.
    const focused = focusedElement();
    if (event.detail === 0 && !wasPressed && focused?.matches("a,button,summary,[type=submit],[type=button]"))
      pressed(focused);
    wasPressed = false;
  });
  listen("keydown", keyed);
  watchHovers(recording.signal, () => usedAt);
  // Another frame's snapshot may be sent before the focus comes back.
  listen("focus", (event) => {
    if (event.target === window) subject = null;
  });
  addEventListener("copy", (event) => event.isTrusted && copied(), options);
  listen("beforeinput", () => about(focusedElement()));
  // Unlike `change`, this one leaves a shadow tree.
  listen("input", (event) => {
    const [first] = event.composedPath();
    const isField =
      first instanceof HTMLElement && (first.matches("input,select,textarea") || first.isContentEditable);
    entered(isField ? first : focusedElement());
  });
  if (window === top) {
    navigation.addEventListener("navigate", navigating, options);
    // A page that comes back from the browser's cache is not loaded again.
    listen("pageshow", ({ persisted }) => persisted && send({ happened: "arrived", url: location.href }));
    send({ happened: "arrived", url: location.href });
  }
  return null;
}

function navigating({ navigationType, destination }: NavigateEvent): void {
  const isBack = navigationType === "traverse";
  if (!isBack && !destination.sameDocument) send({ happened: "leaving" });
  if (isBack && destination.sameDocument && performance.now() - usedAt > ANSWER_WITHIN)
    send({ happened: "arrived", url: destination.url });
}

/** The Studio shows a select's options itself, and the choice then comes by script. */
export function recordingChoice<T>(select: HTMLSelectElement, choose: () => T | null): T | null {
  if (!recording) return choose();
  subject = null;
  about(select);
  const obstacle = choose();
  if (!obstacle) entered(select);
  return obstacle;
}

function pressed(element: Element | null): void {
  subject = null;
  wasPressed = true;
  usedAt = performance.now();
  if (!about(element)) return;
  const opener = openerOf(element);
  if (opener) send({ happened: "hover", element: idOf(opener) });
  send({ happened: "click", element: idOf(element) });
  // Whether a click on something that is no control meant anything shows in what follows.
  const answer = new MutationObserver(() => {
    answer.disconnect();
    send({ happened: "answered" });
  });
  answer.observe(document, { subtree: true, childList: true, attributes: true });
  setTimeout(() => answer.disconnect(), ANSWER_WITHIN);
}

/** Copying text is how a person says that it is a result. */
function copied(): void {
  const selection = getSelection();
  if (!selection || selection.isCollapsed || focusedElement()?.matches(":read-write")) return;
  const wanted = String(selection).replace(/\s+/g, "");
  // A triple click ends its range in the next block, so the holder is sought by its text.
  const start = selection.getRangeAt(0).startContainer;
  const holds = (element: Element) => element.textContent.replace(/\s+/g, "").includes(wanted);
  let holder = start instanceof Element ? start : start.parentElement;
  while (holder && !holds(holder) && !holder.contains(selection.getRangeAt(0).commonAncestorContainer))
    holder = holder.parentElement;
  subject = null;
  if (about(holder)) send({ happened: "copy", element: idOf(holder) });
}

function keyed(event: KeyboardEvent): void {
  const focused = focusedElement();
  wasPressed = false;
  usedAt = performance.now();
  if (event.isComposing || event.repeat) return;
  // On a button that is only one by its role, no click follows the key.
  if (
    /^( |Enter)$/.test(event.key) &&
    focused?.matches("[role=button],[role=link],[role=tab],[role=checkbox],[role=switch]") &&
    !focused.matches("a,button,input")
  ) {
    pressed(focused);
    return;
  }
  // A field for tags takes these for itself.
  if (/^(Tab|,)$/.test(event.key) && focused?.matches("input") && !isSecret(focused))
    setTimeout(() => event.defaultPrevented && send({ happened: "key", key: event.key }));
  const isEditing =
    focused?.matches("textarea,select,[contenteditable],[type=radio],[type=number],[type=range]") ?? false;
  const clicks =
    event.key === "Enter" && (focused?.matches("a,button,summary,[type=submit],[type=button]") ?? false);
  const isCommand =
    (event.ctrlKey || event.metaKey) && /^(Enter|[^acvxyz])$/i.test(event.key) && !event.altKey;
  if (focused?.matches("select,[type=checkbox],[type=radio]")) about(focused);
  if (!isCommand && (!KEYS.test(event.key) || clicks)) return;
  const held = [
    event.ctrlKey && "Control",
    event.metaKey && "Meta",
    event.altKey && "Alt",
    event.shiftKey && "Shift",
  ];
  const report = () => send({ happened: "key", key: [...held.filter(Boolean), event.key].join("+") });
  // In an editor these keys only edit, unless the page takes them for itself, as a chat does with Enter.
  if (isEditing && !isCommand && event.key !== "Escape") setTimeout(() => event.defaultPrevented && report());
  else report();
}

function entered(field: Element | null): void {
  // The press was on a label, or on what opens the file chooser, and its snapshot has the field in it too.
  const followsPress = field?.matches("select,[type=checkbox],[type=radio],[type=file]") && subject;
  if (!field || (!followsPress && !about(field))) return;
  const element = idOf(field);
  if (field instanceof HTMLSelectElement) {
    for (const { label } of field.selectedOptions)
      send({ happened: "select", element, option: label.toWellFormed() });
  } else if (field instanceof HTMLInputElement && /^(checkbox|radio)$/.test(field.type)) {
    send({ happened: "check", element, checked: field.checked });
  } else if (field instanceof HTMLInputElement && field.type === "file") {
    send({ happened: "upload", element, files: Array.from(field.files ?? [], ({ name }) => name) });
  } else if (field instanceof HTMLElement) {
    // biome-ignore lint/performance/useDomNodeTextContent: an editor's line breaks are only in its drawn text.
    const text = "value" in field ? String(field.value) : field.innerText.trimEnd();
    send({ happened: "fill", element, text: text.toWellFormed(), secret: isSecret(field) });
  }
}

function about(element: Element | null): element is Element {
  if (element && element !== subject) send({ happened: "dom", top: window === top, seen: domSnapshot([]) });
  subject = element;
  return element !== null;
}

function send(report: Report): void {
  const json = JSON.stringify(report);
  if (typeof tabreelRecorded === "function") tabreelRecorded(json);
  // Fails once the extension has been reloaded, when nobody is listening any more.
  else chrome.runtime.sendMessage({ recorded: json }).catch(() => record(false));
}
