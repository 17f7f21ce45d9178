// A model's answer, as it arrives and once it has ended.

import { address } from "../route";
import { call, type Output } from "../server";
import { type Followed, noteChange, useTask } from "../task";
import { Problem, Spinner, Warnings } from "./feedback";
import { Markdown } from "./markdown";
import { copy } from "./toasts";

export interface Answered {
  /** What it is saved by. */
  id: string;
  answer: string;
  model?: string | null;
  warnings: { kind: string; message: string }[];
}

type Asking = Omit<Followed<Answered>, "start">;

const SAVED = {
  added: "Saved",
  updated: "Updated",
  unchanged: "Already saved",
  kept: "A fuller copy is saved",
};

export function Answer({ asking, canSave = true }: { asking: Asking; canSave?: boolean }) {
  const { busy, stopped, streamed, error, phase } = asking;
  const ended = busy ? undefined : asking.value;
  const text = ended?.answer ?? streamed;
  if (!busy && !text) return <Problem error={error} />;
  return (
    <div class="answer stack">
      <Markdown text={text} />
      {busy && <Spinner>{phase}</Spinner>}
      <Warnings of={stopped ? ["You stopped this answer, so it is not whole."] : ended?.warnings} />
      <Problem error={error} />
      {!busy && (
        <div class="row wrap">
          <span class="note grow">{ended?.model && `Answered by ${ended.model}`}</span>
          <button type="button" onClick={() => copy(text)}>
            Copy the answer
          </button>
          {ended && canSave && (
            <SaveButton
              id={ended.id}
              label="Save the answer"
              save={() => call("save_answer", { answer: ended.id })}
            />
          )}
        </div>
      )}
    </div>
  );
}

export function AskButton({ asking }: { asking: Asking }) {
  return asking.busy ? (
    <button key="stop" type="button" onClick={asking.stop}>
      Stop
    </button>
  ) : (
    <button key="ask" type="submit">
      Ask
    </button>
  );
}

/** It becomes a link to the gem. */
export function SaveButton({
  id,
  label,
  save,
}: {
  id: string;
  label: string;
  save(): Promise<Output<"save_card">>;
}) {
  const { value: saved, busy, error, start } = useTask<Output<"save_card">>(`save ${id}`);
  if (saved)
    return (
      <a class="button" href={address("library", saved.id)}>
        {SAVED[saved.outcome]}: open
      </a>
    );
  return (
    <>
      <button
        type="button"
        class="primary"
        disabled={busy}
        onClick={() => start(() => save().finally(noteChange))}
      >
        {busy ? "Saving..." : label}
      </button>
      <Problem error={error} />
    </>
  );
}
