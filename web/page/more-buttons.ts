// The controls behind which a page holds back content, and whether each is safe to press.

import { allRoots, ancestorsOf, elementsOf, isShown, kindOf, queryAll, textOf } from "./dom";
import { saysLoading } from "./load-state";
import { isMoreLabel, isRisky, type Meaning, meaningOf } from "./more-labels";

export interface MoreButton {
  button: HTMLElement;
  label: string;
  reveals: Meaning["reveals"] | "details";
  safe: boolean;
  disabled: boolean;
  /** Leaving it unpressed leaves the read incomplete. */
  owed: boolean;
}

const CONTROLS = "button,a,[role=button],input[type=button],input[type=submit]";
const BUTTONS = `${CONTROLS},[onclick],[class*=more i],[id*=more i]`;
const ICONS = "svg,[aria-hidden=true],[class*=material-icons],[class*=material-symbols],mat-icon";
const NAVIGATION = "nav,[role=navigation]";
const CHROME = `${NAVIGATION},header,footer,aside,dialog,[role=dialog],[role=toolbar],[role=menu]`;
const POPS_UP = "[aria-haspopup]:not([aria-haspopup=false]),[role=combobox]";
const FOLDED = "[aria-controls][aria-expanded=false],[aria-controls][role=tab][aria-selected=false]";
const MEDIA = "img,video,iframe,canvas,svg,input,select,textarea";

export function findMoreButtons(): MoreButton[] {
  const roots = allRoots();
  const labelled = [...queryAll(BUTTONS, roots), ...roots.flatMap(styledButtons)].flatMap((button) => {
    const label = labelOf(button);
    const meaning = meaningOf(label);
    return meaning && button instanceof HTMLElement && isShown(button) ? [{ button, label, meaning }] : [];
  });
  const isWrapper = (outer: Element) =>
    labelled.some(({ button }) => button !== outer && outer.contains(button) && button.matches(CONTROLS));
  const isPinned = (inner: Element) =>
    labelled.some(({ button }) => button !== inner && button.contains(inner) && button.matches(CONTROLS));
  const buttons = labelled.filter(
    ({ button }) => !isWrapper(button) && (button.matches(CONTROLS) || !isPinned(button)),
  );
  return [
    ...buttons.flatMap(({ button, label, meaning }) => candidateOf(button, label, meaning) ?? []),
    ...queryAll("details:not([open]) > summary", roots).flatMap((summary) => unfilledDetails(summary) ?? []),
    ...queryAll(FOLDED, roots).flatMap((control) => unfilledPanel(control) ?? []),
  ];
}

function candidateOf(button: HTMLElement, label: string, meaning: Meaning): MoreButton | null {
  const { reveals, loads, counts, continues } = meaning;
  const isLink = leadsAway(button);
  const popsUp = button.closest(POPS_UP) !== null;
  if (button.closest("[role=menu],summary")) return null;
  if (!loads && (popsUp || button.closest("[aria-expanded=true]"))) return null;
  const navigation = button.closest(NAVIGATION);
  if (navigation && !loads && (isLink || !(counts || followsList(navigation)))) return null;
  if (reveals !== "list" && (isLink || (!navigation && isChrome(button)))) return null;
  if (reveals === "vague" && !followsList(button)) return null;
  if (reveals === "text" && !isBlank(panelOf(button))) return null;
  const hints = `${label} ${button.ariaLabel ?? ""} ${button.title}`;
  return {
    button,
    label,
    reveals,
    safe: !isLink && !popsUp && !submits(button) && !isRisky(hints),
    disabled: button.closest(":disabled,[aria-disabled=true]") !== null,
    // "See more stories by this author" is a link like any other.
    owed: loads || (continues && (!isLink || isMoreLabel(label))),
  };
}

/** A `<details>` with nothing in it is filled when it opens. */
function unfilledDetails(summary: Element): MoreButton | null {
  const rest = Array.from(summary.parentElement?.childNodes ?? []).filter((node) => node !== summary);
  if (!(summary instanceof HTMLElement) || !rest.every(isBlank) || !isContentControl(summary)) return null;
  const label = textOf(summary);
  const safe = !leadsAway(summary);
  return { button: summary, label, reveals: "details", safe, disabled: false, owed: true };
}

