// Makes a step of a list in the live view.

import { useEffect, useRef, useState } from "preact/hooks";
import type { State } from "../../operations";
import { Problem, Spinner } from "../parts/feedback";
import { type FieldOf, submitted } from "../parts/forms";
import { Icon, IconButton } from "../parts/icon";
import { type Choices, keptColumns, ListPreview } from "../parts/list";
import { toast } from "../parts/toasts";
import { call, command } from "../server";
import { useLoad, useTask } from "../task";
import { change, type Row } from "./actions";
import { startPicking } from "./live";
import { fieldsOf } from "./written";

/** `row` is the step that it replaces. */
export function ListCard({ state, row, onClose }: { state: State; row?: Row; onClose(): void }) {
  const [step, card] = [fieldsOf(row?.step), useRef<HTMLFormElement>(null)];
  const [spot, url] = [String(state.picked?.area ?? ""), state.view.tabs[state.view.shown]?.url];
  // A list that was chosen by its name holds until another is pointed at.
  const [named, setNamed] = useState({ spot: "", list: step.list as string | undefined });
  const list = named.spot === spot ? named.list : undefined;
  const { value, error, busy, reload } = useLoad(
    (following) => call("live_list", { list }, following),
    [list, spot, url],
  );
  const [changed, setChanged] = useState<Record<string, Choices>>({});
  const [adding, table] = [useTask<void>(), value?.table];
  const choices = changed[table?.ref ?? ""] ?? choicesOf(step.columns, table?.columns ?? []);
  useEffect(() => card.current?.focus(), []);
  const close = () => {
    command({ do: "unpick" });
    onClose();
  };
  const add = (field: FieldOf) =>
    adding.start(async () => {
      await change({
        do: "collect",
        step: {
          path: row?.path,
          title: field("title"),
          list: (!value?.is_main && table?.ref) || undefined,
          pages: Number(field("pages")) || undefined,
          columns: keptColumns(table?.columns ?? [], choices),
        },
      });
      toast(row ? `Step ${row.label} was changed.` : "The step was added.");
      close();
    });
  return (
    <form
      ref={card}
      class="card stack"
      aria-label="The list"
      tabIndex={-1}
      onSubmit={submitted((field) => adding.busy || add(field))}
    >
      <div class="row wrap">
        <h2 class="grow">{row ? `The list of step ${row.label}` : "Collect a list"}</h2>
        <button type="button" onClick={() => startPicking("list")}>
          <Icon name="pick" /> Point at a list
        </button>
        <IconButton icon="again" label="Look again" onClick={reload} />
        <IconButton icon="close" label="Close the list" onClick={close} />
      </div>
      <Problem error={error} />
      {busy && <Spinner>Looking for the list...</Spinner>}
      {table && !busy && (
        <>
          <ListPreview
            table={table}
            most={3}
            choices={choices}
            onChoices={(own) => setChanged({ ...changed, [table.ref ?? ""]: own })}
            onList={(list) => setNamed({ spot, list })}
          />
          <div class="pairs match">
            <label>
              What the list is called{" "}
              <input name="title" defaultValue={String(step.extract ?? "List")} required />
            </label>
            <label>
              Pages, at most
              <input
                name="pages"
                type="number"
                min="1"
                placeholder="All"
                defaultValue={String(step.pages ?? "")}
              />
            </label>
          </div>
          <Problem error={adding.error} />
          <button type="submit" class="primary">
            {row ? "Change the step" : "Add the step"}
          </button>
        </>
      )}
    </form>
  );
}

/** From a step's `columns`, unless they are those of another list. */
function choicesOf(written: unknown, found: string[]): Choices {
  const names = Array.isArray(written)
    ? Object.fromEntries(written.map((name) => [name, name]))
    : fieldsOf(written);
  if (!found.some((column) => Object.hasOwn(names, column))) return {};
  return Object.fromEntries(
    found.map((column) => [
      column,
      { name: String(names[column] ?? column), isKept: Object.hasOwn(names, column) },
    ]),
  );
}
