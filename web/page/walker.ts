// Writes the visible, composed tree. A grid is written as a table, and an editor as a block of code.

import { attributesOf, marksOfStyle } from "./attributes";
import { type Colour, canvasColour } from "./colour";
import { Disclosures } from "./disclosure";
import { childrenOf, idOf, parentOf, textOf } from "./dom";
import { asCode, editorOf, isEditorMargin } from "./editors";
import { asTable, GridRows } from "./grid";
import { hasColumns, isGrid, noteBodyBelow, piecesOf } from "./grid-cells";
import { BLOCK, type Copy, type Item, type Open, PREFORMATTED } from "./items";
import type { FrameBox, Query } from "./messages";
import { formulaSources } from "./probe-link";
import { matchesOf } from "./queries";
import { holdsSecret, markSecret } from "./secrets";
import { standInsFor } from "./stand-ins";
import { EVERYWHERE, judge, pageSight, type Sight, showsText } from "./visibility";

export interface Tree {
  items: Item[];
  frames: FrameBox[];
}

const UNSEEN = /^(style|template|noscript|datalist|defs|symbol|path|desc|param|track|area)$/;
const FALLBACK_ONLY = /^(video|audio|iframe|frame|embed|progress|meter)$/;
const TYPED_INTO = "textarea,input:not([type=checkbox],[type=radio],[type=range],[type=color])";
const METADATA = /^(head|title|meta|link|base|source)$/;
const FORMULA =
  "math,mjx-container,.katex,.katex-display,.MathJax,.MathJax_Display,.MathJax_SVG,.MathJax_CHTML,.mwe-math-element";
const FORMULA_SOURCE = "math,mjx-assistive-mml,.katex-mathml,.MJX_Assistive_MathML,[class*=mwe-math-mathml]";

