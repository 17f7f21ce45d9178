// The Scripts screen: the list of scripts, the one that is open, or its spreadsheet.

import type { Place } from "../route";
import { Batch } from "./batch";
import { Shelf } from "./shelf";
import { Workspace } from "./workspace";

export function Scripts({ thing, part }: Place) {
  if (!thing) return <Shelf />;
  return part === "rows" ? <Batch key={thing} name={thing} /> : <Workspace key={thing} name={thing} />;
}
