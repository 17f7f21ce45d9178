// Every run of a script that is still kept.

import { useState } from "preact/hooks";
import { plain, sentence } from "../../advice";
import { when } from "../../words";
import { Badge, Empty, Problem, Spinner } from "../parts/feedback";
import { Modal } from "../parts/forms";
import { call } from "../server";
import { useLoad } from "../task";
import { inputsOf, Outcome } from "./outcome";

const PAGE = 50;

export function PastRuns({ script, latest }: { script: string; latest?: string }) {
  const [limit, setLimit] = useState(PAGE);
  const { value: runs, error } = useLoad(
    (following) => call("list_runs", { script, limit: limit + 1 }, following),
    [script, latest, limit],
  );
  const [shown, setShown] = useState<string | null>(null);
  if (!runs) return error ? <Problem error={error} /> : <Spinner>Loading...</Spinner>;
  if (runs.length === 0)
    return (
      <Empty icon="play" title="No runs yet">
        Each run is kept here, with its inputs and its results.
      </Empty>
    );
  return (
    <>
      <ul class="list">
        {runs.slice(0, limit).map(({ run_id, started, standing, inputs, gist }) => (
          <li key={run_id}>
            <button type="button" onClick={() => setShown(run_id)}>
              <span class="row">
                <span class="grow">{when(started)}</span>
                <Badge of={standing} />
              </span>
              <span class="cut note">{inputsOf(inputs)}</span>
              <span class="cut note">{standing === "failed" ? sentence(plain(gist)) : gist}</span>
            </button>
          </li>
        ))}
      </ul>
      {runs.length > limit && (
        <button type="button" onClick={() => setLimit(limit * 2)}>
          Show earlier runs
        </button>
      )}
      {shown && <RunDialog id={shown} onClose={() => setShown(null)} />}
    </>
  );
}

export function RunDialog({ id, onClose }: { id: string; onClose(): void }) {
  const { value: run, error } = useLoad(() => call("get_run", { run_id: id }), [id]);
  return (
    <Modal title={run ? `The run of ${when(run.started)}` : "A past run"} onClose={onClose}>
      <Problem error={error} />
      {run && <Outcome run={run} />}
    </Modal>
  );
}