/** A grid in the cell of a grid in a cell is left as it is, which keeps the cost in step with the page. */
const DEEPEST_GRID = 2;
/** A smaller one cannot be showing what its fallback says. */
const SMALLEST_CANVAS = 80;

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
  private readonly sights = new Map<Element | null, Sight | null>();
  /** Cells that have been written as a part of their table. */
  private readonly written = new Set<Element>();
  private formulas: Map<EventTarget, string> | undefined;
  private depth = 0;

  private matches: Set<Element>[] | undefined;

  /** An element that one of `queries` matches is given that query's number in `:match`. With `only`, the rest is left out. */
  constructor(
    private readonly queries: Query[] = [],
    private readonly only?: Range,
  ) {}

  /** What `element`'s children inherit, or null if it is hidden. */
  sightWithin(element: Element | null): Sight | null {
    const { sights } = this;
    if (!sights.has(null))
      sights.set(null, pageSight(pageBackdrop === undefined ? canvasColour() : pageBackdrop));
    const steps: Element[] = [];
    let known = element;
    for (; known && !sights.has(known); known = parentOf(known)) steps.push(known);
    let sight = sights.get(known) ?? null;
    for (const step of steps.reverse()) {
      const box = step.getBoundingClientRect();
      // A grid may shift its rows by moving an empty wrapper far away, so that says nothing about where they are.
      const outer: Sight | null = sight && box.height === 0 ? { ...sight, reach: EVERYWHERE } : sight;
      const verdict = outer && judge(step, getComputedStyle(step), box, outer, this.disclosures);
      const reach = sight?.reach ?? EVERYWHERE;
      sight = verdict === null || typeof verdict === "string" ? null : within(step, verdict);
      if (sight?.reach === EVERYWHERE) sight = { ...sight, reach };
      sights.set(step, sight);
    }
    return sight;
  }

  /** For when the page has moved. */
  forget(): void {
    this.sights.clear();
    this.matches = undefined;
  }

  /** A cell or a line. However far along its row it lies, it can be scrolled to. */
  readonly copy: Copy = (element) => {
    const [start, sight] = [this.tree.items.length, this.sightWithin(parentOf(element))];
    this.depth += 1;
    if (sight) this.walk(element, { ...sight, reach: { ...sight.reach, right: Infinity } });
    this.depth -= 1;
    return this.tree.items.splice(start);
  };

  /** An element's opening alone. */
  readonly open = (element: Element): Open => {
    const place = placeOf(element.getBoundingClientRect(), this.sightWithin(parentOf(element)));
    return [
      idOf(element),
      element.localName,
      BLOCK,
      place,
      [...attributesOf(element), ...this.marks(element)],
    ];
  };

  walk(root: Element, inherited: Sight): void {
    const { items } = this.tree;
    const first = this.enter(root, inherited, false);
    const stack = first ? [first] : [];
    for (let level = stack.at(-1); level; level = stack.at(-1)) {
      const node = level.children[level.next++];
      if (!node) {
        items.push(0);
        stack.pop();
      } else if (this.only && !level.inFormula && isOutside(node, this.only)) {
        // It is passed over.
      } else if (node instanceof Element) {
        const child = this.enter(node, level.sight, level.verbatim, level.inFormula);
        if (child) stack.push(child);
      } else if (node instanceof Text) {
        const { data } = node;
        const blank = !/\S/.test(data);
        if (!blank)
          level.legible ??= level.style === null || showsText(level.element, level.style, level.sight);
        if (blank || level.legible) items.push((this.only ? textIn(node, this.only) : data).toWellFormed());
      }
    }
  }

  private enter(element: Element, parent: Sight, verbatim: boolean, inFormula = false): Level | null {
    const tag = element.localName;
    if (UNSEEN.test(tag) || (element instanceof HTMLInputElement && element.type === "hidden")) return null;
    if (tag === "script" && !/ld\+json|^math\//.test(element.getAttribute("type") ?? "")) return null;
    if (isEditorMargin(element) || this.written.has(element)) return null;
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
    if (typeof sight === "string") {
      const place = () => placeOf((parentOf(element) ?? element).getBoundingClientRect(), parent);
      this.tree.items.push(...standInsFor(element, place));
    }
    if (typeof sight === "string" || isSpeck(element, style, box, sight)) return null;

    const block = !/^(inline|contents|ruby|math$)/.test(style.display);
    const flags =
      (block ? BLOCK : 0) | (/^(preserve|break)/.test(style.whiteSpaceCollapse) ? PREFORMATTED : 0);
    const place = style.display === "none" ? [] : placeOf(box, parent);
    const isField = tag === "input" || tag === "textarea";
    if (isField && style.getPropertyValue("-webkit-text-security").match(/disc|circle|square/))
      markSecret(element);
    const isUnread = isField && isIllegible(element, style, box, sight);
    const isWithheld = holdsSecret(element);
    const attributes = attributesOf(element, !isUnread && !isWithheld);
    attributes.push(...marksOfStyle(element, style, attributes), ...this.marks(element));
    if (isWithheld)
      attributes.push(":secret", "", ...((element as HTMLInputElement).value ? [":filled", ""] : []));
    if (tag === "svg" && !element.hasAttribute("aria-label")) {
      const title = element.querySelector(":scope > title");
      if (title) attributes.push("aria-label", textOf(title).toWellFormed());
    }
    if (tag === "mjx-container") {
      this.formulas ??= formulaSources();
      const source = this.formulas.get(element);
      if (source) attributes.push("data-tex", source.toWellFormed());
    }
    // An element that is not displayed until it is opened has no telling display; its tag decides.
    const open: Open = [idOf(element), tag, flags, place, attributes];
    const editor = this.only ? undefined : editorOf(element);
    if (editor?.lines === element) return this.write(asCode(editor, open, this.copy));
    if (tag === "table") noteBodyBelow(element);
    const isTable =
      !this.only && isGrid(element) && this.depth < DEEPEST_GRID && this.writeGrid(element, open);
    // What a grid holds besides its cells follows the table.
    this.tree.items.push(isTable ? [0, "div", BLOCK, place, []] : open);

    if (tag === "iframe" || tag === "frame") this.noteFrame(element, box, sight);
    else if (block && isVacant(element, level.children)) this.vacant.push(element);
    if (FALLBACK_ONLY.test(tag)) level.children = Array.from(element.querySelectorAll("source"));
    if (element instanceof HTMLTextAreaElement) level.children = [new Text(element.value)];
    if (isUnread || isWithheld) level.children = [];
    if (tag === "canvas" && Math.min(box.width, box.height) < SMALLEST_CANVAS) level.children = [];
    return {
      ...level,
      sight: within(element, sight),
      style,
      verbatim: tag === "math",
      inFormula: inFormula || element.matches(FORMULA),
    };
  }

  private marks(element: Element): string[] {
    if (this.queries.length === 0) return [];
    this.matches ??= this.queries.map((query) => new Set(matchesOf(query)));
    const numbers = this.matches.flatMap((matched, number) => (matched.has(element) ? number : []));
    return numbers.length > 0 ? [":match", numbers.join(" ")] : [];
  }

  private writeGrid(root: Element, open: Open): boolean {
    const pieces = piecesOf(root);
    if (!hasColumns(pieces)) return false;
    this.write(asTable(open, new GridRows(root).add(pieces, this.copy, this.open).finish()));
    for (const { cells } of pieces) for (const cell of cells) this.written.add(cell);
    return true;
  }

  private write(items: Item[]): null {
    for (const item of items) this.tree.items.push(item);
    return null;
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

/** Options, the content of closed details and a canvas's fallback have no boxes that mean anything. */
function within(element: Element, sight: Sight): Sight {
  const tag = element.localName;
  const isShut = tag === "select" || tag === "canvas" || (tag === "details" && !element.hasAttribute("open"));
  return isShut && !sight.collapsed ? { ...sight, collapsed: true } : sight;
}

/** A range knows nothing of other trees, so what a shadow root holds goes with its host. */
function isOutside(node: Node, range: Range): boolean {
  return !range.intersectsNode(node) && node.getRootNode() === range.startContainer.getRootNode();
}

function textIn(text: Text, range: Range): string {
  const end = text === range.endContainer ? range.endOffset : undefined;
  return text.data.slice(text === range.startContainer ? range.startOffset : 0, end);
}

/** A box as a place that scrolling does not change. */
function placeOf({ left, top, width, height }: DOMRect, parent: Sight | null): number[] {
  return [left + (parent?.scrollX ?? 0), top + (parent?.scrollY ?? 0), width, height].map(Math.round);
}

/** A value that is typed, and that nobody can read. */
function isIllegible(element: Element, style: CSSStyleDeclaration, box: DOMRect, sight: Sight): boolean {
  if (!element.matches(TYPED_INTO) || sight.collapsed) return false;
  return Math.min(box.width, box.height) < 8 || !showsText(element, style, sight);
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
