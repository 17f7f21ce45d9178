// The script's steps, each with how it fared in the latest run.

import { useState } from "preact/hooks";
import type { State } from "../../operations";
import { asText, counted } from "../../words";
import { Empty, Problem, Spinner } from "../parts/feedback";
import { FormDialog } from "../parts/forms";
import { Icon } from "../parts/icon";
import { change, control, edit, type Row, type Script } from "./actions";
import { AddStep } from "./add-step";
import { draftKey, type StepActions, StepEditor, useDrafts } from "./step-editor";
import { conditionOf, fieldsOf, locatorsOf, otherName, wording } from "./written";

interface Props extends StepActions {
  state: State;
  script: Script;
  selected: string | null;
}

/** The locator that says most to a person. */
function telling(step: unknown): string {
  const locators = locatorsOf(step);
  return wording(locators.find((locator) => "named" in Object(locator)) ?? locators[0]);
}

export function Steps(props: Props) {
  const { state, script, selected } = props;
  const [asking, ask] = useState<"start" | "step" | null>(null);
  const error = script.problems.find(({ severity }) => severity === "error");
  if (error)
    return (
      <Problem
        error={{
          message: `Line ${error.line}: ${error.message}`,
          hint: `${error.suggestion} You can mend it under YAML.`,
        }}
      />
    );
  const setStart = (url: string) =>
    change({ do: "start", url }).then(() => void control({ do: "start_over" }));
  const isRunning = state.mode === "running";
  return (
    <>
      <div class="row note">
        <span class="cut grow" title={script.start_url}>
          Starts at {script.start_url.replace(/^https?:\/\//, "")}
        </span>
        <button
          type="button"
          class="quiet"
          aria-label="Change where it starts"
          disabled={isRunning}
          onClick={() => ask("start")}
        >
          Change
        </button>
      </div>
      {script.steps.length === 0 ? (
        <Empty icon="record" title="No steps yet">
          Press Record and use the page, or press Pick and click something on it.
        </Empty>
      ) : (
        <List {...props} />
      )}
      <div class="row wrap">
        <button type="button" class="quiet" disabled={isRunning} onClick={() => ask("step")}>
          <Icon name="add" /> Add a step
        </button>
        <button type="button" class="quiet" disabled={isRunning} onClick={() => props.onCollect()}>
          <Icon name="table" /> Collect a list
        </button>
      </div>
      {asking === "step" && (
        <AddStep after={script.steps.find(({ path }) => path === selected)} onClose={() => ask(null)} />
      )}
      {asking === "start" && (
        <FormDialog
          title="Where it starts"
          action="Save"
          onSubmit={(field) => setStart(field("url"))}
          onClose={() => ask(null)}
        >
          <label>
            Address <input name="url" defaultValue={script.start_url} required />
          </label>
        </FormDialog>
      )}
    </>
  );
}

function List({ state, script, selected, ...actions }: Props) {
  const [drafts] = useDrafts(script);
  return (
    <ol class="steps">
      {script.steps.map((row, index) => {
        const proposal = script.proposals.find(({ path }) => path === row.path);
        const isOpen = row.path === selected;
        return (
          <li
            key={row.path}
            style={{ marginLeft: `${(row.path.match(/\b\d+\b/g)?.length ?? 1) * 14 - 14}px` }}
          >
            <button
              type="button"
              class="step"
              aria-expanded={isOpen}
              onClick={() => actions.onSelect(isOpen ? null : row.path)}
            >
              <span class="number">{row.label.split(".").at(-1)}</span>
              <Title row={row} />
              {draftKey(row) in drafts ? (
                <span class="badge warning">Not saved</span>
              ) : (
                <Standing of={state.progress[row.path]} />
              )}
            </button>
            {proposal && (
              <div class="healed">
                <p class="note">
                  {proposal.is_offer
                    ? `The page has changed, so the run stopped. Accept “${proposal.name}” only if it does the same thing.`
                    : "The page had changed, and Tabreel found this element again."}
                </p>
                <p>
                  <span class="eyebrow">Before</span> <del>{telling(proposal.before)}</del>
                </p>
                <p>
                  <span class="eyebrow">After</span> <ins>{telling(proposal.after)}</ins>
                </p>
                <button
                  type="button"
                  aria-label={`Accept step ${row.label}`}
                  disabled={state.mode === "running"}
                  onClick={() => edit({ do: "accept", path: row.path })}
                >
                  Accept
                </button>
              </div>
            )}
            {isOpen && (
              <fieldset disabled={state.mode === "running"}>
                <StepEditor
                  row={row}
                  script={script}
                  next={script.steps.slice(index).find(({ path }) => !`${path}.`.startsWith(`${row.path}.`))}
                  {...actions}
                />
              </fieldset>
            )}
          </li>
        );
      })}
    </ol>
  );
}

function Title({ row }: { row: Row }) {
  const { value, store_as, within, description, method, pages, [row.verb]: own } = fieldsOf(row.step);
  const branch = /\b(else|catch|default)\.\d+$/.exec(row.path)?.[1];
  const isCondition = typeof own === "object" && ["assert", "wait", "if"].includes(row.verb);
  const name = isCondition ? conditionOf(own) : row.title.slice(row.verb.length + 2);
  const sought = row.verb === "extract" || row.verb === "press" ? undefined : otherName(row.step, name);
  const verb =
    method === "records" ? "collect" : row.verb === "assert" ? "make sure" : row.verb.replace("_", " ");
  const details = [
    sought && `finds “${sought}”`,
    branch && (branch === "catch" ? "on failure" : "otherwise"),
    asText(value),
    typeof within === "string" && `in ${within}`,
    method === "records" && (pages ? counted(Number(pages), "page") : "all pages"),
    store_as && `keep as ${store_as}`,
    description,
  ];
  return (
    <span class="grow">
      <span class="cut">
        <span class="verb">{verb}</span> {name}
      </span>
      <span class="cut note">{details.filter(Boolean).join(" · ")}</span>
    </span>
  );
}

function Standing({ of }: { of?: State["progress"][string] }) {
  if (!of) return null;
  if (of.status === "running")
    return (
      <Spinner>
        <span class="unseen">running</span>
      </Spinner>
    );
  if (of.healed) return <span class="badge warning">Healed</span>;
  return (
    <span class={`standing ${of.status}`} title={`${of.ms} ms`}>
      <Icon name={of.status === "passed" ? "check" : "alert"} />
      <span class="unseen">{of.status}</span>
    </span>
  );
}
