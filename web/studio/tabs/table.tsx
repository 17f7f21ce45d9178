// The card for a page's list.

import { useState } from "preact/hooks";
import { TableLinks } from "../parts/downloads";
import { type Choices, keptColumns, ListPreview, type ShownTable } from "../parts/list";
import { Address } from "../parts/markdown";
import { useKept } from "../store";
import { NewWatch } from "../watches/new-watch";

interface Props {
  table: ShownTable;
  /** Without `pages`, all of them. */
  onRead(list?: string, pages?: number): void;
}

export function TableCard({ table, onRead }: Props) {
  const { id, url, ref, columns } = table;
  const host = url ? new URL(url).host : "";
  const [choices, setChoices] = useKept<Choices>(`columns/${host}/${ref}`, {});
  const [isWatching, setWatching] = useState(false);
  return (
    <article class="card">
      <div class="row wrap heading">
        <div class="grow">
          <h2 class="title">The list</h2>
          <Address url={url} />
        </div>
        {!table.complete && (
          <button type="button" class="primary" onClick={() => onRead(ref ?? undefined)}>
            Get all pages
          </button>
        )}
        <span class="row">
          {!table.complete && <span class="note">Only these rows:</span>}
          <TableLinks
            name="the list"
            wanted={(format) => ({ of: "table", id, columns: keptColumns(columns, choices), format })}
          />
        </span>
        {url && ref && (
          <button type="button" onClick={() => setWatching(true)}>
            Watch it
          </button>
        )}
      </div>
      <ListPreview
        table={table}
        choices={choices}
        onChoices={setChoices}
        onList={(list) => onRead(list, 1)}
      />
      {isWatching && (
        <NewWatch
          url={url}
          title={`List on ${host}`}
          list={ref ?? undefined}
          onClose={() => setWatching(false)}
        />
      )}
    </article>
  );
}
