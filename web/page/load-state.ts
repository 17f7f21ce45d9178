// Signs of whether content is still on its way. Rust decides what they mean.

import { allRoots, isShown, queryAll, textOf } from "./dom";
import type { LoadState } from "./messages";
import { navigationTiming } from "./navigation";
import { activity } from "./probe-link";

const MAIN = "main,[role=main],#root,#app,#__next,#__nuxt,#content,#main,app-root,article";
const SCRIPTS = "script:not([type*=json]),[onload],[onclick],[onscroll],meta[http-equiv=refresh i]";
const MEDIA = "img,video,canvas,iframe,frame,embed,object,input,textarea";
const BOXES = "div,section,article,ul,ol,table,tbody";
const OUTSKIRTS =
  "nav,header,footer,aside,form,button,a,[aria-hidden=true],[aria-live],[role=alert],[role=status]";
const ORNAMENT =
  /(^|[\s_-])(ads?|advert\w*|clear\w*|spacer|divider|separator|line|icon|anchor|toasts?|modal)($|[\s_-])/i;
const STATED = "[aria-busy=true]";
const SPINNERS =
  "[role=progressbar]:not([aria-valuenow]),progress:indeterminate," +
  ["spinner", "loader", "loading", "skeleton", "shimmer"].map((w) => `[class*=${w} i],[id*=${w} i]`).join();
const SPINNER_NAME =
  /(^|[\s_-])(spinner|(pre)?loader|loading|skeleton|shimmer)|[a-z](Spinner|Loader|Skeleton)/;
const WAITING =
  /^((loading|fetching|please wait|chargement|cargando|carregando|caricamento|wird geladen|lädt|загрузка)( [\p{L} ]{1,30})?\s*(…|\.{2,3})|loading( more( \w+)?|( \w+)? (comments|content|data|results|posts|messages|items))?|please wait\.?|(読み込み中|加载中|載入中|로딩 중)\S{0,3})$/iu;

export function saysLoading(text: string): boolean {
  return text.length < 50 && WAITING.test(text);
}

/** Watches the document and its shadow roots for the length of one read. */
export class Watch {
  changes = 0;
  onChange: (records: MutationRecord[]) => void = () => {};
  private readonly observer = new MutationObserver((records) => this.note(records));
  roots: ParentNode[] = [];
  private measured = -1;
  private measure = {
    text: 0,
    digest: 0,
    empty: false,
    vacancy: false,
    spinners: [] as Element[],
    stated: [] as Element[],
  };

  loadState(): LoadState {
    this.catchUp();
    const { text, digest, empty, vacancy, spinners, stated } = this.measure;
    const parsedAt = navigationTiming()?.domInteractive || performance.now();
    return {
      url: location.href,
      origin,
      content_type: document.contentType,
      state: document.readyState,
      age: performance.now() - parsedAt,
      hidden: document.hidden,
      scripted: document.querySelector(SCRIPTS) !== null && !matchMedia("(scripting: none)").matches,
      text,
      digest,
      changes: this.changes,
      empty,
      vacancy,
      indicator: stated.some(isInView) ? "stated" : spinners.some(isInView) ? "spinner" : "none",
      activity: activity(),
    };
  }

  /** From here on, every change in every root is counted. */
  catchUp(): void {
    this.flush();
    if (this.measured !== this.changes) this.remeasure();
  }

  indicators(): Element[] {
    return [...this.measure.stated, ...this.measure.spinners].filter(isShown);
  }

  /** For when shadow roots have been handed in. */
  invalidate(): void {
    this.measured = -1;
  }

  flush(): void {
    this.note(this.observer.takeRecords());
  }

  stop(): void {
    this.observer.disconnect();
  }

  private note(records: MutationRecord[]): void {
    if (records.length === 0) return;
    this.changes += 1;
    this.onChange(records);
  }

  private remeasure(): void {
    this.measured = this.changes;
    this.roots = allRoots();
    for (const root of this.roots) {
      this.observer.observe(root, { subtree: true, childList: true, characterData: true, attributes: true });
    }
    const said = document.body ? renderedText(document.body, this.roots.slice(1)) : "";
    let [text, digest] = [said.length, 0];
    for (let at = 0; at < text; at++) digest = (digest * 31 + said.charCodeAt(at)) | 0;
    const main = queryAll(MAIN, this.roots).filter((element) => element.checkVisibility());
    const bare = text < 40 && queryAll(MEDIA, this.roots).length === 0;
    const leaving = /^\s*[0-3]\s*[;,]/.test(
      document.querySelector<HTMLMetaElement>("meta[http-equiv=refresh i]")?.content ?? "",
    );
    const areas = main.slice(0, 3);
    this.measure = {
      text,
      digest,
      empty: bare || leaving || areas.some((area) => (area.matches("main") || text < 1500) && isHollow(area)),
      vacancy: (areas.length === 0 && document.body ? [document.body] : areas).some(hasVacancy),
      spinners: queryAll(SPINNERS, this.roots).filter(isSpinner),
      stated: [...queryAll(STATED, this.roots), ...this.roots.flatMap(waitingNotices)],
    };
  }
}

function renderedText(body: HTMLElement, shadows: ParentNode[]): string {
  const tops = [body, ...shadows.flatMap((root) => Array.from(root.children))];
  const shown = tops.filter((top) => top instanceof HTMLElement && top.checkVisibility()) as HTMLElement[];
  // biome-ignore lint/performance/useDomNodeTextContent: only drawn text counts as content.
  return shown.map((top) => top.innerText).join("");
}

/** A heading over an empty box is no content yet. */
function isHollow(area: Element): boolean {
  const length = textOf(area).length;
  if (length > 200 || queryAll(MEDIA, allRoots(area)).length > 0) return false;
  const headings = Array.from(area.querySelectorAll("h1,h2,h3"), textOf).join(" ").length;
  return length < 3 || (length - headings < 3 && hasVacancy(area));
}

function hasVacancy(area: Element): boolean {
  return [area, ...area.querySelectorAll(BOXES)].some((box) => {
    if (box.childElementCount > 0 || textOf(box) !== "") return false;
    if (box !== area && (box.attributes.length === 0 || box.closest(OUTSKIRTS))) return false;
    if (ORNAMENT.test(`${box.getAttribute("class") ?? ""} ${box.id}`) || !box.checkVisibility()) return false;
    const { position, backgroundImage } = getComputedStyle(box);
    return !/absolute|fixed/.test(position) && backgroundImage === "none";
  });
}

function isSpinner(element: Element): boolean {
  const named = SPINNER_NAME.test(`${element.getAttribute("class") ?? ""} ${element.id}`);
  if (!named && !element.matches("progress,[role=progressbar]")) return false;
  return !element.matches("img,html,body,a,button") && element.textContent.trim().length < 60;
}

function waitingNotices(root: ParentNode): Element[] {
  const notices: Element[] = [];
  const texts = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
  for (let node = texts.nextNode(); node; node = texts.nextNode()) {
    const holder =
      (node as Text).length < 100 && saysLoading((node as Text).data.trim()) && node.parentElement;
    if (holder && !holder.closest("code,pre,a,h1,h2,h3,h4,th,title") && saysLoading(textOf(holder))) {
      notices.push(holder);
    }
  }
  return notices;
}

function isInView(element: Element): boolean {
  const { top, bottom, left, right, width, height } = element.getBoundingClientRect();
  const sized = (width > 3 && height > 3) || element.matches(STATED);
  return sized && bottom >= 0 && top < innerHeight && right > 0 && left < innerWidth && isShown(element);
}
