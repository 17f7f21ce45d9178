// The composed tree: what a person sees once shadow roots and slots are resolved.

const closedRoots = new WeakMap<Element, ShadowRoot>();
const ids = new WeakMap<Element, number>();
let lastId = 0;

/** A number that stays with an element for as long as it lives. */
export function idOf(element: Element): number {
  let id = ids.get(element);
  if (id === undefined) {
    id = ++lastId;
    ids.set(element, id);
  }
  return id;
}

/** Over CDP only the debugger can reach a closed root, so it hands each one in. */
export function adoptRoot(root: ShadowRoot): void {
  closedRoots.set(root.host, root);
}

/** Chrome's extensions have a function for it, and Firefox's a property. */
const openAnyRoot =
  typeof chrome === "undefined"
    ? undefined
    : "openOrClosedShadowRoot" in document.createElement("div")
      ? (element: HTMLElement) =>
          (element as { openOrClosedShadowRoot?: ShadowRoot }).openOrClosedShadowRoot ?? null
      : chrome.dom?.openOrClosedShadowRoot;
const HOSTS = /^(article|aside|blockquote|body|div|footer|h[1-6]|header|main|nav|p|section|span)$|-/;

export function shadowOf(element: Element): ShadowRoot | null {
  const known = element.shadowRoot ?? closedRoots.get(element);
  if (known) return known;
  if (!openAnyRoot || !(element instanceof HTMLElement) || !HOSTS.test(element.localName)) return null;
  return openAnyRoot(element);
}

export function childrenOf(element: Element): Node[] {
  if (element instanceof HTMLSlotElement) {
    const assigned = element.assignedNodes();
    if (assigned.length > 0) return assigned;
  }
  // Far quicker than `childNodes`, whose every use is a call into the browser.
  const children: Node[] = [];
  for (let child = (shadowOf(element) ?? element).firstChild; child; child = child.nextSibling)
    children.push(child);
  return children;
}

export function elementsOf(element: Element): Element[] {
  return childrenOf(element).filter((node) => node instanceof Element);
}

export function parentOf(node: Node): Element | null {
  const parent = node.parentNode;
  if (parent instanceof ShadowRoot) return parent.host;
  if (!(parent instanceof Element)) return null;
  const slots = shadowOf(parent)?.querySelectorAll("slot") ?? [];
  for (const slot of slots) if (slot.assignedNodes().includes(node)) return slot;
  return parent;
}

export function* ancestorsOf(node: Node): Generator<Element> {
  for (let parent = parentOf(node); parent; parent = parentOf(parent)) yield parent;
}

/** The document and every shadow root in it. */
export function allRoots(top: Document | Element = document): ParentNode[] {
  const roots: ParentNode[] = [top];
  const own = top instanceof Element ? shadowOf(top) : null;
  if (own) roots.push(own);
  for (const root of roots) {
    for (const element of root.querySelectorAll("*")) {
      const shadow = shadowOf(element);
      if (shadow) roots.push(shadow);
    }
  }
  return roots;
}

export function queryAll(selector: string, roots: ParentNode[] = allRoots()): Element[] {
  return roots.flatMap((root) => Array.from(root.querySelectorAll(selector)));
}

export function isWithin(node: Element, holder: Element): boolean {
  return node === holder || holder.contains(node) || Array.from(ancestorsOf(node)).includes(holder);
}

export function focusedElement(): Element | null {
  return descend((root) => root.activeElement);
}

export function elementAt(x: number, y: number): Element | null {
  return descend((root) => root.elementFromPoint(x, y));
}

/** Each root answers with the host of the next, until one answers with an element of its own. */
function descend(ask: (root: DocumentOrShadowRoot) => Element | null): Element | null {
  let found = ask(document);
  for (let root = found && shadowOf(found); root; root = found && shadowOf(found)) {
    const inner = ask(root);
    if (!inner || inner === found) break;
    found = inner;
  }
  return found;
}

export function textOf(node: Node): string {
  const shadow = node instanceof Element ? shadowOf(node) : null;
  return `${shadow?.textContent ?? ""}${node.textContent ?? ""}`.replace(/\s+/g, " ").trim();
}

/** The texts under an element that are more than white space, and that are not code for the browser. */
export function* textsIn(top: Element): Generator<Text, undefined> {
  const stack: Node[] = [top];
  for (let node = stack.pop(); node; node = stack.pop()) {
    if (node instanceof Text && /\S/.test(node.data)) yield node;
    if (!(node instanceof Element) || /^(script|style|noscript)$/.test(node.localName)) continue;
    for (const child of childrenOf(node).reverse()) stack.push(child);
  }
}

/** A document has no root until its first tag has arrived, whatever the DOM's types say. */
export function styleOfPage(root: Element | null): CSSStyleDeclaration | null {
  return root && getComputedStyle(root);
}

export function isShown(element: Element): boolean {
  return element.checkVisibility({ opacityProperty: true, visibilityProperty: true });
}

export function isMonospaced({ fontFamily }: CSSStyleDeclaration): boolean {
  return /mono|courier|consol|menlo|monaco/i.test(fontFamily);
}

/** Elements made from one template share this. */
export function kindOf(element: Element): string {
  return `${element.localName}.${element.classList[0]?.replace(/\d+/g, "") ?? ""}`;
}

/** Resolves once the browser has drawn, and has told the page's observers about it. */
export function nextFrame(): Promise<void> {
  return new Promise((resolve) => {
    const throttled = setTimeout(resolve, 120);
    requestAnimationFrame(() => {
      clearTimeout(throttled);
      setTimeout(resolve);
    });
  });
}
