// Menus that a page builds when the pointer comes. A run can only reach their items by hovering first.

import { ancestorsOf } from "../../dom";
import { sinceUse } from "./reports";

const SOON = 300;
const UNPROMPTED = 1500;

const openers = new WeakMap<Node, Element>();

export function watchHovers(signal: AbortSignal): void {
  let last: { over: Element; at: number } | null = null;
  const note = ({ target, isTrusted }: PointerEvent) => {
    if (isTrusted && target instanceof Element && !target.matches("html,body,main"))
      last = { over: target, at: performance.now() };
  };
  addEventListener("pointerover", note, { capture: true, signal });
  const observer = new MutationObserver((changes) => {
    const now = performance.now();
    // Soon after a click or a key, anything new is more likely the answer to that.
    if (!last || now - last.at > SOON || sinceUse() < UNPROMPTED || document.readyState !== "complete")
      return;
    const { over } = last;
    // What arrives elsewhere is only the page loading, unless the element says that it opens something.
    const isIts = (holder: Node) =>
      holder.contains(over) &&
      (holder === over || holder === over.parentNode || over.closest("[aria-haspopup]"));
    for (const { target, addedNodes } of changes)
      if (isIts(target)) for (const node of addedNodes) openers.set(node, over);
  });
  observer.observe(document, { subtree: true, childList: true });
  signal.addEventListener("abort", () => observer.disconnect());
}

export function openerOf(element: Element): Element | undefined {
  return [element, ...ancestorsOf(element)]
    .map((step) => openers.get(step))
    .find((opener) => opener?.isConnected);
}
