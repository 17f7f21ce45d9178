// Runs in the page's own world, by the debugger, which alone can tell who listens for an event.
// The next snapshot of each document asks for what was found.

import { ANSWER, ASK } from "./probe-link";

declare function getEventListeners(target: EventTarget): Record<string, unknown>;

interface JQueryWindow {
  jQuery?: { _data?(holder: object, key: "events"): Record<string, { selector?: string }[]> | undefined };
}

const USES = ["click", "dblclick", "mousedown", "pointerdown", "contextmenu"];
const MOST_ELEMENTS = 30_000;

function search(page: Document): void {
  const found: Element[] = [];
  const holders: (Document | Element)[] = [page, ...page.querySelectorAll("body, body *")];
  for (const holder of holders) {
    if (holders.length > MOST_ELEMENTS) break;
    const { shadowRoot, contentDocument } = holder as HTMLIFrameElement;
    holders.push(...(shadowRoot?.querySelectorAll("*") ?? []));
    if (contentDocument) search(contentDocument);
    const heard = getEventListeners(holder);
    if (!USES.some((type) => type in heard)) continue;
    if (holder !== page) found.push(holder as Element);
    found.push(...delegatesOf(holder, page));
  }
  const answer = (event: Event) => {
    if ((event as CustomEvent).detail !== "listeners") return;
    page.defaultView?.removeEventListener(ASK, answer);
    for (const element of found) element.dispatchEvent(new CustomEvent(ANSWER, { composed: true }));
  };
  page.defaultView?.addEventListener(ASK, answer);
}

/** What jQuery listens for on behalf of the elements within. */
function delegatesOf(holder: Document | Element, page: Document): Element[] {
  const handlers = (page.defaultView as JQueryWindow | null)?.jQuery?._data?.(holder, "events")?.click ?? [];
  return handlers.flatMap(({ selector }) => {
    try {
      return selector ? [...holder.querySelectorAll(selector)] : [];
    } catch {
      // jQuery has selectors of its own.
      return [];
    }
  });
}

search(document);
