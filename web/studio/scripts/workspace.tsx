// An open script: the live view, beside its steps and the assistant.

import { useEffect, useState } from "preact/hooks";
import type { State } from "../../operations";
import { Problem, Spinner } from "../parts/feedback";
import { Segments } from "../parts/forms";
import { BackLink, Icon, IconButton } from "../parts/icon";
import { address, route } from "../route";
import { call, command, link, state } from "../server";
import { useKept, useStore } from "../store";
import { useLoad } from "../task";
import { control, edit, keyOf, type Script, type Span } from "./actions";
import { Assistant } from "./assistant";
import { LocatorCards } from "./cards";
import { ListCard } from "./collecting";
import { ScriptMenu } from "./filing";
import { Inputs } from "./inputs";
import { Live, startPicking } from "./live";
import { Outcome } from "./outcome";
import { PastRuns } from "./past-runs";
import { inMyBrowser, RunForm, ScheduleForm } from "./run-form";
import { Source, useSourceDraft } from "./source";
import { Steps } from "./steps";
import { WhereToRecord } from "./where-to-record";
import { fieldsOf } from "./written";

const PANES = ["Steps", "Inputs", "Past runs", "YAML"] as const;

export function Workspace({ name }: { name: string }) {
  const now = useStore(state);
  const opening = useLoad(() => call("open_script", { script: name }), [name, useStore(link)]);
  const script = now?.script;
  if (now && script?.name === name) return <Open state={now} script={script} />;
  const elsewhere = script &&
    opening.value === null &&
    !opening.busy && {
      message: `${script.title} has been opened in another window`,
      hint: "One script is open at a time.",
    };
  return (
    <div class="page">
      <div class="row">
        <BackLink href={address("scripts")} label="All scripts" />
        <h1 class="cut">{name}</h1>
      </div>
      <Problem
        error={
          opening.error?.kind === "not_found"
            ? { message: "there is no such script", hint: "It may have been renamed or deleted." }
            : (opening.error ?? (elsewhere || null))
        }
      >
        <button type="button" onClick={opening.reload}>
          Try again
        </button>
      </Problem>
      {script && opening.error && now.mode === "running" && (
        <a href={address("scripts", script.name)}>Open {script.title}</a>
      )}
      {opening.busy && <Spinner>Opening...</Spinner>}
    </div>
  );
}

