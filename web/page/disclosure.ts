// Collapsed content that a person could open: accordions and tab panels.

import { isShown } from "./dom";

const CONTROLS =
  "[aria-controls][aria-expanded],[aria-controls][role=tab],[data-toggle],[data-bs-toggle],[role=tab][href]";
const SHUT = "[aria-expanded=false],[class*=toggle i]";
const POPUP = "[role=menu],[role=dialog],[role=listbox],[role=tooltip],dialog,nav";
const PANEL_CLASS = /(^|[\s_-])(tab-?(pane|panel|content)|tabbed-block|accordion|faq|collaps(e|ible))/i;
const HANDLES = 'button,summary,label,input,a[href^="#"],[onclick],[role=button],[tabindex]';
const HANDLE_CLASS = /question|toggle|trigger|head|title|accordion|collaps|faq/i;
const TABS = "[role=tab],[role=tablist],.tab,.tabs,.nav-tabs,.tabbed-labels,[data-tab]";

/** Answers, for one walk of the page, whether a hidden element has a visible control. */
export class Disclosures {
  private readonly targets = new Map<Node, Set<string>>();

  private readonly folded = new Map<Element, boolean>();

  opens(element: Element): boolean {
    if (element.getAttribute("hidden") === "until-found") return true;
    if (element.matches(POPUP)) return false;
    const root = element.getRootNode();
    if (element.id && this.targetsIn(root).has(element.id)) return true;
    const before = element.previousElementSibling;
    const toggle = before?.matches("[aria-expanded]") ? before : before?.querySelector("[aria-expanded]");
    if (toggle && !toggle.hasAttribute("aria-controls") && isToggle(toggle)) return true;
    if (element.matches("tr,tbody") && this.isFolded(element.closest("table"))) return true;
    if (element.role === "tabpanel") return hasShown(root, TABS);
    const name = element.getAttribute("class") ?? "";
    if (!PANEL_CLASS.test(name)) return false;
    return /tab/i.test(name) ? hasShown(root, TABS) : before !== null && isHandle(before);
  }

  /** A table that shows only its caption or first row, with a button there for the rest. */
  private isFolded(table: HTMLTableElement | null): boolean {
    if (table && !this.folded.has(table)) {
      const [first, ...rest] = table.rows;
      const toggles = [table.caption, first].flatMap((part) =>
        Array.from(part?.querySelectorAll(SHUT) ?? []),
      );
      this.folded.set(table, toggles.some(isToggle) && !rest.some(isShown));
    }
    return table !== null && this.folded.get(table) === true;
  }

  private targetsIn(root: Node): Set<string> {
    let targets = this.targets.get(root);
    if (!targets) {
      const controls = isRoot(root) ? Array.from(root.querySelectorAll(CONTROLS)) : [];
      targets = new Set(controls.filter(isToggle).flatMap(targetsOf));
      this.targets.set(root, targets);
    }
    return targets;
  }
}

/** Whether an accordion's panel could be opened from the element before it. */
function isHandle(element: Element): boolean {
  if (!isShown(element)) return false;
  if (element.matches(HANDLES) || element.querySelector(HANDLES)) return true;
  if (getComputedStyle(element).cursor === "pointer") return true;
  const isNamed = HANDLE_CLASS.test(element.getAttribute("class") ?? "");
  return document.scripts.length > 0 && (isNamed || element.matches("h2,h3,h4,h5,h6,dt"));
}

function isRoot(node: Node): node is Document | ShadowRoot {
  return node instanceof Document || node instanceof ShadowRoot;
}

function hasShown(root: Node, selector: string): boolean {
  return isRoot(root) && Array.from(root.querySelectorAll(selector)).some(isShown);
}

function isToggle(control: Element): boolean {
  const toggles = control.getAttribute("data-toggle") ?? control.getAttribute("data-bs-toggle") ?? "tab";
  const popup = control.getAttribute("aria-haspopup") ?? "false";
  return /collapse|tab|pill/.test(toggles) && popup === "false" && isShown(control);
}

function targetsOf(control: Element): string[] {
  return ["aria-controls", "data-target", "data-bs-target", "href"].flatMap(
    (name) => control.getAttribute(name)?.replace(/^#/, "").split(/\s+/) ?? [],
  );
}
