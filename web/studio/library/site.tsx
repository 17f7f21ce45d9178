// Saving a site, or a section of one. It goes on when the screen is left.

import { useState } from "preact/hooks";
import { counted } from "../../words";
import { Problem, Spinner, Warnings } from "../parts/feedback";
import { bound, type FieldOf, Modal, submitted } from "../parts/forms";
import { WhereField, whereOf } from "../parts/where";
import { call, type Output, type Request } from "../server";
import { useKept } from "../store";
import { noteChange, useTask } from "../task";

type Wanted = Request<"save_site">;

const MOST_PAGES = 100_000;
const SHOWN_FAILURES = 5;

export function useSiteSaving() {
  const task = useTask<Output<"save_site">>("site");
  // It stays until nothing is left, so that even a reload leaves a way to go on.
  const [unfinished, setUnfinished] = useKept<Wanted | null>("site", null);
  const start = (wanted: Wanted) => {
    setUnfinished(wanted);
    return task.start(async (following) => {
      const saved = await call("save_site", wanted, following).finally(noteChange);
      const limit = Math.min(MOST_PAGES, wanted.limit + saved.left);
      setUnfinished(saved.left > 0 ? { ...wanted, limit } : null);
      return saved;
    });
  };
  const dismiss = () => {
    setUnfinished(null);
    task.clear();
  };
  return { task, unfinished, start, dismiss };
}

type Saving = ReturnType<typeof useSiteSaving>;

export function SiteProgress({ task, unfinished, start, dismiss, onChange }: Saving & { onChange(): void }) {
  if (task.busy)
    return (
      <div class="row">
        <span class="grow">
          <Spinner>Saving the site... {task.phase}</Spinner>
        </span>
        <button type="button" onClick={task.stop}>
          Stop
        </button>
      </div>
    );
  if (!task.value && !task.error && !unfinished) return null;
  const { read = 0, folder, complete, failures = [], warnings = [] } = task.value ?? {};
  return (
    <section class="stack tight" aria-label="The site that was saved">
      <p role="status">
        {task.value
          ? `Saved ${counted(read, "page")}${folder ? ` to ${folder}` : ""}. ${complete ? "That is all of them." : "Some is missing."}`
          : `${unfinished?.url} ${task.error ? "could not be saved" : "is not saved whole"}.`}
      </p>
      <Problem error={task.error} />
      <Warnings of={[...warnings, ...failures.slice(0, SHOWN_FAILURES)]} />
      <div class="row">
        {unfinished && (
          <button type="button" onClick={task.error ? onChange : () => start(unfinished)}>
            {task.error ? "Change it, and try again" : "Go on saving"}
          </button>
        )}
        <button type="button" class="quiet" onClick={dismiss}>
          Dismiss
        </button>
      </div>
    </section>
  );
}

/** It begins as the one that is unfinished was filled in. */
export function SiteForm({ start, unfinished: last, onClose }: Saving & { onClose(): void }) {
  const [place, setPlace] = useState(last?.folder ? "folder" : "library");
  const [scope, setScope] = useState(last?.is_whole_site ? "site" : "section");
  const save = (field: FieldOf) => {
    onClose();
    return start({
      url: field("url"),
      limit: Number(field("limit")),
      is_whole_site: scope === "site",
      excluding: field("excluding")
        .split(/[\s,]+/)
        .filter(Boolean)
        .map((words) => `*${words}*`),
      ignores_robots: field("robots") !== "",
      folder: field("folder") || undefined,
      ...whereOf(field),
    });
  };
  return (
    <Modal title="Save a site" onClose={onClose}>
      <form class="stack" onSubmit={submitted(save)}>
        <p class="note">
          Tabreel follows the site's links. It presses nothing, and follows no link that acts.
        </p>
        <label>
          The first page <input name="url" defaultValue={last?.url} placeholder="Its address" required />
        </label>
        <div class="pairs match">
          <label>
            Which pages
            <select {...bound(scope, setScope)}>
              <option value="section">Those under it</option>
              <option value="site">The whole site</option>
            </select>
          </label>
          <label>
            Pages, at most
            <input
              name="limit"
              type="number"
              min="1"
              max={MOST_PAGES}
              defaultValue={String(last?.limit ?? 500)}
              required
            />
          </label>
        </div>
        <label>
          Leave out addresses that contain{" "}
          <input
            name="excluding"
            defaultValue={last?.excluding.map((it) => it.slice(1, -1)).join(" ")}
            placeholder="Such as /archive/"
          />
        </label>
        <label>
          Keep them
          <select {...bound(place, setPlace)}>
            <option value="library">In the library</option>
            <option value="folder">As Markdown files, in a folder</option>
          </select>
        </label>
        {place === "folder" && (
          <label>
            The folder{" "}
            <input
              name="folder"
              defaultValue={last?.folder ?? ""}
              placeholder="Such as ~/Documents/Handbook"
              required
            />
          </label>
        )}
        <WhereField initial={last} />
        <label class="row">
          <input type="checkbox" name="robots" defaultChecked={last?.ignores_robots} />
          <span>The site is mine to read, even where it keeps crawlers out</span>
        </label>
        <button type="submit" class="primary">
          Save the pages
        </button>
      </form>
    </Modal>
  );
}