function Open({ state: now, script }: { state: State; script: Script }) {
  const { name } = script;
  const [pane, setPane] = useKept<(typeof PANES)[number]>(keyOf(name, "pane"), "Steps");
  const [selected, setSelected] = useKept<string | null>(keyOf(name, "selected"), null);
  const [draft] = useSourceDraft(name);
  const [asking, setAsking] = useState<Span | null>(null);
  const [isAstray, setAstray] = useState(false);
  const [isWide, setWide] = useState(false);
  const run = (span: Span) =>
    script.inputs.some(({ is_used }) => is_used)
      ? setAsking(span)
      : control({ do: "run", inputs: {}, in_my_browser: !span.from && inMyBrowser(name).value, ...span });
  const record = () =>
    now.is_at_end || script.steps.length === 0 ? control({ do: "record" }) : setAstray(true);
  const pickFor = (path: string) => {
    setPane("Steps");
    setSelected(path);
    const isList = fieldsOf(script.steps.find((row) => row.path === path)?.step).method === "records";
    setCollecting(isList ? { path } : null);
    startPicking(isList ? "list" : "element");
  };
  const [collecting, setCollecting] = useState<{ path?: string } | null>(null);
  // A step's place may come to mean another step.
  useEffect(() => setCollecting((was) => (was?.path ? null : was)), [script.version]);
  const collect = (path?: string) => {
    command({ do: "unpick" });
    setCollecting({ path });
  };
  const isScheduling = useStore(route).part === "schedule";
  const stopScheduling = () =>
    location.hash === address("scripts", name, "schedule") && location.replace(address("scripts", name));
  const isCollecting = collecting !== null && now.mode !== "running";
  const isCurrent = now.run_version === script.version;

  return (
    <div class={isWide ? "workspace wide" : "workspace"}>
      <Bar state={now} script={script} onRecord={record} onRun={() => run({})} />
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
        {isCollecting && (
          <ListCard
            key={collecting.path}
            state={now}
            row={script.steps.find(({ path }) => path === collecting.path)}
            onClose={() => setCollecting(null)}
          />
        )}
        {now.picked && !isCollecting && (
          <LocatorCards
            key={`${now.picked.name} ${now.picked.area}`}
            picked={now.picked}
            script={script}
            selected={selected}
            onCollect={() => setCollecting({})}
          />
        )}
        {now.run &&
          !now.picked &&
          !isCollecting &&
          (isCurrent || now.run.standing === "failed" || Object.keys(now.progress).length > 0) && (
            <Outcome run={now.run} mending={isCurrent ? { script, onPick: pickFor } : undefined} />
          )}
      </section>

      <section class="panel work" aria-label="The script">
        <Segments titles={PANES} chosen={pane} onChoose={setPane} />
        {draft && pane !== "YAML" && (
          <p class="notice warning">You have a draft under YAML that is not saved.</p>
        )}
        {pane === "Steps" && (
          <Steps
            state={now}
            script={script}
            selected={selected}
            onSelect={setSelected}
            onRun={run}
            onPick={pickFor}
            onCollect={collect}
          />
        )}
        {pane === "Inputs" && <Inputs script={script} />}
        {pane === "Past runs" && <PastRuns script={name} latest={now.run?.result.run_id} />}
        {pane === "YAML" && <Source script={script} />}
      </section>
      <Assistant script={name} isAnswering={now.is_answering} />
      {isAstray && <WhereToRecord view={now.view} onRun={() => run({})} onClose={() => setAstray(false)} />}
      {isScheduling && <ScheduleForm script={script} onClose={stopScheduling} />}
      {asking && <RunForm script={script} span={asking} onClose={() => setAsking(null)} />}
    </div>
  );
}

function Bar({
  state,
  script,
  onRecord,
  onRun,
}: {
  state: State;
  script: Script;
  onRecord(): void;
  onRun(): void;
}) {
  const [isRunning, isRecording] = [state.mode === "running", state.mode === "recording"];
  const isBroken = script.problems.some(({ severity }) => severity === "error");
  const stop = () => control({ do: "stop" });
  useEffect(() => {
    const undo = ({ key, ctrlKey, metaKey, shiftKey, target }: KeyboardEvent) => {
      const isOurs = target instanceof Element && !target.closest("input, textarea, .screen, dialog");
      if ((ctrlKey || metaKey) && key.toLowerCase() === "z" && isOurs)
        void edit({ do: shiftKey ? "redo" : "undo" });
    };
    addEventListener("keydown", undo);
    return () => removeEventListener("keydown", undo);
  }, []);
  return (
    <div class="row wrap bar">
      <div class="row grow name">
        <BackLink href={address("scripts")} label="All scripts" />
        <h1 class="cut">{script.title}</h1>
        <ScriptMenu name={script.name} title={script.title} />
        <span role="status">
          {state.mode !== "idle" && (
            <span class={`badge ${state.mode}`}>{isRunning ? "Running" : "Recording"}</span>
          )}
        </span>
      </div>
      <IconButton
        icon="undo"
        label="Undo"
        disabled={!state.can_undo || isRunning}
        onClick={() => edit({ do: "undo" })}
      />
      <IconButton
        icon="redo"
        label="Redo"
        disabled={!state.can_redo || isRunning}
        onClick={() => edit({ do: "redo" })}
      />
      <button type="button" disabled={isRunning || isBroken} onClick={isRecording ? stop : onRecord}>
        <Icon name={isRecording ? "stop" : "record"} /> {isRecording ? "Finish recording" : "Record"}
      </button>
      <button type="button" class="primary" disabled={isBroken} onClick={isRunning ? stop : onRun}>
        <Icon name={isRunning ? "stop" : "play"} /> {isRunning ? "Stop" : "Run"}
      </button>
      <a class="button" href={address("scripts", script.name, "rows")}>
        <Icon name="table" /> For each row
      </a>
    </div>
  );
}
