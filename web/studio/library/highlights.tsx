// The parts of a page that were saved as selections, with their notes.

import { useState } from "preact/hooks";
import { when } from "../../words";
import { FormDialog } from "../parts/forms";
import { Markdown } from "../parts/markdown";
import { call, type Output } from "../server";
import { noteChange } from "../task";

type Highlight = NonNullable<Output<"get_gem">["highlights"]>[number];

export function Highlights({ id, all = [] }: { id: string; all?: Highlight[] }) {
  const [[asking, chosen], ask] = useState<["note" | "remove" | null, Highlight?]>([null]);
  const change = (note?: string) =>
    call("change_highlight", { id, highlight: chosen?.id ?? "", note }).then(noteChange);
  if (all.length === 0) return null;
  return (
    <section class="stack" aria-label="Highlights">
      <h3>Highlights</h3>
      {all.map((one) => (
        <div key={one.id} class="highlight">
          <Markdown text={one.text} />
          {one.note && (
            <p class="value">
              <span class="eyebrow">Note</span> {one.note}
            </p>
          )}
          <div class="row wrap">
            <span class="note grow">{when(one.created_at)}</span>
            <button type="button" class="quiet" onClick={() => ask(["note", one])}>
              {one.note ? "Change the note" : "Add a note"}
            </button>
            <button type="button" class="quiet" onClick={() => ask(["remove", one])}>
              Remove
            </button>
          </div>
        </div>
      ))}
      {asking === "note" && (
        <FormDialog
          title="A note on this highlight"
          action="Save the note"
          onSubmit={(field) => change(field("note"))}
          onClose={() => ask([null])}
        >
          <textarea name="note" aria-label="Note" rows={4} defaultValue={chosen?.note ?? ""} />
        </FormDialog>
      )}
      {asking === "remove" && (
        <FormDialog
          title="Remove this highlight?"
          action="Remove it"
          onSubmit={() => change()}
          onClose={() => ask([null])}
        >
          <p>Its note goes with it, and this cannot be undone.</p>
        </FormDialog>
      )}
    </section>
  );
}
