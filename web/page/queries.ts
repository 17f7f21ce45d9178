// The locators that only a browser can match.

import { queryAll } from "./dom";
import type { Query } from "./messages";

/** Null for a query that is not valid. CSS is tried in every shadow root too. */
export function matchesOf(query: Query): Element[] | null {
  try {
    if ("css" in query) return queryAll(query.css);
    const found = document.evaluate(query.xpath, document, null, XPathResult.ORDERED_NODE_SNAPSHOT_TYPE);
    const nodes = Array.from({ length: found.snapshotLength }, (_, index) => found.snapshotItem(index));
    return nodes.flatMap((node) => (node instanceof Element ? node : (node?.parentElement ?? [])));
  } catch {
    return null;
  }
}
