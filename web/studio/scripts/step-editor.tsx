// Changing one step. What is typed here is kept until it is saved or discarded.

import { useState } from "preact/hooks";
import { spoken } from "../../words";
import { Problem } from "../parts/feedback";
import { FormDialog, submitted, TextField } from "../parts/forms";
import { IconButton } from "../parts/icon";
import { attempt, toast } from "../parts/toasts";
import { state } from "../server";
import { useKept } from "../store";
import { useTask } from "../task";
import { change, edit, keyOf, placeOf, type Row, type Script, type Span } from "./actions";
import { fieldsOf, type Keys, leafAt, leavesOf, locatorsOf, setLeaf, type Written, wording } from "./written";

export interface StepActions {
  onSelect(path: string | null): void;
  onRun(span: Span): void;
  onPick(path: string): void;
  /** For the step at `path`, or else a new one. */
  onCollect(path?: string): void;
}

/** By step, and in each by field. */
type Drafts = Record<string, Record<string, string>>;

const LABELS: Record<string, string> = {
  value: "Value",
  within: "In the row that says",
  store_as: "Keep as",
  timeout: "Wait up to (ms)",
  description: "Note",
  path: "File",
  pages: "Pages, at most",
  navigate: "Address",
  press: "Key",
  pause: "What to tell me",
  text_contains: "The page says",
  text: "The page says",
  url_contains: "The address has",
};
/** Their name is only a label. Any other step with an element does what its name says. */
const READERS = ["extract", "for_each", "scroll", "press"];

/** A change draws the editor anew, and would drop the focus with it. */
const focusOn = (selector: string) => document.querySelector<HTMLElement>(selector)?.focus();

/** A draft goes by what its step says and not by its place, so that it stays with a step that is moved. */
export const draftKey = ({ step }: Row) =>
  JSON.stringify({ ...fieldsOf(step), locators: undefined, locator: undefined });
export const useDrafts = (script: Script) => useKept<Drafts>(keyOf(script.name, "steps"), {});

