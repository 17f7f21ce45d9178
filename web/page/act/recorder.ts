// Reports what a person does, each time with the snapshot as it was before the page could answer.
// The runner makes steps of it.

import { focusedElement, idOf } from "../dom";
import { watchAnswers } from "./recording/answers";
import { watchHistory } from "./recording/history";
import { watchHovers } from "./recording/hovers";
import { watchKeys } from "./recording/keys";
import { watchPointer } from "./recording/pointer";
import { isRecording, listen, send, sendSnapshot, start, stop } from "./recording/reports";
import { entered, watchTyping } from "./recording/typing";

export function record(on: boolean): null {
  if (!on) stop();
  if (!on || isRecording()) return null;
  const signal = start();
  watchAnswers(signal);
  watchHovers(signal);
  watchKeys();
  watchPointer();
  watchTyping();
  listen("copy", copied);
  if (window === top) watchHistory(signal);
  return null;
}

/** The Studio shows a select's options itself, and the choice then comes by script. */
export function recordingChoice<T>(select: HTMLSelectElement, choose: () => T | null): T | null {
  if (!isRecording()) return choose();
  sendSnapshot();
  const obstacle = choose();
  if (!obstacle) entered(select);
  return obstacle;
}

/** Copying text is how a person says that it is a result. */
function copied(): void {
  const selection = getSelection();
  if (!selection || selection.isCollapsed || focusedElement()?.matches(":read-write")) return;
  const wanted = String(selection).replace(/\s+/g, "");
  // A triple click ends its range in the next block, so the holder is sought by its text.
  const first = selection.getRangeAt(0).startContainer;
  const holds = (element: Element) => element.textContent.replace(/\s+/g, "").includes(wanted);
  let holder = first instanceof Element ? first : first.parentElement;
  while (holder && !holds(holder) && !holder.contains(selection.getRangeAt(0).commonAncestorContainer))
    holder = holder.parentElement;
  if (!holder) return;
  sendSnapshot();
  send({ happened: "copy", element: idOf(holder) });
}
