// Asks for the inputs of a run, or of a schedule.

import { useState } from "preact/hooks";
import { jobName } from "../../jobs";
import { bound, type FieldOf, FormDialog, Tick } from "../parts/forms";
import { call } from "../server";
import { kept } from "../store";
import { showAdded } from "../watches/jobs";
import { TimingFields, timingOf } from "../watches/timing";
import { keyOf, type Script, type Span } from "./actions";
import { useValues, ValueField } from "./values";
import { fieldsOf } from "./written";

/** Whether a script runs in the person's own browser. */
export const inMyBrowser = (script: string) => kept(keyOf(script, "in-my-browser"), false);

export function originOf(address: string): string {
  return /^https?:/i.test(address) && URL.canParse(address) ? new URL(address).origin : "";
}

/** An imported script may begin on a blank page. */
function firstSiteOf({ start_url, steps }: Script): string {
  const addresses = [start_url, ...steps.map(({ step }) => String(fieldsOf(step).navigate))];
  return addresses.map(originOf).find(Boolean) ?? "";
}

/** The controls, and what stores the passwords and gives the rest. With `mustStore`, no password is among that. */
function useInputs(script: Script, mustStore: boolean) {
  const [values, fields] = [useValues(script.name), script.inputs.filter(({ is_used }) => is_used)];
  const [site, setSite] = useState(mustStore ? firstSiteOf(script) : null);
  const secrets = fields.filter((field) => field.control === "secret" && values.of(field) !== "");
  const settle = async () => {
    const inputs = values.given(fields);
    for (const field of site === null ? [] : secrets) {
      await call("store_password", { input: field.name, site: site ?? "", value: values.of(field) });
      delete inputs[field.name];
    }
    return inputs;
  };
  const controls = (
    <>
      {fields.map((field) => (
        <ValueField key={field.name} field={field} values={values} />
      ))}
      {secrets.length > 0 && mustStore && (
        <p class="note">The password will be stored, since nobody is there to type it.</p>
      )}
      {secrets.length > 0 && !mustStore && (
        <Tick checked={site !== null} onChange={(on) => setSite(on ? firstSiteOf(script) : null)}>
          Store the password, so that I need not type it again
        </Tick>
      )}
      {secrets.length > 0 && site !== null && (
        <label>
          The only site that it is typed on <input required {...bound(site, setSite)} />
        </label>
      )}
    </>
  );
  return { controls, settle };
}

export function RunForm({ script, span, onClose }: { script: Script; span: Span; onClose(): void }) {
  const { controls, settle } = useInputs(script, false);
  const run = async () =>
    call("control", {
      do: "run",
      inputs: await settle(),
      in_my_browser: !span.from && inMyBrowser(script.name).value,
      ...span,
    });
  return (
    <FormDialog title="Run with these inputs" action="Start the run" onSubmit={run} onClose={onClose}>
      {controls}
    </FormDialog>
  );
}

/** The names of its own fields have a hyphen, which no input's has. */
export function ScheduleForm({ script, onClose }: { script: Script; onClose(): void }) {
  const { controls, settle } = useInputs(script, true);
  const add = async (field: FieldOf) => {
    const name = field("job-name");
    const timer = await call("add_schedule", {
      name,
      script: script.name,
      timing: timingOf(field),
      inputs: await settle(),
      in_my_browser: inMyBrowser(script.name).value,
      out: field("job-file").trim() || undefined,
    });
    showAdded({ kind: "schedule", name }, timer);
  };
  return (
    <FormDialog title="Run it on a schedule" action="Add the schedule" onSubmit={add} onClose={onClose}>
      <label>
        The schedule's name <input name="job-name" defaultValue={jobName(script.title)} required />
      </label>
      <TimingFields initial={{ cron: "0 9 * * *" }} />
      {controls}
      {script.steps.some(({ step }) => fieldsOf(step).method === "records") && (
        <label>
          Write its list to this file each time{" "}
          <input name="job-file" placeholder="Such as ~/Documents/list.xlsx" />
        </label>
      )}
    </FormDialog>
  );
}