/** A tab or an accordion whose panel is made on demand. Opening one would close another. */
function unfilledPanel(control: Element): MoreButton | null {
  const panel = panelOf(control);
  const isSection = control.role === "tab" || control.closest("h2,h3,h4,h5,h6,[role=heading]") !== null;
  if (!(control instanceof HTMLElement) || !isBlank(panel) || !(panel || isSection)) return null;
  const label = labelOf(control);
  if (!isContentControl(control) || leadsAway(control) || meaningOf(label)) return null;
  const disabled = control.matches(":disabled,[aria-disabled=true]");
  return { button: control, label, reveals: "text", safe: false, disabled, owed: true };
}

function isContentControl(control: Element): boolean {
  return textOf(control) !== "" && !control.matches(POPS_UP) && !isChrome(control) && isShown(control);
}

function panelOf(control: Element): Element | null {
  const root = control.getRootNode() as Document | ShadowRoot;
  return root.getElementById(control.getAttribute("aria-controls")?.split(" ")[0] ?? "");
}

function isBlank(node: Node | null): boolean {
  if (!node || node instanceof Comment) return true;
  const text = textOf(node);
  const hasMedia = node instanceof Element && (node.matches(MEDIA) || node.querySelector(MEDIA) !== null);
  return saysLoading(text) || (text === "" && !hasMedia);
}

function isChrome(element: Element): boolean {
  const chrome = element.closest(CHROME);
  return chrome !== null && !(chrome.matches("header,footer") && chrome.closest("main,article"));
}

/** Elements that only their look shows to be buttons. */
function styledButtons(root: ParentNode): Element[] {
  const found = new Set<Element>();
  const texts = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
  for (let node = texts.nextNode(); node; node = texts.nextNode()) {
    const { data, parentElement: holder } = node as Text;
    if (!holder || data.length > 200 || holder.childElementCount > 3 || !/\p{L}{2}/u.test(data)) continue;
    if (!meaningOf(holder.textContent.trim()) || holder.matches(BUTTONS) || holder.closest(CONTROLS))
      continue;
    const isNamed = holder.matches("[tabindex],[class*=btn i],[class*=button i]");
    if (isNamed || getComputedStyle(holder).cursor === "pointer") found.add(holder);
  }
  return Array.from(found);
}

function labelOf(button: Element): string {
  if (button instanceof HTMLInputElement) return button.value;
  if (button.textContent.length > 200) return "";
  const icons = Array.from(button.querySelectorAll(ICONS), textOf);
  const text = icons.reduce((rest, icon) => rest.replace(icon, "").trim(), textOf(button));
  return text || (button.ariaLabel ?? "") || textOf(button);
}

/** Whether a run of like items ends just before `element`, which is not itself in one of them. */
function followsList(element: Element): boolean {
  for (const step of [element, ...ancestorsOf(element)].slice(0, 4)) {
    const siblings = step.parentElement ? elementsOf(step.parentElement) : [];
    const before = siblings.slice(0, siblings.indexOf(step)).filter((other) => textOf(other) !== "");
    const last = before.at(-1);
    if (!last) continue;
    if (step !== element && textOf(step).length > 100) return false;
    let items = before;
    for (let depth = 0; depth < 5 && !isRun(items); depth++) {
      const inner = items.findLast((item) => textOf(item) !== "");
      items = inner ? elementsOf(inner) : [];
    }
    if (isRun(items)) return true;
  }
  return false;
}

function isRun(elements: Element[]): boolean {
  const middle = elements[elements.length >> 1];
  if (!middle || /^(p|h\d|button|span)$/.test(middle.localName)) return false;
  // One line, such as "20 of 85", may come between the items and their button.
  if (!elements.slice(-2).some((item) => kindOf(item) === kindOf(middle))) return false;
  const boxes = elements
    .filter((item) => kindOf(item) === kindOf(middle))
    .map((item) => item.getBoundingClientRect());
  return boxes.length >= 3 && (boxes.at(-1)?.bottom ?? 0) - (boxes[0]?.top ?? 0) >= 50;
}

function leadsAway(button: Element): boolean {
  return [button, ...ancestorsOf(button)].some(
    (link) =>
      link instanceof HTMLAnchorElement &&
      !/^(#(?!!?\/).*|javascript:.*)?$/.test(link.getAttribute("href") ?? ""),
  );
}

function submits(button: Element): boolean {
  return [button, ...ancestorsOf(button)].some((control) => {
    const isControl = control instanceof HTMLButtonElement || control instanceof HTMLInputElement;
    return isControl && control.form !== null && control.type !== "button";
  });
}
