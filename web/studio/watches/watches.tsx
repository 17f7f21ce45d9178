// The Watches screen: the pages that are watched and the scripts that are on a schedule.

import { useState } from "preact/hooks";
import { when } from "../../words";
import { Badge, Empty, Problem, Spinner } from "../parts/feedback";
import { FormDialog } from "../parts/forms";
import { Icon } from "../parts/icon";
import { address, go, type Place } from "../route";
import { call } from "../server";
import { useLoad, useRefresh } from "../task";
import { History } from "./history";
import { addressOf, taskOf } from "./jobs";
import { NewWatch } from "./new-watch";
import { timingWords } from "./timing";

export function Watches({ thing, part }: Place) {
  const jobs = useLoad(() => call("jobs", {}), []);
  useRefresh(jobs, 3000);
  const [adding, setAdding] = useState<"watch" | "schedule" | null>(null);
  const chosen = { name: thing, kind: part === "schedule" ? "schedule" : "watch" } as const;
  const close = () => setAdding(null);
  return (
    <div class={thing ? "split chosen" : "split"}>
      <section class="side" aria-label="Watches and schedules">
        <h1>Watches</h1>
        <div class="row wrap">
          <button type="button" class="primary" onClick={() => setAdding("watch")}>
            Watch a page
          </button>
          <button type="button" onClick={() => setAdding("schedule")}>
            Schedule a script
          </button>
        </div>
        <Problem error={jobs.error} />
        {!jobs.value && !jobs.error && <Spinner>Loading...</Spinner>}
        <ul class="list grow">
          {jobs.value?.map((job) => (
            <li key={taskOf(job)}>
              <a href={addressOf(job)} aria-current={taskOf(job) === taskOf(chosen)}>
                <span class="row">
                  <Icon name={job.kind === "watch" ? "watches" : "scripts"} />
                  <strong class="cut grow">{job.name}</strong>
                  {job.last && <Badge of={job.last.outcome} />}
                </span>
                <span class="cut note">
                  {timingWords(job.timing)}
                  {job.last && ` · ${when(job.last.at)}`}
                </span>
              </a>
            </li>
          ))}
        </ul>
        <a href={address("settings", "telling")}>How you are told of changes</a>
      </section>
      <section class="page" aria-label="History">
        {thing && (
          <a class="row back" href={address("watches")}>
            <Icon name="back" /> All watches
          </a>
        )}
        {thing && <History key={taskOf(chosen)} which={chosen} />}
        {!thing && jobs.value && (
          <Empty icon="watches" title={jobs.value.length > 0 ? "Choose one" : "Nothing is watched yet"}>
            A watch tells you when a page changes, and shows what changed. A schedule runs a script by itself.
          </Empty>
        )}
      </section>
      {adding === "watch" && <NewWatch onClose={close} />}
      {adding === "schedule" && <WhichScript onClose={close} />}
    </div>
  );
}

function WhichScript({ onClose }: { onClose(): void }) {
  const { value, error } = useLoad(() => call("list_scripts", {}), []);
  return (
    <FormDialog
      title="Schedule a script"
      action="Continue"
      onSubmit={async (field) => go("scripts", field("script"), "schedule")}
      onClose={onClose}
    >
      <Problem error={error} />
      <label>
        Script
        <select name="script" required>
          {value?.scripts.map(({ name, title }) => (
            <option key={name} value={name}>
              {title || name}
            </option>
          ))}
        </select>
      </label>
      {value?.scripts.length === 0 && <a href={address("scripts")}>You have no script yet. Make one.</a>}
    </FormDialog>
  );
}
