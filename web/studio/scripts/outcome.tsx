// How a run ended: its outputs, or its failure with the fixes.

import { useState } from "preact/hooks";
import { counted, Empty, Problem, Spinner, sentence, Warnings, when } from "../parts/feedback";
import { Modal } from "../parts/forms";
import { Icon } from "../parts/icon";
import { copy, toast } from "../parts/toasts";
import { call } from "../server";
import { useLoad } from "../store";
import { edit, type Result } from "./actions";
import { StepSummary } from "./cards";

const seconds = (ms: number) => `${(ms / 1000).toFixed(1)} s`;
const asText = (value: unknown) => (typeof value === "string" ? value : JSON.stringify(value, null, 2));

/** `fixesFor` is the script's version, while the fixes still fit it. */
export function Outcome({ result, fixesFor }: { result: Result; fixesFor?: string }) {
  const { failure, outputs, steps, status, ms, warnings, run_id, url } = result;
  // The history has runs from before messages were kept.
  const messages = result.messages ?? [];
  const healed = steps.filter(({ healed }) => healed).length;
  const apply = async ({
    operation,
    step_index,
    path,
    step_data,
  }: NonNullable<Result["failure"]>["suggested_fixes"][number]["edit"]) => {
    const change = {
      operation,
      step_index: step_index ?? undefined,
      path: path ?? undefined,
      step_data: step_data ?? undefined,
    };
    if (await edit({ do: "steps", edit: change }, fixesFor))
      toast("The fix was applied. Run the script again.");
  };
  return (
    <section class="card outcome" aria-label="Result">
      <h2 class={`row standing ${status}`} aria-live="polite">
        <Icon name={failure ? "alert" : "check"} />
        {failure
          ? `Failed at ${failure.step_index === null ? "the start" : `step ${failure.step_index + 1}`}`
          : "Passed"}
        <span class="note">
          {[seconds(ms), healed > 0 && `${counted(healed, "step")} healed`].filter(Boolean).join(" · ")}
        </span>
      </h2>
      <Warnings of={warnings} />
      {failure && (
        <div class="row top">
          <div class="grow stack">
            <strong>{sentence(failure.message)}</strong>
            {failure.possible_causes.map((cause) => (
              <p key={cause} class="note">
                {cause}
              </p>
            ))}
          </div>
          {failure.screenshot && <Screenshot run={run_id} />}
        </div>
      )}
      {fixesFor && failure && (
        <div class="tiles">
          {failure.suggested_fixes.map((fix) => (
            <div key={fix.description} class="tile">
              <strong>{fix.description}</strong>
              <StepSummary step={fix.step_modification} />
              <button type="button" aria-label={`Apply: ${fix.description}`} onClick={() => apply(fix.edit)}>
                Apply
              </button>
            </div>
          ))}
        </div>
      )}
      {url && <p class="cut note">Ended at {url}</p>}
      {messages.map((message) => (
        <p key={message} class="note">
          The page says: {message}
        </p>
      ))}
      {Object.entries(outputs).map(([name, value]) => (
        <div key={name} class="row top output">
          <span class="eyebrow">{name}</span>
          <span class="grow value">{asText(value)}</span>
          <button type="button" class="quiet" aria-label={`Copy ${name}`} onClick={() => copy(asText(value))}>
            Copy
          </button>
        </div>
      ))}
    </section>
  );
}

function Screenshot({ run }: { run: string }) {
  const { value } = useLoad(() => call("run_picture", { run_id: run }), [run]);
  const [isLarge, setLarge] = useState(false);
  if (!value) return null;
  const picture = <img src={`data:image/png;base64,${value}`} alt="The page when the step failed" />;
  return (
    <>
      <button type="button" class="thumbnail" onClick={() => setLarge(true)}>
        {picture}
      </button>
      {isLarge && (
        <Modal title="When the step failed" onClose={() => setLarge(false)}>
          {picture}
        </Modal>
      )}
    </>
  );
}

export function PastRuns({ script, latest }: { script: string; latest?: string }) {
  const { value: runs, error } = useLoad(() => call("list_runs", { script }), [script, latest]);
  const [shown, setShown] = useState<{ started: string; result: Result } | null>(null);
  if (!runs) return error ? <Problem error={error} /> : <Spinner>Loading...</Spinner>;
  if (runs.length === 0)
    return (
      <Empty icon="play" title="No runs yet">
        Each run is kept here, with its results.
      </Empty>
    );
  return (
    <>
      <ul class="list">
        {runs.map((run) => (
          <li key={run.result.run_id}>
            <button type="button" onClick={() => setShown(run)}>
              <span class="row">
                <span class="grow">{when(run.started)}</span>
                <span class={`badge ${run.result.failure ? "bad" : "good"}`}>
                  {sentence(run.result.status)}
                </span>
              </span>
              <span class="cut note">
                {run.result.failure?.message ?? Object.values(run.result.outputs).map(asText).join(", ")}
              </span>
            </button>
          </li>
        ))}
      </ul>
      {shown && (
        <Modal title={when(shown.started)} onClose={() => setShown(null)}>
          <Outcome result={shown.result} />
        </Modal>
      )}
    </>
  );
}
