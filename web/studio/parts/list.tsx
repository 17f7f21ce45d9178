// A page's list, whose columns can be renamed and left out.

import { counted } from "../../words";
import type { Output } from "../server";
import { Warnings } from "./feedback";
import { bound } from "./forms";
import { Table } from "./table";

export type ShownTable = Output<"show_table">;
/** By the name that each column was found with. */
export type Choices = Record<string, { name: string; isKept: boolean }>;

const choiceFor = (column: string, choices: Choices) =>
  (Object.hasOwn(choices, column) && choices[column]) || { name: column, isKept: true };

/** Undefined if all are kept as they are. */
export function keptColumns(found: string[], choices: Choices): [string, string][] | undefined {
  const all = found.map((column) => ({ column, ...choiceFor(column, choices) }));
  if (all.every(({ column, name, isKept }) => isKept && name === column)) return undefined;
  return all.filter(({ isKept }) => isKept).map(({ column, name }) => [column, name]);
}

interface Props {
  table: ShownTable;
  /** How many rows to show. */
  most?: number;
  choices: Choices;
  onChoices(choices: Choices): void;
  onList(list: string): void;
}

export function ListPreview({ table, most, choices, onChoices, onList }: Props) {
  const { columns, lists, count, total, pages, goes_on, complete } = table;
  const heading = (column: string) => {
    const own = choiceFor(column, choices);
    const set = (change: Partial<typeof own>) => onChoices({ ...choices, [column]: { ...own, ...change } });
    return (
      <span class="row column">
        <span class="unseen">{column}</span>
        <input
          type="checkbox"
          aria-label={`Keep ${column}`}
          checked={own.isKept}
          onChange={() => set({ isKept: !own.isKept })}
        />
        <input
          class="grow"
          aria-label={`Name for ${column}`}
          placeholder={column}
          disabled={!own.isKept}
          {...bound(own.name, (name) => set({ name }))}
        />
      </span>
    );
  };
  const rows = table.rows
    .slice(0, most)
    .map((row) =>
      Object.fromEntries(Object.entries(row).filter(([column]) => choiceFor(column, choices).isKept)),
    );
  return (
    <>
      <div class="row wrap">
        <span class={`badge ${complete ? "good" : "warning"}`}>
          {complete ? "Complete" : goes_on ? "It has more pages" : "Some is missing"}
        </span>
        <span class="note grow" role="status">
          {counted(count, "row")}
          {total && total !== count ? ` of ${total.toLocaleString()}` : ""}, from {counted(pages, "page")}.
          {count > rows.length && ` The first ${rows.length} are shown.`}
        </span>
        {lists.length > 0 && (
          <select class="cut" aria-label="Another list" {...bound("", onList)}>
            <option value="">Another list on this page...</option>
            {lists.map(({ ref, rows, first }) => (
              <option key={ref} value={ref}>
                {counted(rows, "row")}: {first.slice(0, 40)}
              </option>
            ))}
          </select>
        )}
      </div>
      <Warnings of={table.warnings} />
      <Table label="The rows" rows={rows} columns={columns.map((column) => [column, heading(column)])} />
    </>
  );
}
