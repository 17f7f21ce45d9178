// A setting's control, which stores its value when it is left.

import {
  aboutOf,
  choicesFor,
  type Group,
  labelOf,
  overrideOf,
  type Setting,
  settingsIn,
} from "../../settings";
import { Hint, Problem } from "../parts/feedback";
import { call } from "../server";
import { noteChange, useTask } from "../task";

export function Fields({ title, group, all }: { title: string; group: Group; all: Setting[] }) {
  return (
    <section class="card" aria-label={title}>
      <h2>{title}</h2>
      {settingsIn(group, all).map((one) => (
        <Field key={one.name} setting={one} />
      ))}
    </section>
  );
}

export function Field({ setting }: { setting: Setting }) {
  const { name, kind, value } = setting;
  const [saving, override] = [useTask<boolean>(), overrideOf(setting)];
  const save = (value: string) =>
    saving.start(() =>
      call("settings", { name, value })
        .then(() => true)
        .finally(noteChange),
    );
  const entered = ({ currentTarget: field }: { currentTarget: HTMLInputElement }) => {
    void save(kind === "switch" ? String(field.checked) : field.value);
    if (kind === "key") field.value = "";
  };
  const choices = choicesFor(setting);
  const control = { id: name, onChange: entered, "aria-describedby": `${name}-about` };
  return (
    <div class="setting">
      <div>
        <label for={name}>
          <strong>{labelOf(setting)}</strong>
        </label>
        <p id={`${name}-about`} class="note">
          <Hint text={aboutOf(setting)} />
        </p>
      </div>
      <div class="row">
        {kind === "switch" && <input type="checkbox" checked={value === "true"} {...control} />}
        {kind === "key" && (
          <input
            class="grow"
            type="password"
            autocomplete="off"
            placeholder={value ? "Stored, and never shown" : "Not set"}
            {...control}
          />
        )}
        {kind === "key" && value && !override && (
          <button
            type="button"
            class="quiet"
            aria-label={`Remove the ${labelOf(setting)}`}
            onClick={() => save("")}
          >
            Remove
          </button>
        )}
        {choices && (
          <select class="grow" {...control} onChange={({ currentTarget }) => save(currentTarget.value)}>
            {choices.map(([own, title]) => (
              <option key={own} value={own} selected={own === (value ?? "")}>
                {title}
              </option>
            ))}
          </select>
        )}
        {(kind === "text" || kind === "number") && !choices && (
          <input class="grow" defaultValue={value ?? ""} placeholder="Default" {...control} />
        )}
        <span class="note saved" role="status">
          {saving.value && !saving.busy && !override && "Saved"}
        </span>
      </div>
      {override && <p class="notice warning">{override}</p>}
      <Problem
        error={
          saving.error && { ...saving.error, message: saving.error.message.replace(name, "this setting") }
        }
      />
    </div>
  );
}
