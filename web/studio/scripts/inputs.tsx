// The Inputs pane: what a run asks for, and how it is logged in.

import { useState } from "preact/hooks";
import { asText } from "../../words";
import { bound, FormDialog, TextField, Tick } from "../parts/forms";
import { attempt, attemptChange, toast } from "../parts/toasts";
import { call } from "../server";
import { useKept, useStore } from "../store";
import { useLoad } from "../task";
import { change, edit, type Field, keyOf, type Script } from "./actions";
import { inMyBrowser, originOf } from "./run-form";
import { Control, forgetValues, labelOf } from "./values";

const KINDS: Record<Field["type"], string> = {
  string: "Text, a date or a file",
  number: "A number",
  select: "One of a list",
  boolean: "Yes or no",
  secret: "A password",
};
const CONTROLS: Record<Field["control"], string> = {
  text: "Text",
  lines: "Several lines",
  number: "Number",
  date: "Date",
  switch: "Yes or no",
  choice: "Choice",
  open_choice: "Choice",
  file: "File",
  secret: "Password",
};

export function Inputs({ script }: { script: Script }) {
  const [[asking, field], ask] = useState<["edit" | "store" | null, Field?]>([null]);
  const close = () => ask([null]);
  return (
    <>
      {script.inputs.length === 0 && (
        <p class="note">
          An input is a value that each run asks for. What you type or choose while recording becomes one, and
          so does any <code>{"{{name}}"}</code> that you write in a step.
        </p>
      )}
      {script.inputs.map((one) => (
        <div key={one.name} class="tile">
          <div class="row">
            <strong class="cut grow">{labelOf(one)}</strong>
            <span class="badge">{CONTROLS[one.control]}</span>
          </div>
          <span class="cut note">{one.is_used ? standingOf(one) : "No step uses it."}</span>
          <div class="row wrap links">
            <button
              type="button"
              class="quiet"
              aria-label={`Edit ${labelOf(one)}`}
              onClick={() => ask(["edit", one])}
            >
              Edit
            </button>
            {one.control === "secret" && (
              <button type="button" class="quiet" onClick={() => ask(["store", one])}>
                Store the password
              </button>
            )}
            {!one.is_used && (
              <button
                type="button"
                class="quiet"
                aria-label={`Remove ${labelOf(one)}`}
                onClick={() => edit({ do: "input", name: one.name })}
              >
                Remove
              </button>
            )}
          </div>
        </div>
      ))}
      <Login script={script} />
      {asking === "edit" && field && <InputEditor script={script.name} field={field} onClose={close} />}
      {asking === "store" && field && (
        <FormDialog
          title={`Store ${labelOf(field)}`}
          action="Store it"
          onSubmit={(entered) =>
            call("store_password", { input: field.name, site: entered("site"), value: entered("value") })
          }
          onClose={close}
        >
          <label>
            Password <input name="value" type="password" autocomplete="off" required />
          </label>
          <label>
            The only site that it is typed on{" "}
            <input name="site" defaultValue={originOf(script.start_url)} required />
          </label>
        </FormDialog>
      )}
    </>
  );
}

function standingOf({ control, stored_for, default: usual, name }: Field): string {
  if (control === "secret")
    return stored_for.length > 0 ? `Stored for ${stored_for.join(", ")}` : "Asked for on each run";
  return [`{{${name}}}`, asText(usual) && `usually ${asText(usual)}`].filter(Boolean).join(" · ");
}

function InputEditor({ script, field, onClose }: { script: string; field: Field; onClose(): void }) {
  const { name, type, description = "", may_be_empty } = field;
  const saved = {
    name,
    type,
    description,
    may_be_empty,
    value: asText(field.default),
    options: (field.options ?? []).join("\n"),
  };
  const [draft, setDraft] = useKept<Partial<typeof saved>>(keyOf(script, `input/${name}`), {});
  const now = { ...saved, ...draft };
  const set =
    <Key extends keyof typeof saved>(key: Key) =>
    (value: (typeof saved)[Key]) =>
      setDraft({ ...draft, [key]: value });
  const options = now.options
    .split("\n")
    .map((option) => option.trim())
    .filter(Boolean);
  const control =
    now.type === type
      ? field.control
      : (
          { string: "text", number: "number", select: "choice", boolean: "switch", secret: "secret" } as const
        )[now.type];
  const becomesSecret = now.type === "secret" && type !== "secret";
  const save = async () => {
    await change({ do: "input", name, to: { ...now, options } });
    setDraft({});
    if (becomesSecret) forgetValues(script);
  };
  return (
    <FormDialog title={`Edit ${labelOf(field)}`} action="Save" onSubmit={save} onClose={onClose}>
      <label>
        What the form calls it <input {...bound(now.description, set("description"))} />
      </label>
      <label>
        Its name in the steps <input required {...bound(now.name, set("name"))} />
      </label>
      <label>
        Kind
        <select
          {...bound(now.type, (type) => setDraft({ ...draft, type: type as Field["type"], value: "" }))}
        >
          {Object.entries(KINDS).map(([kind, title]) => (
            <option key={kind} value={kind}>
              {title}
            </option>
          ))}
        </select>
      </label>
      {becomesSecret && (
        <p class="note">
          The values that it has had are erased from past runs, schedules and the rows screen, and Undo does
          not bring them back. Results in your downloads stay as they are. A schedule will need the password
          stored.
        </p>
      )}
      {now.type === "select" && (
        // biome-ignore lint/a11y/noLabelWithoutControl: `TextField` is one.
        <label>
          Options, one on each line{" "}
          <TextField rows={3} required value={now.options} onValue={set("options")} />
        </label>
      )}
      {now.type !== "secret" && (
        <Control
          field={{ ...field, control, options, required: false, may_be_empty: true }}
          label="Usual value"
          value={now.value}
          onValue={set("value")}
        />
      )}
      <Tick checked={now.may_be_empty} onChange={set("may_be_empty")}>
        It may be left empty
      </Tick>
    </FormDialog>
  );
}

export async function keepLogin(): Promise<void> {
  toast(`Runs now begin with this login, which is kept as the profile ${await call("keep_login", {})}.`);
}

function Login({ script }: { script: Script }) {
  const profiles =
    useLoad((following) => call("logins", {}, following), [script.profile]).value?.profiles ?? [];
  const mine = inMyBrowser(script.name);
  const chosen = useStore(mine) ? "mine" : script.profile ? `profile ${script.profile}` : "";
  const choose = async (value: string) => {
    mine.set(value === "mine");
    const name = value.slice("profile ".length) || undefined;
    if (value !== "mine" && name !== (script.profile ?? undefined) && (await edit({ do: "profile", name })))
      await attempt(call("control", { do: "start_over" }));
  };
  return (
    <div class="stack">
      <hr />
      <label>
        Login that a run begins with
        <select {...bound(chosen, choose)}>
          <option value="">None</option>
          <option value="mine">That of my own browser</option>
          {[...new Set([...profiles, script.profile ?? []].flat())].map((name) => (
            <option key={name} value={`profile ${name}`}>
              The profile {name}
            </option>
          ))}
        </select>
      </label>
      <p class="note">
        {chosen === "mine"
          ? "It runs in a background tab of your browser, and not in the page shown here."
          : "To stay logged in, log in on the page shown here, and keep that login."}
      </p>
      {chosen !== "mine" && (
        <button type="button" onClick={() => attemptChange(keepLogin())}>
          Keep this login
        </button>
      )}
    </div>
  );
}
