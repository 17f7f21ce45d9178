// An open script: the live view, beside its steps and the assistant.

import { useState } from "preact/hooks";
import { Problem, Spinner } from "../parts/feedback";
import { Icon, IconButton } from "../parts/icon";
import { address } from "../route";
import { call, command, state } from "../server";
import { useLoad, useStore } from "../store";
import { control, edit, type Span } from "./actions";
import { Assistant } from "./assistant";
import { LocatorCards } from "./cards";
import { Live } from "./live";
import { Outcome, PastRuns } from "./outcome";
import { RunForm } from "./run-form";
import { Source } from "./source";
import { Steps } from "./steps";
import { WhereToRecord } from "./where-to-record";

const PANES = ["Steps", "YAML", "Past runs"] as const;

export function Workspace({ name }: { name: string }) {
  const now = useStore(state);
  const opening = useLoad(() => call("open_script", { script: name }), [name]);
  const [pane, setPane] = useState<(typeof PANES)[number]>("Steps");
  const [selected, setSelected] = useState<string | null>(null);
  const [asking, setAsking] = useState<Span | null>(null);
  const [isAstray, setAstray] = useState(false);
  const [isWide, setWide] = useState(false);
  const script = now?.script;
  if (!now || script?.name !== name) {
    const reason = script &&
      opening.value === null &&
      !opening.busy && {
        message: `${script.name} has been opened in another window`,
        hint: "One script is open at a time.",
      };
    return (
      <div class="page">
        <h1>{name}</h1>
        <Problem error={opening.error ?? (reason || null)}>
          <button type="button" onClick={opening.reload}>
            Try again
          </button>
        </Problem>
        {opening.busy && <Spinner>Opening...</Spinner>}
      </div>
    );
  }
  const { mode } = now;
  const run = (span: Span) =>
    script.inputs.length > 0 ? setAsking(span) : control({ do: "run", inputs: {}, ...span });
  const record = () =>
    now.is_at_end || script.steps.length === 0 ? control({ do: "record" }) : setAstray(true);
  const isBroken = script.problems.some(({ severity }) => severity === "error");

  return (
    <div class={isWide ? "workspace wide" : "workspace"}>
      <div class="row bar">
        <a class="button quiet square" href={address("scripts")} aria-label="All scripts">
          <Icon name="back" />
        </a>
        <h1 class="cut">{name}</h1>
        <span class="grow" role="status">
          {mode !== "idle" && (
            <span class={`badge ${mode}`}>{mode === "running" ? "Running" : "Recording"}</span>
          )}
        </span>
        <IconButton
          icon="undo"
          label="Undo"
          disabled={!now.can_undo || mode === "running"}
          onClick={() => edit({ do: "undo" })}
        />
        <IconButton
          icon="redo"
          label="Redo"
          disabled={!now.can_redo || mode === "running"}
          onClick={() => edit({ do: "redo" })}
        />
        <button
          type="button"
          disabled={mode === "running" || isBroken}
          onClick={() => (mode === "recording" ? control({ do: "stop" }) : record())}
        >
          <Icon name={mode === "recording" ? "stop" : "record"} />{" "}
          {mode === "recording" ? "Finish recording" : "Record"}
        </button>
        <button
          type="button"
          class="primary"
          disabled={isBroken}
          onClick={() => (mode === "running" ? control({ do: "stop" }) : run({}))}
        >
          <Icon name={mode === "running" ? "stop" : "play"} /> {mode === "running" ? "Stop" : "Run"}
        </button>
      </div>

      <section class="viewer" aria-label="Live view">
        <Problem error={now.error}>
          <IconButton icon="close" label="Dismiss" onClick={() => command({ do: "dismiss_error" })} />
        </Problem>
        {now.paused !== null && (
          <div class="notice warning" role="alert">
            <strong class="grow">{now.paused}</strong>
            <button type="button" class="primary" onClick={() => control({ do: "go_on" })}>
              Go on
            </button>
          </div>
        )}
        <Live state={now} isWide={isWide} onWide={() => setWide(!isWide)} />
        {now.picked && <LocatorCards picked={now.picked} script={script} selected={selected} />}
        {now.result &&
          !now.picked &&
          (now.result.status !== "passed" || Object.keys(now.progress).length > 0) && (
            <Outcome
              result={now.result}
              fixesFor={now.result_version === script.version ? script.version : undefined}
            />
          )}
      </section>

      <section class="panel work" aria-label="The script">
        <div class="segments">
          {PANES.map((title) => (
            <button key={title} type="button" aria-pressed={pane === title} onClick={() => setPane(title)}>
              {title}
            </button>
          ))}
        </div>
        {pane === "Steps" && (
          <Steps state={now} script={script} selected={selected} onSelect={setSelected} onRun={run} />
        )}
        {pane === "YAML" && <Source script={script} />}
        {pane === "Past runs" && <PastRuns script={name} latest={now.result?.run_id} />}
      </section>
      <Assistant isAnswering={now.is_answering} />
      {isAstray && <WhereToRecord view={now.view} onRun={() => run({})} onClose={() => setAstray(false)} />}
      {asking && <RunForm inputs={script.inputs} span={asking} onClose={() => setAsking(null)} />}
    </div>
  );
}
