// Changing one step.

import { useState } from "preact/hooks";
import { isUntouched, Modal, submitted, TextField } from "../parts/forms";
import { IconButton } from "../parts/icon";
import { attempt, toast } from "../parts/toasts";
import { state } from "../server";
import {
  change,
  edit,
  fieldsOf,
  locatorsOf,
  placeOf,
  type Row,
  type Script,
  type Span,
  wording,
} from "./actions";

interface Props {
  row: Row;
  /** The step that follows it and all inside it. */
  next?: Row;
  script: Script;
  onSelect(path: string | null): void;
  onRun(span: Span): void;
}

const LABELS: Record<string, string> = {
  value: "Value",
  within: "In the row that says",
  store_as: "Keep as",
  timeout: "Wait up to (ms)",
};

/** A change draws the editor anew, and would drop the focus with it. */
const focusOn = (selector: string) => document.querySelector<HTMLElement>(selector)?.focus();

export function StepEditor({ row, next, script, onSelect, onRun }: Props) {
  const [isNaming, setNaming] = useState(false);
  const [step, { path, verb }] = [fieldsOf(row.step), row];
  const [list, index] = placeOf(path);
  const keys = [
    verb,
    ...(step.value === undefined ? [] : ["value"]),
    ...(row.has_target ? ["within"] : []),
    ...(verb === "extract" ? ["store_as"] : []),
    "timeout",
  ];
  const editable = keys.filter((key) => typeof step[key] !== "object");
  const replace = (step_data: Record<string, unknown>) => {
    focusOn(".step[aria-expanded=true]");
    return edit({ do: "steps", edit: { operation: "edit", path, step_data } });
  };
  const save = (field: (name: string) => string) => {
    const changed = editable.filter((key) => !isUntouched(field(key), String(step[key] ?? "")));
    const entered = (key: string) =>
      (key === "timeout" && Number(field(key))) ||
      field(key) ||
      (key === "value" || key === verb ? "" : undefined);
    return replace({ ...step, ...Object.fromEntries(changed.map((key) => [key, entered(key)])) });
  };
  const move = async (to: number) => (await edit({ do: "move", path, to })) && onSelect(list + to);
  const remove = async () => {
    const version = await change({ do: "steps", edit: { operation: "remove", path } });
    onSelect(null);
    focusOn(".work button");
    toast(`Step ${row.label} was removed.`, async () => {
      if (state.value?.script?.version === version) await change({ do: "undo" }, version);
      else toast("The script has changed since. Undo, at the top, goes back one change at a time.");
    });
  };
  const makeInput = async (name: string, secret: boolean) =>
    (await edit({ do: "make_input", path, name, secret })) && setNaming(false);
  const locators = locatorsOf(step);

  return (
    <>
      <form class="stack editor" onSubmit={submitted(save)}>
        {editable.map((key) => (
          <TextField
            key={key}
            label={LABELS[key] ?? (row.has_target && verb !== "press" ? "What it is called" : "What")}
            name={key}
            defaultValue={String(step[key] ?? "")}
          />
        ))}
        {locators.map((locator) => (
          <div key={wording(locator)} class="row">
            <code class="cut grow">{wording(locator)}</code>
            <IconButton
              icon="close"
              label={`Remove ${wording(locator)}`}
              disabled={locators.length === 1}
              onClick={() =>
                replace({
                  ...step,
                  locator: undefined,
                  locators: locators.filter((other) => other !== locator),
                })
              }
            />
          </div>
        ))}
        <div class="row">
          <button type="submit">Save</button>
          <span class="grow" />
          <IconButton icon="up" label="Move up" disabled={index === 0} onClick={() => move(index - 1)} />
          <IconButton
            icon="down"
            label="Move down"
            disabled={next?.path !== list + (index + 1)}
            onClick={() => move(index + 1)}
          />
          <IconButton icon="bin" label="Remove the step" onClick={() => attempt(remove())} />
        </div>
        <div class="row wrap">
          <button type="button" class="quiet" onClick={() => onRun({ to: next?.path })}>
            Run up to here
          </button>
          <button type="button" class="quiet" onClick={() => onRun({ from: path })}>
            Run from here
          </button>
          {step.value !== undefined && !String(step.value).includes("{{") && (
            <button type="button" class="quiet" onClick={() => setNaming(true)}>
              Make the value an input
            </button>
          )}
        </div>
      </form>
      {isNaming && (
        <Modal title="Make the value an input" onClose={() => setNaming(false)}>
          <form
            class="stack"
            onSubmit={submitted((field) => makeInput(field("name"), field("secret") !== ""))}
          >
            <p class="note">Each run of {script.name} will ask for it.</p>
            <label>
              Name <input name="name" defaultValue={String(step[verb])} required />
            </label>
            {verb === "fill" && (
              <label class="row">
                <input type="checkbox" name="secret" /> It is a secret, such as a password
              </label>
            )}
            <button type="submit" class="primary">
              Make the input
            </button>
          </form>
        </Modal>
      )}
    </>
  );
}
