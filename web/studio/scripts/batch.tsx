// "Run for each row": the spreadsheet, its columns, and how the rows have fared.

import { useState } from "preact/hooks";
import { counted } from "../../words";
import { Empty, Problem, Spinner, Warnings } from "../parts/feedback";
import { bound, FileButton, FormDialog, Tick } from "../parts/forms";
import { BackLink, Icon } from "../parts/icon";
import { attemptChange, toast } from "../parts/toasts";
import { address } from "../route";
import { call, type Output, type Request, sendFiles } from "../server";
import { useKept, useStore } from "../store";
import { noteChange, useLoad, useRefresh, useTask } from "../task";
import { keyOf } from "./actions";
import { type Listing, Results } from "./batch-results";
import { Matching } from "./matching";
import { inMyBrowser } from "./run-form";
import { useValues } from "./values";

type Shown = Output<"batch">;
type Setup = NonNullable<Shown["setup"]>;

const SPREADSHEETS = ".csv,.tsv,.txt,.xlsx,.jsonl,.json";

export function Batch({ name: script }: { name: string }) {
  const [listing, setListing] = useState<Listing>({ only_troubled: false, offset: 0 });
  const loading = useLoad((following) => call("batch", { script, ...listing }, following), [listing]);
  const batch = loading.value;
  useRefresh(loading, batch?.is_running ? 500 : null);
  const [, setChosen] = useKept<Record<string, string>>(keyOf(script, "matches"), {});
  const choosing = useTask<void>();
  const choose = (files: File[] | null, worksheet?: string) =>
    choosing.start(async () => {
      await call("choose_rows", { script, worksheet, upload: files ? await sendFiles(files) : undefined });
      setChosen({});
      noteChange();
    });
  const setup = batch?.setup;
  const hasSent = batch !== undefined && batch.passed + batch.interrupted > 0;
  return (
    <div class="page">
      <div class="row">
        <BackLink href={address("scripts", script)} label="Back to the script" />
        <h1 class="grow">Run “{batch?.title ?? script}” for each row</h1>
      </div>
      <Problem error={loading.error ?? choosing.error} />
      {((!batch && !loading.error) || choosing.busy) && <Spinner>Loading...</Spinner>}
      {batch?.fields.length === 0 && (
        <Empty icon="table" title="This script has no inputs">
          Each row gives a run its values. <a href={address("scripts", script)}>Open the script</a>, choose a
          step, and make its value an input.
        </Empty>
      )}
      {batch && batch.fields.length > 0 && !setup && (
        <Empty icon="table" title="Choose a spreadsheet">
          <p>
            The script runs once for each of its rows. It may be an Excel or a CSV file, with a heading above
            each column.
          </p>
          <FileButton primary accept={SPREADSHEETS} onFiles={choose}>
            Choose a spreadsheet
          </FileButton>
        </Empty>
      )}
      {batch && setup && (
        <>
          <section class="card" aria-label="The spreadsheet">
            <div class="row wrap heading">
              <div class="grow">
                <h2 class="cut">{setup.file_name}</h2>
                <p class="note">{counted(setup.total, "row")}</p>
              </div>
              {setup.worksheets.length > 1 && (
                <select
                  aria-label="Worksheet"
                  disabled={batch.is_running || hasSent}
                  {...bound(setup.worksheet ?? "", (name) => choose(null, name))}
                >
                  {setup.worksheets.map((name) => (
                    <option key={name}>{name}</option>
                  ))}
                </select>
              )}
              <FileButton accept={SPREADSHEETS} disabled={batch.is_running} onFiles={choose}>
                {batch.needs_file ? "Choose it again" : hasSent ? "Use a corrected copy" : "Choose another"}
              </FileButton>
            </div>
            <Warnings of={setup.notes} />
            {batch.needs_file && (
              <p class="note">
                Tabreel keeps no passwords from a spreadsheet once it is closed. To run more rows, choose the
                file again. No row that has run is repeated.
              </p>
            )}
            {!batch.is_held && !batch.needs_file && !hasSent && (
              <p class="note">To match other columns, choose the file again.</p>
            )}
          </section>
          <Running script={script} batch={batch} setup={setup} hasSent={hasSent} />
          <Results script={script} batch={batch} listing={listing} onListing={setListing} />
        </>
      )}
    </div>
  );
}

