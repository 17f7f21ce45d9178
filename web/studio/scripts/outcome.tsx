// How a run ended, with what it was given and what it kept.

import { asText, counted, spoken } from "../../words";
import { DownloadLink, TableLinks } from "../parts/downloads";
import { Warnings } from "../parts/feedback";
import { Icon } from "../parts/icon";
import { Cell, type Cells, Table } from "../parts/table";
import { copy } from "../parts/toasts";
import type { Run } from "./actions";
import { Failure, type Mending } from "./failure";

const fileName = (path: string) => path.split(/[/\\]/).at(-1);

/** `mending` is given while the fixes still fit the script. */
export function Outcome({ run, mending }: { run: Run; mending?: Mending }) {
  const { standing, inputs, result } = run;
  const { failure, outputs, steps, ms, warnings, run_id, url, messages, files } = result;
  const healed = steps.filter(({ healed }) => healed).length;
  const done = counted(steps.filter(({ status }) => status === "passed").length, "step");
  const headline = {
    passed: "Passed",
    partial: `Ran ${done}, and not the whole script`,
    stopped: `Stopped after ${done}`,
    failed: `Failed at ${failure?.step_index == null ? "the start" : `step ${failure.step_index + 1}`}`,
  }[standing];
  const unsaid = messages.filter((message) => !failure?.message.includes(message));
  return (
    <section class="card outcome" aria-label={mending ? "Result" : "The run"}>
      <h2 class={`row wrap standing ${standing}`} aria-live="polite">
        <Icon
          name={({ passed: "check", partial: "play", stopped: "stop", failed: "alert" } as const)[standing]}
        />
        {headline}
        <span class="note">
          {[`${(ms / 1000).toFixed(1)} s`, healed > 0 && `${counted(healed, "step")} healed`]
            .filter(Boolean)
            .join(" · ")}
        </span>
      </h2>
      <Warnings of={warnings} />
      {failure && standing === "failed" && <Failure failure={failure} run={run_id} mending={mending} />}
      {Object.entries(outputs).map(([name, value]) =>
        files.includes(value as string) ? null : <Output key={name} run={run} name={name} value={value} />,
      )}
      {files.length > 0 && (
        <div class="row wrap output">
          <span class="eyebrow">Files</span>
          {files.map((path, index) => (
            <DownloadLink key={path} wanted={{ of: "run_file", run_id, index }}>
              {fileName(path)}
            </DownloadLink>
          ))}
        </div>
      )}
      <div class="facts note">
        {Object.keys(inputs).length > 0 && <p>Given: {inputsOf(inputs)}</p>}
        {unsaid.map((message) => (
          <p key={message}>The page says: {message}</p>
        ))}
        {url && <p class="cut">Ended at {url}</p>}
      </div>
    </section>
  );
}

/** A file is named without the folder that its copy was given. */
export function inputsOf(inputs: Record<string, unknown>): string {
  return Object.entries(inputs)
    .map(([name, value]) => `${spoken(name)}: ${asText(value).replace(/^[0-9a-f]{8}\//, "") || "(empty)"}`)
    .join(" · ");
}

function Output({ run, name, value }: { run: Run; name: string; value: unknown }) {
  if (!Array.isArray(value))
    return (
      <div class="row output">
        <span class="eyebrow">{spoken(name)}</span>
        <span class="grow value">
          <Cell value={value} />
        </span>
        <button type="button" class="quiet" aria-label={`Copy ${name}`} onClick={() => copy(asText(value))}>
          Copy
        </button>
      </div>
    );
  const count = run.lengths[name] ?? value.length;
  const rows = value.map(
    (item): Cells => (typeof item === "object" && item !== null ? item : { [name]: item }),
  );
  return (
    <>
      <div class="row wrap output">
        <span class="eyebrow">{spoken(name)}</span>
        <span class="note grow">
          {counted(count, "row")}
          {count > rows.length && `, of which the first ${rows.length} are shown`}
        </span>
        {count > 0 && (
          <TableLinks
            name={name}
            wanted={(format) => ({ of: "run_output", run_id: run.result.run_id, output: name, format })}
          />
        )}
      </div>
      {count > 0 && <Table label={`The rows of ${name}`} rows={rows} />}
    </>
  );
}
