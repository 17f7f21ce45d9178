// Virtualised lists: noticing that rows leave the page as it scrolls, and reporting the rows that are there.

import { ancestorsOf, elementsOf, idOf, kindOf, parentOf, textOf } from "./dom";
import { saysLoading } from "./load-state";
import type { Rows as Answer } from "./messages";
import { isMoreLabel } from "./more-labels";
import type { Track } from "./track";
import { Walker } from "./walker";

type Rows = Omit<Answer, "changes">;

const MOST_RECORDS = 400;

/** Collects what one track's content loses while we scroll it. */
export class Losses {
  private readonly losses: { from: Node; removed: Element | null }[] = [];
  private list: Element | null = null;
  /** The way to the list from above, in case the page rebuilds its container at each scroll. */
  private lineage: { element: Element; kind: string }[] = [];

  constructor(private readonly track: Track) {}

  note(records: MutationRecord[]): void {
    for (const record of records) {
      if (this.list || this.losses.length > MOST_RECORDS) return;
      if (record.type === "characterData") this.losses.push({ from: record.target, removed: null });
      for (const node of record.removedNodes) {
        const text = node.isConnected || node instanceof Comment ? "" : textOf(node);
        if (!text || saysLoading(text) || isMoreLabel(text)) continue;
        if (node instanceof Element && node.matches("script,style")) continue;
        this.losses.push({ from: record.target, removed: node instanceof Element ? node : null });
      }
    }
  }

  /** The element whose children come and go, once that has been seen. */
  find(): Element | null {
    if (this.list) return this.list.isConnected ? this.list : this.refind();
    const evidence = new Map<Element, Map<string, Map<Element, number>>>();
    const holds = new Map<Element, boolean>();
    const holdsRows = (element: Element) => {
      if (!holds.has(element)) holds.set(element, this.holdsRows(element));
      return holds.get(element);
    };
    for (const { from, removed } of this.losses.splice(0)) {
      const start = from instanceof Element ? from : from instanceof ShadowRoot ? from.host : parentOf(from);
      if (!start?.isConnected) continue;
      const chain = [start, ...ancestorsOf(start)];
      const within = chain.slice(0, chain.indexOf(this.track.element) + 1);
      const rebuilt = removed && elementsOf(removed).length > 2 ? this.rowsBelow(start, removed) : null;
      if (rebuilt && within.length > 0) return this.adopt(rebuilt);
      const at = within.findIndex(holdsRows);
      const [list, row] = [within[at], within[at - 1] ?? removed];
      if (!list || !row || elementsOf(list).filter((other) => kindOf(other) === kindOf(row)).length < 2)
        continue;
      const kinds = evidence.get(list) ?? new Map<string, Map<Element, number>>();
      const rows = kinds.get(kindOf(row)) ?? new Map<Element, number>();
      // One row that is gone is proof; one whose text changed may be a clock.
      rows.set(row, row === removed || !textOf(row) ? 3 : 1);
      evidence.set(list, kinds.set(kindOf(row), rows));
      if (Array.from(rows.values()).reduce((a, b) => a + b) >= 3) return this.adopt(list);
    }
    return null;
  }

  /** Where the list stood in the first snapshot: the ids of its ancestors, and the list's own first. */
  ids(): number[] {
    return this.lineage.map(({ element }) => idOf(element));
  }

  private adopt(list: Element): Element {
    this.list = list;
    this.lineage = [list, ...ancestorsOf(list)].map((element) => ({ element, kind: kindOf(element) }));
    return list;
  }

  private refind(): Element | null {
    const at = this.lineage.findIndex(({ element }) => element.isConnected);
    let found = this.lineage[at]?.element;
    for (const { kind } of this.lineage.slice(0, Math.max(0, at)).reverse()) {
      const like = found ? elementsOf(found).filter((child) => kindOf(child) === kind) : [];
      found = like.sort((a, b) => b.childElementCount - a.childElementCount)[0];
    }
    return found ? this.adopt(found) : null;
  }

  /** The list in the only element of `removed`'s kind, if `removed` was the whole list rather than a row. */
  private rowsBelow(holder: Element, removed: Element): Element | null {
    const like = elementsOf(holder).filter((child) => kindOf(child) === kindOf(removed) && textOf(child));
    return like.length === 1 && like[0] && this.holdsRows(like[0]) ? like[0] : null;
  }

  private holdsRows(element: Element): boolean {
    const children = elementsOf(element);
    if (children.length < 2) return false;
    const spans = children.map((child) => this.track.spanOf(child)).filter(([start, end]) => end > start);
    const [first, last] = spans.reduce<[number, number]>(
      ([low, high], [start]) => [Math.min(low, start), Math.max(high, start)],
      [Infinity, -Infinity],
    );
    const length = spans.reduce((most, [, end]) => Math.max(most, end - first), 0);
    return last > first && length >= this.track.position().view * 0.5;
  }
}

/** The finished rows in and near the view, in the order in which they are drawn. */
export function rowsOf(list: Element, track: Track): Rows {
  const position = track.position();
  const { offset, view, extent } = position;
  const walker = new Walker();
  const sight = walker.sightWithin(list);
  const near = elementsOf(list)
    .map((row) => ({ row, span: track.spanOf(row) }))
    .filter(({ span: [start, end] }) => end > start && end > offset - view && start < offset + 3 * view)
    .sort((a, b) => a.span[0] - b.span[0]);
  let [next, reached, waiting] = [offset, offset, false];
  for (const { row, span } of near) {
    const text = textOf(row);
    const inView = span[1] > offset && span[0] < offset + view;
    if (saysLoading(text) || /^(…|\.\.\.)$/.test(text) || row.matches("[aria-busy=true]")) {
      waiting ||= inView && span[1] < extent - view;
      if (span[0] >= offset + view) break;
    } else if (sight && !isMoreLabel(text) && (text || row.querySelector("img"))) {
      walker.walk(row, sight);
      [next, reached] = [Math.max(next, span[0]), Math.max(reached, span[1])];
    } else if (!text && inView && span[1] - span[0] > 12 && row !== near.at(-1)?.row) {
      waiting ||= span[0] > offset;
    }
  }
  // No later view makes up for rows that are missing from the last.
  const slack = offset + view >= extent - 2 ? 8 : 80;
  const filled = !waiting && reached >= offset + view - slack;
  const last = near.at(-1);
  const short =
    last !== undefined &&
    getComputedStyle(last.row).position === "absolute" &&
    track.spanOf(list)[1] - last.span[1] > Math.max(50, (last.span[1] - last.span[0]) * 2);
  return { ...walker.tree, position, next, filled, waiting, short };
}