function Running({
  script,
  batch,
  setup,
  hasSent,
}: {
  script: string;
  batch: Shown;
  setup: Setup;
  hasSent: boolean;
}) {
  const { passed, failed, interrupted, is_running, is_held, needs_file } = batch;
  const [chosen, setChosen] = useKept<Record<string, string>>(keyOf(script, "matches"), {});
  const [jobs, setJobs] = useKept(keyOf(script, "jobs"), "1");
  const [values, mine, starting] = [useValues(script), inMyBrowser(script), useTask<void>()];
  const [resetting, setResetting] = useState<"over" | "remove" | null>(null);
  const fields = batch.fields.filter(({ is_used, required }) => is_used || required);
  const isFixed = hasSent || is_running || !is_held;
  const isMatched = ([input, heading]: [string, string]) =>
    heading && fields.some(({ name }) => name === input);
  const matches = Object.fromEntries(
    Object.entries({ ...setup.matches, ...(!isFixed && chosen) }).filter(isMatched),
  );
  const [ended, in_my_browser] = [passed + failed + interrupted, useStore(mine)];
  const left = Math.max(0, setup.total - ended);
  const start = (rows: Request<"start_batch">["rows"]) => (event: MouseEvent) => {
    if (!(event.currentTarget as HTMLButtonElement).form?.reportValidity()) return;
    const inputs = values.given(fields.filter(({ name }) => !matches[name]));
    void starting.start(() =>
      call("start_batch", { script, rows, matches, inputs, in_my_browser, jobs: Number(jobs) }).then(
        noteChange,
      ),
    );
  };
  const reset = async () => {
    const kept = await call("reset_batch", { script, remove: resetting === "remove" });
    if (kept) toast(`The results so far are kept in ${kept}.`);
    noteChange();
  };
  const counts = [
    `${passed} passed`,
    failed && `${failed} failed`,
    interrupted && `${interrupted} interrupted`,
    left && `${left} to go`,
  ];
  return (
    <>
      <form class="card" aria-label="Columns and progress" onSubmit={(event) => event.preventDefault()}>
        <h2>Which column is which input?</h2>
        <Matching
          fields={fields}
          setup={setup}
          matches={matches}
          values={values}
          isFixed={isFixed}
          onMatch={(input, heading) => setChosen({ ...chosen, [input]: heading })}
        />
        <hr />
        <fieldset class="row wrap" disabled={is_running}>
          <Tick checked={in_my_browser} onChange={(on) => mine.set(on)}>
            Run in my own browser, with my logins
          </Tick>
          <span class="grow" />
          {!in_my_browser && (
            <label class="row">
              Rows at a time
              <select {...bound(jobs, setJobs)}>
                {["1", "2", "4", "8"].map((count) => (
                  <option key={count}>{count}</option>
                ))}
              </select>
            </label>
          )}
        </fieldset>
        <Problem error={starting.error ?? batch.error} />
        <Warnings of={batch.warnings} />
        {(ended > 0 || is_running) && (
          <div class="stack tight">
            <progress aria-label="Rows that have ended" max={setup.total} value={ended} />
            <p class="row" role="status">
              {is_running && <span class="spinner" />}
              {batch.is_stopping && "Stopping. "}
              {counts.filter(Boolean).join(", ")}
            </p>
          </div>
        )}
        <div class="row wrap">
          {is_running ? (
            <button key="stop" type="button" onClick={() => attemptChange(call("stop_batch", { script }))}>
              <Icon name="stop" /> Stop
            </button>
          ) : (
            <>
              {!needs_file && !hasSent && left > 0 && (
                <button type="button" class="primary" onClick={start("one")}>
                  Try one row
                </button>
              )}
              {!needs_file && left > 0 && (
                <button type="button" class={hasSent ? "primary" : ""} onClick={start("rest")}>
                  {ended === 0
                    ? `Run all ${counted(left, "row")}`
                    : `Resume with the other ${left.toLocaleString()}`}
                </button>
              )}
              {!needs_file && failed > 0 && (
                <button type="button" onClick={start("failed")}>
                  Try the failed rows again{left > 0 && ", and resume"}
                </button>
              )}
              <span class="grow" />
              <button type="button" class="quiet" onClick={() => setResetting("remove")}>
                Remove the spreadsheet
              </button>
              {ended > 0 && (
                <button type="button" class="quiet" onClick={() => setResetting("over")}>
                  Start over
                </button>
              )}
            </>
          )}
        </div>
        {ended === 0 && !is_running && (
          <p class="note">The row that you try is really done on the site, and is not repeated afterwards.</p>
        )}
        {failed > 0 && !is_running && (
          <p class="note">
            A row that failed may still have reached the site. Look there before you try it again.
          </p>
        )}
      </form>
      {resetting && (
        <FormDialog
          title={resetting === "over" ? "Start over?" : "Remove the spreadsheet?"}
          action={resetting === "over" ? "Start over" : "Remove it"}
          onSubmit={reset}
          onClose={() => setResetting(null)}
        >
          <p>
            Every row will count as not yet run, so running them does each on the site again. The results so
            far are kept as a file.
          </p>
        </FormDialog>
      )}
    </>
  );
}
