// The script's steps, each with how it fared in the latest run.

import type { State } from "../../operations";
import { Empty, Problem, Spinner } from "../parts/feedback";
import { Icon } from "../parts/icon";
import { edit, fieldsOf, locatorsOf, type Row, type Script, type Span, wording } from "./actions";
import { StepEditor } from "./step-editor";

interface Props {
  state: State;
  script: Script;
  selected: string | null;
  onSelect(path: string | null): void;
  onRun(span: Span): void;
}

/** The locator that says most to a person. */
function telling(step: unknown): string {
  const locators = locatorsOf(step);
  return wording(locators.find((locator) => "named" in Object(locator)) ?? locators[0]);
}

export function Steps({ state, script, selected, onSelect, onRun }: Props) {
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
  if (script.steps.length === 0)
    return (
      <Empty icon="record" title="No steps yet">
        Press Record and use the page, or press Pick and click something on it.
      </Empty>
    );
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
              onClick={() => onSelect(isOpen ? null : row.path)}
            >
              <span class="number">{row.label.split(".").at(-1)}</span>
              <Title row={row} />
              <Standing of={state.progress[row.path]} />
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
                  key={JSON.stringify(row.step)}
                  row={row}
                  script={script}
                  next={script.steps.slice(index).find(({ path }) => !`${path}.`.startsWith(`${row.path}.`))}
                  onSelect={onSelect}
                  onRun={onRun}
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
  const { value, store_as, within } = fieldsOf(row.step);
  const branch = /\b(else|catch|default)\.\d+$/.exec(row.path)?.[1];
  const details = [
    branch && (branch === "catch" ? "on failure" : "otherwise"),
    value,
    typeof within === "string" && `in ${within}`,
    store_as && `keep as ${store_as}`,
  ];
  return (
    <span class="grow">
      <span class="cut">
        <span class="verb">{row.verb.replace("_", " ")}</span> {row.title.slice(row.verb.length + 2)}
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
