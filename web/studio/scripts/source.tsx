// The script's text.

import { Problem, Warnings } from "../parts/feedback";
import { bound } from "../parts/forms";
import { useKept } from "../store";
import { useTask } from "../task";
import { change, keyOf, type Script } from "./actions";

/** It knows the version that it began from, so saving it cannot undo a later change unasked. */
export const useSourceDraft = (script: string) =>
  useKept<{ text: string; version: string } | null>(keyOf(script, "text"), null);

export function Source({ script }: { script: Script }) {
  const [draft, setDraft] = useSourceDraft(script.name);
  const saving = useTask<void>();
  const save = () =>
    saving.start(async () => {
      if (draft) await change({ do: "text", text: draft.text }, script.version);
      setDraft(null);
    });
  const type = (text: string) =>
    setDraft(text === script.text ? null : { text, version: draft?.version ?? script.version });
  const isStale = draft !== null && draft.version !== script.version;
  return (
    <>
      <textarea
        class="source grow"
        aria-label="The script as text"
        spellcheck={false}
        wrap="off"
        {...bound(draft?.text ?? script.text, type)}
      />
      {draft && <Problem error={saving.error} />}
      <Warnings
        of={
          isStale
            ? [
                "The script was changed elsewhere since you began this draft. The draft does not have that change.",
              ]
            : script.problems.slice(0, 3).map(({ line, message }) => `Line ${line}: ${message}`)
        }
      />
      <div class="pairs">
        <button type="button" class={isStale ? "danger" : "primary"} disabled={!draft} onClick={save}>
          {isStale ? "Replace it" : "Save"}
        </button>
        <button type="button" disabled={!draft} onClick={() => setDraft(null)}>
          Discard
        </button>
      </div>
    </>
  );
}
