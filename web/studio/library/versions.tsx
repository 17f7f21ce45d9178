// A gem's versions: what changed in each, its whole text, and going back to it.

import { useState } from "preact/hooks";
import { when } from "../../words";
import { Changes } from "../parts/changes";
import { Problem, Spinner } from "../parts/feedback";
import { bound, Segments } from "../parts/forms";
import { Reading } from "../parts/markdown";
import { attemptChange, toast } from "../parts/toasts";
import { go } from "../route";
import { call, type Output } from "../server";
import { useLoad } from "../task";

type Version = Output<"gem_history">["versions"][number];

const VIEWS = ["What changed", "Whole text"] as const;

export function Versions({ id, all, chosen }: { id: string; all: Version[]; chosen: number }) {
  const { value, error } = useLoad(
    async (following) => (chosen ? call("gem_version", { id, version: chosen }, following) : null),
    [id, chosen],
  );
  const [view, setView] = useState<(typeof VIEWS)[number]>("What changed");
  const pictures = useLoad(
    async (following) =>
      view === "Whole text" ? call("gem_pictures", { id, version: chosen }, following) : {},
    [id, chosen, view],
  );
  const current = all.find(({ current }) => current)?.version ?? chosen;
  const restore = async () => {
    await call("restore_version", { id, version: chosen });
    toast(`Version ${chosen} is the current one again.`, {
      undo: () => call("restore_version", { id, version: current }),
    });
  };
  const changes = value?.changes;
  return (
    <>
      <div class="row wrap">
        <select aria-label="Version" {...bound(String(chosen), (version) => go("library", id, version))}>
          {all.toReversed().map((one) => (
            <option key={one.version} value={one.version}>
              {wording(one)}
            </option>
          ))}
        </select>
        <Segments titles={VIEWS} chosen={view} onChoose={setView} />
        {chosen !== current && (
          <button type="button" onClick={() => attemptChange(restore())}>
            Make it the current one
          </button>
        )}
      </div>
      <Problem error={error} />
      {!value && !error && <Spinner>Opening...</Spinner>}
      {value && view === "Whole text" && <Reading {...value.gem} pictures={pictures.value} />}
      {changes && view === "What changed" && (
        <>
          <p class="note">
            {changes.from === changes.to
              ? "This is the first version."
              : `${changes.diff ? "Changes" : "Its text has not changed"} since version ${changes.from}.`}
          </p>
          <Changes diff={changes.diff} />
        </>
      )}
    </>
  );
}

function wording({ version, saved_at, current, edited, complete }: Version): string {
  const notes = [
    when(saved_at),
    current && "current",
    edited && "edited by you",
    !complete && "some is missing",
  ];
  return `Version ${version}: ${notes.filter(Boolean).join(", ")}`;
}
