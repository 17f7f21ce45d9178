// Writes the visible, composed tree as a flat list: an array opens an element, a string is text, 0 closes.

import { type Colour, canvasColour } from "./colour";
import { Disclosures } from "./disclosure";
import { ancestorsOf, childrenOf, idOf } from "./dom";
import type { FrameBox } from "./messages";
import { formulaSources } from "./probe-link";
import { isSecret } from "./secrets";
import { judge, pageSight, type Sight, showsText } from "./visibility";

type Open = [id: number, tag: string, flags: number, box: number[], attributes: string[]];
export type Item = Open | string | 0;

export interface Tree {
  items: Item[];
  frames: FrameBox[];
}

const [BLOCK, PREFORMATTED] = [1, 2];
const UNSEEN = /^(style|template|noscript|datalist|defs|symbol|path|desc|param|track|area)$/;
const FALLBACK_ONLY = /^(canvas|video|audio|iframe|frame|embed|progress|meter)$/;
const METADATA = /^(head|title|meta|link|base|source)$/;
const FORMULA =
  "math,mjx-container,.katex,.katex-display,.MathJax,.MathJax_Display,.MathJax_SVG,.MathJax_CHTML,.mwe-math-element";
const FORMULA_SOURCE = "math,mjx-assistive-mml,.katex-mathml,.MJX_Assistive_MathML,[class*=mwe-math-mathml]";

let pageBackdrop: Colour | null | undefined;

/** A frame is transparent: its backdrop is that of the element that holds it. */
export function setBackdrop(backdrop: Colour | null): void {
  pageBackdrop = backdrop;
}

export class Walker {
  readonly tree: Tree = { items: [], frames: [] };
  /** Places where scrolling past might make something appear. */
  readonly vacant: Element[] = [];
  readonly faded: Element[] = [];
  private readonly disclosures = new Disclosures();
  private formulas: Map<EventTarget, string> | undefined;

  /** What `element`'s children inherit, or null if it is hidden. */
  sightWithin(element: Element | null): Sight | null {
    let sight = pageSight(pageBackdrop === undefined ? canvasColour() : pageBackdrop);
    for (const step of element ? [element, ...ancestorsOf(element)].reverse() : []) {
      const verdict = judge(
        step,
        getComputedStyle(step),
        step.getBoundingClientRect(),
        sight,
        this.disclosures,
      );
      if (typeof verdict === "string") return null;
      sight = verdict;
    }
    return sight;
  }

  walk(root: Element, inherited: Sight): void {
    const { items } = this.tree;
    const first = this.enter(root, inherited, false);
    const stack = first ? [first] : [];
    for (let level = stack.at(-1); level; level = stack.at(-1)) {
      const node = level.children[level.next++];
      if (!node) {
        items.push(0);
        stack.pop();
      } else if (node instanceof Element) {
        const child = this.enter(node, level.sight, level.verbatim, level.inFormula);
        if (child) stack.push(child);
      } else if (node instanceof Text) {
        const blank = !/\S/.test(node.data);
        if (!blank)
          level.legible ??= level.style === null || showsText(level.element, level.style, level.sight);
        if (blank || level.legible) items.push(node.data.toWellFormed());
      }
    }
  }

