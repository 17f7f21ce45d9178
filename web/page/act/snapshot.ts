// The whole composed tree, hidden parts too, with each element's state: what `crates/locate` works on.

import { attributesOf } from "../attributes";
import { canvasColour } from "../colour";
import { childrenOf, focusedElement, idOf, isShown, shadowOf } from "../dom";
import type { Item } from "../items";
import type { Query, RawSnapshot } from "../messages";
import { navigationTiming } from "../navigation";
import { takeListeners } from "../probe-link";
import { matchesOf } from "../queries";
import { isSecret } from "../secrets";
import { judge, pageSight, type Sight, showsText } from "../visibility";
import { markDays } from "./days";
import { drawingOf } from "./drawn";

const SKIPPED = /^(head|script|style|template|noscript|datalist|defs|path|g|use)$/;
const SHUT = { opens: () => false };
/** Element ids mean something only within one run of this code. */
const WORLD = Math.random().toString(36).slice(2);

let elements = new Map<number, Element>();
const listeners = new WeakSet<EventTarget>();

/** An element of the latest snapshot, if it is still in the page. */
export function elementOf(id: number): Element | null {
  const element = elements.get(id);
  return element?.isConnected ? element : null;
}

interface Level {
  children: Node[];
  next: number;
  /** Null inside what is not displayed. */
  sight: Sight | null;
  cursor: string;
}

export function domSnapshot(queries: Query[]): RawSnapshot {
  const items: Item[] = [];
  const frames: number[] = [];
  const focused = focusedElement();
  elements = new Map();
  for (const listener of takeListeners()) listeners.add(listener);
  const stack: Level[] = [
    { children: [document.documentElement], next: 0, sight: pageSight(canvasColour()), cursor: "" },
  ];
  for (let level = stack.at(-1); level; level = stack.at(-1)) {
    const node = level.children[level.next++];
    if (!node) {
      if (stack.pop() && stack.length > 0) items.push(0);
    } else if (node instanceof Text) {
      items.push((level.sight ? node.data : node.data.slice(0, 2000)).toWellFormed());
    } else if (node instanceof Element && !SKIPPED.test(node.localName)) {
      const { inner, flags, place, marks } = level.sight
        ? observe(node, level.sight, level.cursor)
        : unseen(node);
      if (node === document.documentElement) marks.push(`:${document.readyState}`);
      if (node === focused) marks.push(":focused");
      if (isSecret(node)) marks.push(":secret");
      if (standsIn(node)) marks.push(":stand-in");
      if (listeners.has(node)) marks.push(":listens");
      if (node === document.body && document.designMode === "on") marks.push("contenteditable");
      if (shadowOf(node)) marks.push(":host");
      if (/^i?frame$/.test(node.localName) && inner.sight && node.clientHeight > 7) frames.push(idOf(node));
      elements.set(idOf(node), node);
      items.push([
        idOf(node),
        node.localName,
        flags,
        place,
        [...liveAttributes(node), ...marks.flatMap((mark) => [mark, ""])],
      ]);
      stack.push(inner);
    }
  }
  markDays(items);
  const title = document.title.toWellFormed();
  const identity = {
    document: String(performance.timeOrigin),
    world: WORLD,
    entry: navigation.currentEntry?.key ?? "",
    status: navigationTiming()?.responseStatus ?? 0,
  };
  return {
    items,
    frames,
    url: location.href,
    origin,
    title,
    ...identity,
    matches: queries.map((query) => matchesOf(query)?.map(idOf) ?? null),
  };
}

function standsIn(element: Element): boolean {
  const { localName, role } = element;
  // An empty date field shows its label in place of its sections.
  if (role === "spinbutton" && localName !== "input") return element.checkVisibility() && !isShown(element);
  if (localName !== "input" && localName !== "textarea" && role !== "textbox") return false;
  const isDrawn = (localName === "input" && role === "combobox") || drawingOf(element) !== undefined;
  return isDrawn && element.checkVisibility();
}

function unseen(element: Element) {
  const children = element instanceof HTMLTextAreaElement || isSecret(element) ? [] : childrenOf(element);
  const inner: Level = { children, next: 0, sight: null, cursor: "" };
  return { inner, flags: 0, place: [] as number[], marks: [] as string[] };
}

function observe(element: Element, parent: Sight, cursor: string): ReturnType<typeof unseen> {
  const [style, box] = [getComputedStyle(element), element.getBoundingClientRect()];
  const verdict = judge(element, style, box, parent, SHUT);
  const { display, cursor: own } = style;
  const isPassedOver = display === "contents" || /^(html|body)$/.test(element.localName);
  const isHidden =
    verdict === "hidden" || !(isPassedOver || element.checkVisibility({ visibilityProperty: true }));
  if (isHidden || element instanceof HTMLOptionElement) return { ...unseen(element), marks: [":hidden"] };

  const sight = verdict === "faded" ? parent : verdict;
  const children = unseen(element).inner.children;
  const hasText = children.some((child) => child instanceof Text && /\S/.test(child.data));
  const marks = [
    verdict === "faded" && ":faded",
    hasText && !showsText(element, style, sight) && ":illegible",
    own === "pointer" && cursor !== "pointer" && ":pointer",
    element.hasAttribute("onclick") && ":pointer",
    own !== cursor && /grab|move|resize/.test(own) && ":grab",
    element instanceof HTMLElement &&
      element.isContentEditable &&
      style.whiteSpaceCollapse !== "collapse" &&
      ":verbatim",
  ].filter((mark) => mark !== false);
  return {
    inner: { children, next: 0, sight, cursor: own },
    flags: /^(inline$|contents)/.test(display) ? 0 : 1,
    place: [box.left + parent.scrollX, box.top + parent.scrollY, box.width, box.height].map(Math.round),
    marks,
  };
}

function liveAttributes(element: Element): string[] {
  const attributes = attributesOf(element);
  if (!(element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement)) return attributes;
  const isKept = !isSecret(element) && element.type !== "hidden" && element.type !== "file";
  if (!isKept && element.value) attributes.push(":filled", "");
  if (element.matches(":user-invalid"))
    attributes.push(":invalid", isKept ? element.validationMessage : "Not valid.");
  return attributes;
}
