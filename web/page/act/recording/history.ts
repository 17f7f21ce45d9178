// Where the tab goes, and whether the page or the person sent it there.

import type { Travel } from "../../messages";
import { awaitOutcome, showSoon } from "./answers";
import { listen, send, sinceUse } from "./reports";

/** A page's own Back button may first wait for a request. */
const LEADS_BACK_WITHIN = 2000;

let movedAt = Number.NEGATIVE_INFINITY;

export function watchHistory(signal: AbortSignal): void {
  navigation.addEventListener("navigate", navigating, { signal });
  // A page that comes back from the browser's cache is not loaded again.
  listen("pageshow", ({ persisted }) => persisted && arrived(location.href, travelHere()));
  arrived(location.href, travelHere());
}

function navigating({ navigationType, destination, userInitiated }: NavigateEvent): void {
  const hasMovedSinceUse = performance.now() - movedAt < sinceUse();
  const isAnswer = !userInitiated && !hasMovedSinceUse && sinceUse() < LEADS_BACK_WITHIN;
  const isPersons = navigationType === "traverse" ? !isAnswer : navigationType === "reload" && userInitiated;
  if (navigationType !== "replace") movedAt = performance.now();
  if (!isPersons && !destination.sameDocument) send({ happened: "leaving" });
  if (isPersons && destination.sameDocument)
    arrived(destination.url, travel(navigation.currentEntry?.index, destination.index));
}

function arrived(url: string, by: Travel | null): void {
  send({ happened: "arrived", url, by, time: Date.now() });
  awaitOutcome();
  showSoon();
}

function travelHere(): Travel | null {
  const { navigationType, from, entry } = navigation.activation ?? {};
  if (navigationType === "reload") return "reload";
  return navigationType === "traverse" ? travel(from?.index, entry?.index) : null;
}

/** Between two places in the history. That of another origin's page is not known. */
function travel(from = -1, to = -1): Travel | null {
  if (from < 0 || to < 0 || Math.abs(to - from) !== 1) return null;
  return to < from ? "back" : "forward";
}
