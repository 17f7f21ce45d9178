// Asks for the inputs of a run, or of a schedule.

import { useState } from "preact/hooks";
import { jobName } from "../../jobs";
import { bound, type FieldOf, FormDialog, Tick } from "../parts/forms";
import { call } from "../server";
import { kept } from "../store";
import { showAdded } from "../watches/jobs";
import { TimingFields, timingOf } from "../watches/timing";
import { keyOf, type Script, type Span } from "./actions";
import { useBlankValues, useValues, ValueField } from "./values";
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

/** With `mustStore`, every password is to be stored. With `hasRows`, a column may give any input. */
function useInputs(script: Script, mustStore: boolean, hasRows = false) {
  const [usual, blank] = [useValues(script.name), useBlankValues()];
  const values = hasRows ? blank : usual;
  const fields = script.inputs
    .filter(({ is_used }) => is_used)
    .map((field) => (hasRows ? { ...field, required: false, may_be_empty: true } : field));
  const [site, setSite] = useState(mustStore ? firstSiteOf(script) : null);
  const secrets = fields.filter((field) => field.control === "secret" && values.of(field) !== "");
  const entered = () => {
    const given = Object.entries(values.given(fields));
    const isToStore = (name: string) => site !== null && secrets.some((field) => field.name === name);
    return {
      inputs: Object.fromEntries(given.filter(([name]) => !isToStore(name))),
      passwords: Object.fromEntries(given.filter(([name]) => isToStore(name))),
      site: site ?? "",
    };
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
  return { controls, entered };
}

export function RunForm({ script, span, onClose }: { script: Script; span: Span; onClose(): void }) {
  const { controls, entered } = useInputs(script, false);
  const run = async () => {
    const { inputs, passwords, site } = entered();
    for (const [input, value] of Object.entries(passwords))
      await call("store_password", { input, site, value });
    const in_my_browser = !span.from && inMyBrowser(script.name).value;
    await call("control", { do: "run", inputs, in_my_browser, ...span });
  };
  return (
    <FormDialog title="Run with these inputs" action="Start the run" onSubmit={run} onClose={onClose}>
      {controls}
    </FormDialog>
  );
}

/** The names of its own fields have a hyphen, which no input's has. */
export function ScheduleForm({ script, onClose }: { script: Script; onClose(): void }) {
  const [hasRows, setHasRows] = useState(false);
  const { controls, entered } = useInputs(script, true, hasRows);
  const add = async (field: FieldOf) => {
    const name = field("job-name");
    const timer = await call("add_schedule", {
      name,
      script: script.name,
      timing: timingOf(field),
      ...entered(),
      rows: field("job-rows").trim() || undefined,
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
      {script.inputs.length > 0 && (
        <Tick checked={hasRows} onChange={setHasRows}>
          Run it for each row of a spreadsheet
        </Tick>
      )}
      {hasRows && (
        <>
          <label>
            The spreadsheet <input name="job-rows" placeholder="Such as ~/Documents/orders.xlsx" required />
          </label>
          <p class="note">
            Each time, it runs all the rows that the file then has. Name a column as its input is named below.
            What you enter there is for the rows that have no value.
          </p>
        </>
      )}
      {controls}
      {!hasRows && script.steps.some(({ step }) => fieldsOf(step).method === "records") && (
        <label>
          Write its list to this file each time{" "}
          <input name="job-file" placeholder="Such as ~/Documents/list.xlsx" />
        </label>
      )}
    </FormDialog>
  );
}
