// Why a run failed, in one sentence, and a card for each thing that may mend it.

import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { advise, plain } from "../../advice";
import { Hint, RemedyButton } from "../parts/feedback";
import { Modal } from "../parts/forms";
import { attemptChange, toast } from "../parts/toasts";
import { call } from "../server";
import { useLoad } from "../task";
import { edit, type Run, type Script } from "./actions";
import { StepSummary } from "./cards";
import { keepLogin } from "./inputs";
import { fieldsOf } from "./written";

type Diagnosis = NonNullable<Run["result"]["failure"]>;
type Fix = Diagnosis["suggested_fixes"][number];

export interface Mending {
  script: Script;
  onPick(path: string): void;
}

/** The causes for which the person may know better which element was meant. */
const LOST = ["gone", "renamed", "ambiguous", "hidden"];
const LAST_RESORTS = ["increase_timeout", "remove_step"];

export function Failure({ failure, run, mending }: { failure: Diagnosis; run: string; mending?: Mending }) {
  const {
    message,
    error_type: kind,
    cause,
    path,
    possible_causes: [first = "", ...details],
  } = failure;
  // With nothing to add, a diagnosis repeats the error and gives its hint.
  const hint = first.startsWith(message) ? first.slice(message.length).replace(/^\. /, "") : null;
  const advice = advise({ kind, message: hint === null && first ? first : message, hint: hint ?? "" });
  const canPick =
    LOST.includes(cause) && mending?.script.steps.some((row) => row.path === path && row.has_target);
  const isList = mending?.script.steps.some(
    (row) => row.path === path && fieldsOf(row.step).method === "records",
  );
  const fixes = (isLastResort: boolean) =>
    failure.suggested_fixes
      .filter(({ type }) => LAST_RESORTS.includes(type) === isLastResort)
      .map((fix) => mending && <FixCard key={fix.description} fix={fix} version={mending.script.version} />);
  return (
    <>
      <div class="row top">
        <div class="grow stack tight">
          <strong>
            <Hint text={advice.message} />
          </strong>
          {advice.hint && (
            <p>
              <Hint text={advice.hint} />
            </p>
          )}
          {advice.remedy && <RemedyButton remedy={advice.remedy} />}
          {details.length > 0 && (
            <details class="note">
              <summary>Technical details</summary>
              {details.map((detail) => (
                <p key={detail}>{detail}</p>
              ))}
            </details>
          )}
        </div>
        {failure.screenshot && <Screenshot run={run} />}
      </div>
      {mending && (
        <div class="tiles">
          {cause === "login_page" && (
            <Card
              title="Log in on the page above, and keep that login for later runs"
              action="Keep this login"
              onClick={() => attemptChange(keepLogin())}
            />
          )}
          {fixes(false)}
          {(canPick || isList) && path && (
            <Card
              title={`Show Tabreel the right ${isList ? "list" : "element"} on the page`}
              action="Pick"
              onClick={() => mending.onPick(path)}
            />
          )}
          {fixes(true)}
        </div>
      )}
    </>
  );
}

function Card({
  title,
  action,
  onClick,
  children,
}: {
  title: string;
  action: string;
  onClick(): void;
  children?: ComponentChildren;
}) {
  return (
    <div class="tile">
      <strong>{title}</strong>
      <button type="button" aria-label={`${action}: ${title}`} onClick={onClick}>
        {action}
      </button>
      {children}
    </div>
  );
}

function FixCard({ fix, version }: { fix: Fix; version: string }) {
  const { operation, step_index, path, step_data } = fix.edit;
  const apply = async () => {
    const steps = {
      operation,
      step_index: step_index ?? undefined,
      path: path ?? undefined,
      step_data: step_data ?? undefined,
    };
    if (await edit({ do: "steps", edit: steps }, version))
      toast("The fix was applied. Run the script again.");
  };
  return (
    <Card title={plain(fix.description)} action="Apply" onClick={apply}>
      {fix.step_modification !== undefined && (
        <details class="note">
          <summary>See the step</summary>
          <StepSummary step={fix.step_modification} />
        </details>
      )}
    </Card>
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
