// What the user has selected, as a tree of what they can see of it.

import { allRoots, idOf, parentOf } from "./dom";
import type { Selected } from "./messages";
import { holdsSecret } from "./secrets";
import { Walker } from "./walker";

/** A part of one of these means nothing without it. */
const WHOLES = "pre,code,a[href],math,mjx-container,.katex";
/** Inside one of these, a selection is only text. */
const PLAIN = /^(li|td|th|dd|dt|h[1-6]|blockquote)$/;

export function selected(): Selected {
  const focused = focusedElement();
  const place = decodeFragment();
  return {
    items: typedInto(focused) ?? itemsOf(selectedRange()),
    url: location.href,
    origin,
    base: document.baseURI,
    frame: focused?.matches("iframe,frame") ? idOf(focused) : null,
    routed: place !== "" && !document.getElementById(place) && !document.getElementsByName(place)[0],
  };
}

function itemsOf(range: Range | undefined): unknown[] {
  if (!range) return [];
  const common = range.commonAncestorContainer;
  const holder =
    common instanceof Element
      ? common
      : parentOf(common instanceof ShadowRoot ? (common.firstChild ?? common) : common);
  const root = holder?.closest(holder.matches("tr,thead,tbody,tfoot") ? "table" : WHOLES) ?? holder;
  if (!root) return [];
  const outer = root.closest("pre") ?? root;
  const walker = new Walker([], range);
  const sight = walker.sightWithin(parentOf(outer));
  if (sight) walker.walk(outer, sight);
  const [first] = walker.tree.items;
  if (Array.isArray(first) && PLAIN.test(outer.localName)) first[1] = "div";
  return walker.tree.items;
}

/** To the document, a selection inside a shadow tree is an empty one at its host. */
function selectedRange(): Range | undefined {
  const ranges = allRoots().flatMap((root) => {
    const selection = (root as Document).getSelection?.();
    return selection?.rangeCount ? selection.getRangeAt(0) : [];
  });
  return ranges.findLast((range) => !range.collapsed);
}

function typedInto(field: Element | null): unknown[] | undefined {
  if (!(field instanceof HTMLTextAreaElement || field instanceof HTMLInputElement)) return undefined;
  const text = field.value.slice(field.selectionStart ?? 0, field.selectionEnd ?? 0).toWellFormed();
  const isMasked = /disc|circle|square/.test(
    getComputedStyle(field).getPropertyValue("-webkit-text-security"),
  );
  if (!text || isMasked || holdsSecret(field)) return undefined;
  return text.split("\n").flatMap((line) => [line, [0, "br", 0, [], []], 0]);
}

function focusedElement(): Element | null {
  let focused = document.activeElement;
  while (focused?.shadowRoot?.activeElement) focused = focused.shadowRoot.activeElement;
  return focused;
}

function decodeFragment(): string {
  try {
    return decodeURIComponent(location.hash.slice(1));
  } catch {
    return location.hash.slice(1);
  }
}