  private enter(element: Element, parent: Sight, verbatim: boolean, inFormula = false): Level | null {
    const tag = element.localName;
    if (UNSEEN.test(tag) || (element instanceof HTMLInputElement && element.type === "hidden")) return null;
    if (tag === "script" && !/ld\+json|^math\//.test(element.getAttribute("type") ?? "")) return null;
    const level = { element, children: childrenOf(element), next: 0, sight: parent, inFormula };
    // Inside a formula the source is hidden on purpose, and counts as seen.
    if (
      verbatim ||
      tag === "script" ||
      METADATA.test(tag) ||
      (inFormula && element.matches(FORMULA_SOURCE))
    ) {
      this.tree.items.push([idOf(element), tag, 0, [], attributesOf(element)]);
      const isText = tag !== "title" || element.parentElement === document.head;
      return { ...level, style: null, verbatim: tag !== "head" || verbatim, legible: isText };
    }

    const style = getComputedStyle(element);
    const box = element.getBoundingClientRect();
    const sight = judge(element, style, box, parent, this.disclosures);
    if ((sight === "faded" || style.visibility === "hidden") && /\S/.test(element.textContent)) {
      if (box.height > 0 && this.faded.at(-1)?.contains(element) !== true) this.faded.push(element);
    }
    if (typeof sight === "string" || isSpeck(element, style, box, sight)) return null;

    const block = !/^(inline|contents|ruby|math$)/.test(style.display);
    const flags =
      (block ? BLOCK : 0) | (/^(preserve|break)/.test(style.whiteSpaceCollapse) ? PREFORMATTED : 0);
    const place = [box.left + parent.scrollX, box.top + parent.scrollY, box.width, box.height].map(
      Math.round,
    );
    const attributes = attributesOf(element);
    if (tag === "mjx-container") {
      this.formulas ??= formulaSources();
      const source = this.formulas.get(element);
      if (source) attributes.push("data-tex", source.toWellFormed());
    }
    // An element that is not displayed until it is opened has no telling display; its tag decides.
    this.tree.items.push([idOf(element), tag, flags, style.display === "none" ? [] : place, attributes]);

    if (tag === "iframe" || tag === "frame") this.noteFrame(element, box, sight);
    else if (block && isVacant(element, level.children)) this.vacant.push(element);
    if (FALLBACK_ONLY.test(tag)) level.children = Array.from(element.querySelectorAll("source"));
    if (element instanceof HTMLTextAreaElement) level.children = [new Text(element.value)];
    if (element.matches("textarea,[contenteditable]") && isSecret(element)) level.children = [];
    const collapsed =
      sight.collapsed || tag === "select" || (tag === "details" && !element.hasAttribute("open"));
    return {
      ...level,
      sight: collapsed === sight.collapsed ? sight : { ...sight, collapsed },
      style,
      verbatim: tag === "math",
      inFormula: inFormula || element.matches(FORMULA),
    };
  }

  private noteFrame(element: Element, box: DOMRect, sight: Sight): void {
    if (element.getAttribute("loading") === "lazy") this.vacant.push(element);
    const share = (box.width * box.height) / Math.max(1, innerWidth * innerHeight);
    this.tree.frames.push({ element: idOf(element), backdrop: sight.backdrop, share });
  }
}

interface Level {
  element: Element;
  style: CSSStyleDeclaration | null;
  sight: Sight;
  children: Node[];
  next: number;
  /** Copied without asking whether it is drawn: metadata, and a formula's source. */
  verbatim: boolean;
  inFormula: boolean;
  legible?: boolean;
}

export function attributesOf(element: Element, skips?: (name: string) => boolean): string[] {
  const attributes: string[] = [];
  const input = element instanceof HTMLInputElement ? element : null;
  for (const name of element.getAttributeNames()) {
    if (name === "style" || name === "srcdoc" || name.startsWith("on") || skips?.(name)) continue;
    if (input && (name === "checked" || (name === "value" && isSecret(input)))) continue;
    const value = element.getAttribute(name) ?? "";
    attributes.push(
      name.toLowerCase(),
      (value.startsWith("data:") ? value.slice(0, 64) : value).toWellFormed(),
    );
  }
  if (input?.checked) attributes.push("checked", "");
  return attributes;
}

/** A tracking pixel or a hidden frame, whose alternative text or content nobody sees. */
function isSpeck(element: Element, style: CSSStyleDeclaration, box: DOMRect, sight: Sight): boolean {
  const tag = element.localName;
  if (sight.collapsed || (tag !== "img" && tag !== "iframe" && tag !== "frame")) return false;
  if (style.visibility !== "visible") return true;
  if (tag !== "img") return element.clientWidth < 8 || element.clientHeight < 8;
  const lazy = element.getAttributeNames().some((name) => /^loading$|^data-.*(src|original)/.test(name));
  return !lazy && box.width <= 2 && box.height <= 2 && (box.width > 0 || element.hasAttribute("width"));
}

function isVacant(element: Element, children: ArrayLike<Node>): boolean {
  if (children.length > 1 || !/^(div|section|article|aside|ul|ol|li|p|tbody)$|-/.test(element.localName)) {
    return false;
  }
  const only = children[0];
  return !only || (only instanceof Text && /^\s*(loading\b.{0,30}|\.\.\.|…)?\s*$/i.test(only.data));
}
