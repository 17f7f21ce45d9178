// How the page answers a step: whether it changes at all, and what it then shows.

import { allRoots } from "../../dom";
import { domSnapshot } from "../snapshot";
import { send } from "./reports";

const ANSWER_WITHIN = 400;
const CHANGES = { subtree: true, childList: true, attributes: true, characterData: true };
/** How long after a change each of a step's snapshots is taken. A message that passes stays longer than these. */
const DELAYS = [250, 600, 1200, 1500];

let answer: MutationObserver | undefined;
let ending: ReturnType<typeof setTimeout> | undefined;
let changedAt = 0;
let delays: number[] = [];
let showing: ReturnType<typeof setTimeout> | undefined;

export function watchAnswers(signal: AbortSignal): void {
  const observer = new MutationObserver(showSoon);
  if (window === top) observer.observe(document, CHANGES);
  signal.addEventListener("abort", () => {
    observer.disconnect();
    answer?.disconnect();
    awaitNothing();
  });
}

/** Whether a gesture on something that is no control meant anything shows in what follows. */
export function awaitAnswer(): void {
  awaitNothing();
  clearTimeout(ending);
  answer?.disconnect();
  changedAt = 0;
  answer = new MutationObserver(() => {
    if (!changedAt) send({ happened: "answered" });
    changedAt = performance.now();
  });
  for (const root of allRoots()) answer.observe(root, CHANGES);
}

/** When the page last changed since `awaitAnswer`, or 0. */
export function answeredAt(): number {
  return changedAt;
}

/** A step has been made. What the page shows next is what it led to. */
export function awaitOutcome(): void {
  clearTimeout(ending);
  ending = setTimeout(() => answer?.disconnect(), ANSWER_WITHIN);
  awaitNothing();
  delays = window === top ? [...DELAYS] : [];
}

/** A snapshot would hold up the typing or the drag that has begun. */
export function awaitNothing(): void {
  clearTimeout(showing);
  [delays, showing] = [[], undefined];
}

export function showSoon(): void {
  if (showing !== undefined || delays.length === 0) return;
  showing = setTimeout(() => {
    showing = undefined;
    if (document.body) send({ happened: "shown", time: Date.now(), seen: domSnapshot([]) });
  }, delays.shift());
}