export function StepEditor({
  row,
  next,
  script,
  onSelect,
  onRun,
  onPick,
  onCollect,
}: StepActions & { row: Row; next?: Row; script: Script }) {
  const [isNaming, setNaming] = useState(false);
  const [step, { path, verb }, saving] = [fieldsOf(row.step), row, useTask<void>()];
  const [[list, index], locators] = [placeOf(path), locatorsOf(step)];
  const [{ [draftKey(row)]: draft = {}, ...others }, setDrafts] = useDrafts(script);
  const isNamed = row.has_target && !READERS.includes(verb) && (verb !== "type" || "value" in step);
  const isRenamed = isNamed && verb in draft;
  const fields = editable(row);
  const saved = (keys: Keys) => String(leafAt(step, keys) ?? "");
  const type = (keys: Keys, value: string) => {
    const { [keys.join(".")]: _, ...rest } = draft;
    const now = value === saved(keys) ? rest : { ...rest, [keys.join(".")]: value };
    setDrafts(Object.keys(now).length > 0 ? { ...others, [draftKey(row)]: now } : others);
  };
  const replace = (step_data: Written) => {
    focusOn(".step[aria-expanded=true]");
    return change({ do: "steps", edit: { operation: "edit", path, step_data } });
  };
  const save = () =>
    saving.start(async () => {
      const changed = structuredClone(
        isRenamed ? { ...step, locators: undefined, locator: undefined } : step,
      );
      for (const keys of fields) {
        const value = draft[keys.join(".")];
        const isOptional = keys.length === 1 && keys[0] !== verb && keys[0] !== "value";
        if (value === "" && keys[0] === "columns") setLeaf(changed, keys, undefined);
        else if (value !== undefined)
          setLeaf(
            changed,
            keys,
            isOptional
              ? /^\d+$/.test(value) && keys[0] !== "within"
                ? Number(value)
                : value || undefined
              : value,
          );
      }
      await replace(changed);
      setDrafts(others);
    });
  const move = async (to: number) => {
    if (!(await edit({ do: "move", path, to }))) return;
    onSelect(list + to);
    requestAnimationFrame(() => focusOn(".step[aria-expanded=true]"));
  };
  const remove = async () => {
    const version = await change({ do: "steps", edit: { operation: "remove", path } });
    onSelect(null);
    focusOn(".work button");
    const undo = async () => {
      if (state.value?.script?.version === version) await change({ do: "undo" }, version);
      else
        toast(
          "The script has changed since, or is not open. Undo, at its top, goes back one change at a time.",
        );
    };
    toast(`Step ${row.label} was removed.`, { undo });
  };
  const entry = step.value ?? (verb === "upload" ? step.path : undefined);
  const hasDraft = Object.keys(draft).length > 0;

  return (
    <>
      <form class="stack editor" onSubmit={submitted(save)}>
        {fields.map((keys) => (
          // biome-ignore lint/a11y/noLabelWithoutControl: `TextField` is one.
          <label key={keys.join(".")}>
            {labelOf(keys, row, isNamed)}
            <TextField
              name={keys.join(".")}
              value={draft[keys.join(".")] ?? saved(keys)}
              onValue={(value) => type(keys, value)}
            />
          </label>
        ))}
        {isRenamed && locators.length > 0 && (
          <p class="notice warning">
            The step will look for an element of this name, in place of the one that it had. For a remark of
            your own, use Note.
          </p>
        )}
        {!isRenamed &&
          locators.map((locator) => (
            <div key={wording(locator)} class="row">
              <code class="cut grow">{wording(locator)}</code>
              <IconButton
                icon="close"
                label={`Remove ${wording(locator)}`}
                disabled={locators.length === 1}
                onClick={() =>
                  attempt(
                    replace({
                      ...step,
                      locator: undefined,
                      locators: locators.filter((other) => other !== locator),
                    }),
                  )
                }
              />
            </div>
          ))}
        <Problem error={hasDraft ? saving.error : null} />
        <div class="row">
          <button type="submit" class={hasDraft ? "primary" : ""}>
            Save
          </button>
          {hasDraft && (
            <button type="button" class="quiet" onClick={() => setDrafts(others)}>
              Discard
            </button>
          )}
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
        <div class="row wrap links">
          <button type="button" class="quiet" onClick={() => onRun({ to: next?.path })}>
            Run up to here
          </button>
          <button type="button" class="quiet" onClick={() => onRun({ from: path })}>
            Run from here
          </button>
          {step.method === "records" && (
            <button type="button" class="quiet" onClick={() => onCollect(path)}>
              Choose the list and its columns
            </button>
          )}
          {row.has_target && step.method !== "records" && (
            <button type="button" class="quiet" onClick={() => onPick(path)}>
              Use another element
            </button>
          )}
          {entry !== undefined && !String(entry).includes("{{") && (
            <button type="button" class="quiet" onClick={() => setNaming(true)}>
              Make the value an input
            </button>
          )}
        </div>
      </form>
      {isNaming && (
        <FormDialog
          title="Make the value an input"
          action="Make the input"
          onSubmit={(field) =>
            change({ do: "make_input", path, name: field("name"), secret: field("secret") !== "" })
          }
          onClose={() => setNaming(false)}
        >
          <p class="note">Each run of {script.title} will ask for it.</p>
          <label>
            Name <input name="name" defaultValue={String(step[verb])} required />
          </label>
          {verb === "fill" && (
            <label class="row">
              <input type="checkbox" name="secret" /> It is a secret, such as a password
            </label>
          )}
        </FormDialog>
      )}
    </>
  );
}

function editable({ step: written, verb, has_target }: Row): Keys[] {
  const step = fieldsOf(written);
  const own = ["try", "switch"].includes(verb) ? [] : leavesOf(step[verb], [verb]);
  const present = ["value", "path", "prompt"].filter((key) => key in step);
  const isList = step.method === "records";
  const columns = isList && !Array.isArray(step.columns) ? leavesOf(fieldsOf(step.columns), ["columns"]) : [];
  const possible = [
    isList && "pages",
    has_target && "within",
    verb === "extract" && "store_as",
    "timeout",
    "description",
  ];
  return [
    ...own.filter((keys) => keys.at(-1) !== "selector"),
    ...present.flatMap((key) => leavesOf(step[key], [key])),
    ...columns,
    ...possible.flatMap((key) => (key && typeof step[key] !== "object" ? [[key]] : [])),
  ];
}

function labelOf(keys: Keys, { verb, has_target }: Row, isNamed: boolean): string {
  if (keys[0] === "columns") return `Column “${keys[1]}” is called`;
  const key = keys.findLast((one) => !/^\d+$/.test(one)) ?? verb;
  if (key !== verb) return LABELS[key] ?? spoken(key);
  if (verb === "wait" && !has_target) return "Milliseconds";
  return LABELS[key] ?? (isNamed ? "What it is called on the page" : "Name");
}
