// One watch or schedule, with what has happened to it.

import { useState } from "preact/hooks";
import { plain } from "../../advice";
import { when } from "../../words";
import { Changes } from "../parts/changes";
import { DownloadLink } from "../parts/downloads";
import { Badge, Hint, Problem, Spinner, Warnings } from "../parts/feedback";
import { FormDialog, Menu } from "../parts/forms";
import { Address } from "../parts/markdown";
import { toast } from "../parts/toasts";
import { address, go } from "../route";
import { inputsOf } from "../scripts/outcome";
import { RunDialog } from "../scripts/past-runs";
import { call } from "../server";
import { noteChange, useLoad, useRefresh, useTask } from "../task";
import { type Job, runNow, taskOf, type Which } from "./jobs";
import { TimingFields, timingOf, timingWords } from "./timing";

export function History({ which }: { which: Which }) {
  const loading = useLoad(() => call("job", { job: which }), []);
  useRefresh(loading, 3000);
  const [{ value: job, error }, running] = [loading, useTask(taskOf(which))];
  const [asking, ask] = useState<"timing" | "removal" | null>(null);
  if (!job) return error ? <Problem error={error} /> : <Spinner>Opening...</Spinner>;
  const { name, kind, last, script } = job;
  const isWatch = kind === "watch";
  const remove = async () => {
    const timer = await call("remove_job", { job: which });
    toast(`Removed “${name}”. ${plain(timer ?? "")}`);
    go("watches");
    noteChange();
  };
  const actions = {
    "Change how often...": () => ask("timing"),
    ...(script && { "Open the script": () => go("scripts", script) }),
    "Remove...": () => ask("removal"),
  };
  // A check that found nothing new is kept only until the next.
  const events = last && last.at !== job.events[0]?.at ? [last, ...job.events] : job.events;
  return (
    <>
      <article class="card">
        <div class="row top wrap heading">
          <div class="grow">
            <h2 class="title">{name}</h2>
            {job.url && <Address url={job.url} />}
          </div>
          <button type="button" aria-disabled={running.busy} onClick={() => running.busy || runNow(which)}>
            {isWatch ? "Check now" : "Run now"}
          </button>
          <Menu label={`More for ${name}`} actions={actions} />
        </div>
        <p class="note">{[...job.facts, inputsOf(job.inputs)].filter(Boolean).join(" · ")}</p>
        <p>
          {timingWords(job.timing)}. Next: {when(job.due)}.
        </p>
        {running.busy && <Spinner>{isWatch ? "Checking..." : "Running..."}</Spinner>}
        <Problem error={running.error} />
      </article>
      {events.length === 0 && !running.busy && <p class="note">It has not run yet.</p>}
      {events.map((event) => (
        <Happening key={event.at} job={job} event={event} isLast={event === events[0] && !running.busy} />
      ))}
      {asking === "timing" && (
        <FormDialog
          title="Change the timing"
          action="Save"
          onSubmit={(field) =>
            call("retime_job", { job: which, timing: timingOf(field, job.timing.zone ?? undefined) }).then(
              noteChange,
            )
          }
          onClose={() => ask(null)}
        >
          <TimingFields initial={job.timing} />
        </FormDialog>
      )}
      {asking === "removal" && (
        <FormDialog
          title={`Remove “${name}”?`}
          action="Remove it"
          onSubmit={remove}
          onClose={() => ask(null)}
        >
          <p>
            This history goes with it.{" "}
            {isWatch ? "The page's versions stay in the library." : "The script and its past runs stay."}
          </p>
        </FormDialog>
      )}
    </>
  );
}

function Happening({ job, event, isLast }: { job: Job; event: Job["events"][number]; isLast: boolean }) {
  const { at, outcome, message, hint, diff, gem, version, run_id, files = [] } = event;
  const [showsRun, setShowsRun] = useState(false);
  const { kind, name } = job;
  return (
    <div class="card happening">
      <div class="row wrap">
        <Badge of={outcome} />
        <span class="note">{when(at)}</span>
        <span class="grow" />
        {gem && outcome !== "same" && (
          <a href={address("library", gem, String(version ?? ""))}>The page as it was</a>
        )}
        {run_id && (
          <button type="button" class="quiet" onClick={() => setShowsRun(true)}>
            Show the run
          </button>
        )}
      </div>
      {outcome === "failed" && isLast ? (
        <Problem error={{ kind: event.error ?? "", message, hint: hint ?? "" }} />
      ) : (
        <p>
          <Hint text={plain(message)} />
        </p>
      )}
      {isLast && hint?.includes("--accept") && (
        <button type="button" onClick={() => runNow({ kind, name }, true)}>
          Accept the page as it is now
        </button>
      )}
      {diff && <Changes diff={diff} />}
      <Warnings of={event.warnings} />
      {files.map((file, index) => (
        <DownloadLink key={file} wanted={{ of: "job_file", name, at, index }}>
          {file.split(/[/\\]/).at(-1)}
        </DownloadLink>
      ))}
      {showsRun && run_id && <RunDialog id={run_id} onClose={() => setShowsRun(false)} />}
    </div>
  );
}
