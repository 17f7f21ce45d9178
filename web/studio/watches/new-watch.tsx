// Asks what to watch, and how often.

import { useState } from "preact/hooks";
import { jobName } from "../../jobs";
import { bound, type FieldOf, FormDialog } from "../parts/forms";
import { WhereField, whereOf } from "../parts/where";
import { call } from "../server";
import { showAdded } from "./jobs";
import { TimingFields, timingOf } from "./timing";

interface Props {
  url?: string | null;
  title?: string | null;
  /** The list that is on show, if one is. */
  list?: string;
  onClose(): void;
}

export function NewWatch({ url, title, list, onClose }: Props) {
  const [part, setPart] = useState(list ? "list" : "text");
  const add = async (field: FieldOf) => {
    const [name, given] = [field("name"), (key: string) => field(key).trim() || undefined];
    const timer = await call("add_watch", {
      name,
      url: field("url"),
      timing: timingOf(field),
      selector: given("selector"),
      start: given("start"),
      end: given("end"),
      records: part === "list",
      list: part === "list" && field("url") === url ? list : undefined,
      pages: Number(field("pages")) || undefined,
      below: given("below"),
      ...whereOf(field),
    });
    showAdded({ kind: "watch", name }, timer);
  };
  return (
    <FormDialog title="Watch a page" action="Start watching" onSubmit={add} onClose={onClose}>
      <label>
        Name <input name="name" defaultValue={jobName(title ?? "")} required />
      </label>
      <label>
        The page <input name="url" defaultValue={url ?? ""} placeholder="Its address" required />
      </label>
      <label>
        What to watch
        <select {...bound(part, setPart)}>
          <option value="text">All its text</option>
          <option value="part">A part of its text</option>
          <option value="list">Its list, row by row</option>
          <option value="price">Its product's price</option>
          <option value="element">An element, by its CSS selector</option>
        </select>
      </label>
      {part === "part" && (
        <div class="pairs match">
          <label>
            From the words <input name="start" required />
          </label>
          <label>
            Up to the words <input name="end" placeholder="The end" />
          </label>
        </div>
      )}
      {part === "element" && (
        <label>
          The selector <input name="selector" placeholder="Such as #news or .price" required />
        </label>
      )}
      {part === "list" && (
        <label>
          Pages, at most <input name="pages" type="number" min="1" placeholder="All" />
        </label>
      )}
      {part === "price" && (
        <label>
          Tell me when it is below <input name="below" inputMode="decimal" placeholder="50" required />
        </label>
      )}
      <TimingFields initial={{ every: "1h" }} />
      <WhereField />
    </FormDialog>
  );
}
