// Asks for a run's inputs.

import { useState } from "preact/hooks";
import { bound, FormDialog, Tick } from "../parts/forms";
import { call } from "../server";
import { kept } from "../store";
import { keyOf, type Script, type Span } from "./actions";
import { useValues, ValueField } from "./values";

/** Whether a script runs in the person's own browser. */
export const inMyBrowser = (script: string) => kept(keyOf(script, "in-my-browser"), false);

export function originOf(address: string): string {
  return URL.canParse(address) ? new URL(address).origin : "";
}

export function RunForm({ script, span, onClose }: { script: Script; span: Span; onClose(): void }) {
  const [values, fields] = [useValues(script.name), script.inputs.filter(({ is_used }) => is_used)];
  const [site, setSite] = useState<string | null>(null);
  const secrets = fields.filter((field) => field.control === "secret" && values.of(field) !== "");
  const run = async () => {
    const inputs = values.given(fields);
    for (const field of site === null ? [] : secrets) {
      await call("store_password", { input: field.name, site: site ?? "", value: values.of(field) });
      delete inputs[field.name];
    }
    await call("control", {
      do: "run",
      inputs,
      in_my_browser: !span.from && inMyBrowser(script.name).value,
      ...span,
    });
  };
  return (
    <FormDialog title="Run with these inputs" action="Start the run" onSubmit={run} onClose={onClose}>
      {fields.map((field) => (
        <ValueField key={field.name} field={field} values={values} />
      ))}
      {secrets.length > 0 && (
        <Tick checked={site !== null} onChange={(on) => setSite(on ? originOf(script.start_url) : null)}>
          Store the password, so that I need not type it again
        </Tick>
      )}
      {secrets.length > 0 && site !== null && (
        <label>
          The only site that it is typed on <input required {...bound(site, setSite)} />
        </label>
      )}
    </FormDialog>
  );
}
