// Runs in the page's own world, where the debugger hands in the elements that listen for the pointer.
// The next snapshot of their document asks for them.

import { ANSWER, ASK } from "./probe-link";

interface JQueryWindow {
  jQuery?: { _data?(holder: object, key: "events"): Record<string, { selector?: string }[]> | undefined };
}

export function offer(listeners: (Document | Element)[]): void {
  const found = listeners.flatMap((holder) => [holder, ...delegatesOf(holder)]);
  const answer = (event: Event) => {
    if ((event as CustomEvent).detail !== "listeners") return;
    removeEventListener(ASK, answer);
    for (const element of found) element.dispatchEvent(new CustomEvent(ANSWER, { composed: true }));
  };
  addEventListener(ASK, answer);
}

/** What jQuery listens for on behalf of the elements within. */
function delegatesOf(holder: Document | Element): Element[] {
  const handlers = (window as JQueryWindow).jQuery?._data?.(holder, "events")?.click ?? [];
  return handlers.flatMap(({ selector }) => {
    try {
      return selector ? [...holder.querySelectorAll(selector)] : [];
    } catch {
      // jQuery has selectors of its own.
      return [];
    }
  });
}
