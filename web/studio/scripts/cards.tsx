// The ways to find an element that was picked, or just recorded.

import { useState } from "preact/hooks";
import { sentence } from "../../advice";
import type { State } from "../../operations";
import { bound } from "../parts/forms";
import { IconButton } from "../parts/icon";
import { toast } from "../parts/toasts";
import { command } from "../server";
import { edit, type Script } from "./actions";
import { summaryOf, wording } from "./written";

interface Props {
  picked: NonNullable<State["picked"]>;
  script: Script;
  selected: string | null;
  onCollect(): void;
}

const TONES = { high: "good", medium: "warning", low: "bad" };

/** Steps that only one kind of element can take. */
const PARTICULAR: Record<string, string> = {
  fill: "fill",
  select: "select",
  upload: "upload",
  check: "check",
  uncheck: "check",
};

/** What else a new step can do with any element. */
const VERBS: Record<string, string> = {
  click: "Click it",
  extract: "Keep its text as a result",
  download: "Download what it gives",
  wait: "Wait for it",
  hover: "Point at it",
};
const OWN_VERBS: Record<string, string> = {
  fill: "Fill it in",
  select: "Choose from it",
  check: "Tick it",
  upload: "Give it a file",
};

export function LocatorCards({ picked, script, selected, onCollect }: Props) {
  const [addsStep, setAddsStep] = useState(false);
  const [verb, setVerb] = useState(picked.verb);
  const recorded = script.steps.find(({ path }) => path === picked.path);
  const open = script.steps.find(
    ({ path, has_target, verb }) =>
      has_target && path === selected && (PARTICULAR[verb] ?? picked.verb) === picked.verb,
  );
  const row = recorded ?? (addsStep ? undefined : open);
  const apply = async (card: number) => {
    if (!(await edit({ do: "apply", card, path: row?.path, verb }))) return;
    command({ do: "unpick" });
    toast(row ? `Step ${row.label} now tries that first.` : "The step was added.");
  };
  return (
    <section class="card" aria-label="Locators">
      <div class="row top">
        <div class="grow stack tight">
          <h2 class="cut">
            Ways to find “{picked.name}”{picked.within && ` in “${picked.within}”`}
          </h2>
          <p class="note">
            {recorded && `Apply puts one first in step ${recorded.label}.`}
            {!recorded && row && `Apply points step ${row.label} at this element, in place of its own.`}
            {!row && "Apply adds a new step at the end."}
          </p>
          {!row && (
            <select aria-label="What the new step does" {...bound(verb, setVerb)}>
              {Object.entries({ [picked.verb]: OWN_VERBS[picked.verb], ...VERBS }).map(([name, title]) => (
                <option key={name} value={name}>
                  {title}
                </option>
              ))}
            </select>
          )}
          {open && !recorded && (
            <label class="row note">
              <input type="checkbox" checked={addsStep} onChange={() => setAddsStep(!addsStep)} /> Add a new
              step instead
            </label>
          )}
        </div>
        {!recorded && (
          <button type="button" class="quiet" onClick={onCollect}>
            Collect its list
          </button>
        )}
        <IconButton icon="close" label="Close the locators" onClick={() => command({ do: "unpick" })} />
      </div>
      <div class="tiles">
        {picked.cards.map(({ locator, stability, reasoning }, index) => (
          <div key={wording(locator)} class="tile">
            <div class="row">
              <span class={`badge ${TONES[stability]}`}>{sentence(stability)} stability</span>
              {index === 0 && <span class="note">Best</span>}
            </div>
            <code>{wording(locator)}</code>
            <p class="note">{reasoning}</p>
            <button type="button" aria-label={`Apply ${wording(locator)}`} onClick={() => apply(index)}>
              Apply
            </button>
          </div>
        ))}
      </div>
    </section>
  );
}

export function StepSummary({ step }: { step: unknown }) {
  return <code class="summary">{summaryOf(step).join("\n")}</code>;
}
