// What a click or a drag can do without changing the document.

import { focusedElement } from "../dom";

const SIGNS =
  "input change toggle play pause scroll copy invalid submit reset fullscreenchange message".split(" ");
/** What these do in answer cannot be seen from here. */
const OPAQUE =
  "canvas,video,audio,embed,object,iframe,select,input,textarea,label,:read-write,a[href*=':']:not([href^=javascript])";
const LONGEST = 15_000;

/** Begins to watch a click on `element`. Returns what tells whether it has done anything. */
export function watchClick(element: Element): () => boolean {
  const stop = new AbortController();
  const options = {
    capture: true,
    passive: true,
    signal: AbortSignal.any([stop.signal, AbortSignal.timeout(LONGEST)]),
  };
  let isStirred = false;
  const note = () => {
    isStirred = true;
    stop.abort();
  };
  for (const type of SIGNS) addEventListener(type, note, options);
  const before = values();
  return () => {
    stop.abort();
    const isOpaque = element.matches(OPAQUE) || element.querySelector("canvas") !== null;
    const hasEntered = focusedElement()?.matches(":read-write") === true;
    return isStirred || isOpaque || hasEntered || values() !== before;
  };
}

/** Returns what tells whether something has accepted a drop since. */
export function watchDrop(): () => boolean {
  let hasDropped = false;
  const note = () => {
    hasDropped = true;
  };
  addEventListener("drop", note, { capture: true, once: true, signal: AbortSignal.timeout(LONGEST) });
  return () => hasDropped;
}

/** A script changes what a field holds with no event. */
function values(): string {
  const fields = document.querySelectorAll<HTMLInputElement>("input,textarea,select");
  return Array.from(fields, ({ value, checked }) => `${value}${checked}`).join();
}
