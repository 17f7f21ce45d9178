// Importing, exporting and reading bookmarks. Each goes on when the screen is left.

import { useState } from "preact/hooks";
import type { Following } from "../../failure";
import { counted } from "../../words";
import { download, type Wanted } from "../parts/downloads";
import { Problem, Spinner, Warnings } from "../parts/feedback";
import { FileButton, Modal, submitted } from "../parts/forms";
import { toast } from "../parts/toasts";
import { call, sendFiles } from "../server";
import { noteChange, useLoad, useTask } from "../task";
import { SiteForm, SiteProgress, useSiteSaving } from "./site";

type Notes = ({ message: string } | string)[];
type Work = (following: Following) => Promise<Notes>;

const bringIn =
  (files: File[]): Work =>
  async (following) => {
    const { added, updated, unchanged, damaged, warnings } = await call(
      "import_library",
      { upload: await sendFiles(files) },
      following,
    );
    toast(
      `${counted(added, "gem")} added, ${updated} updated, ${unchanged} already there${damaged ? `, ${damaged} damaged` : ""}.`,
    );
    return warnings.slice(0, 3);
  };

const writeOut =
  (folder: string): Work =>
  async (following) => {
    const { count, edited, blocked, ...written } = await call("export_library", { folder }, following);
    toast(`Wrote ${counted(count, "note")} to ${written.folder}.`);
    return [
      edited > 0 && `Left ${counted(edited, "note")} that you have edited.`,
      blocked > 0 && `Left out ${counted(blocked, "gem")} from sites that are blocked.`,
    ].filter((note) => note !== false);
  };

const fetching =
  (wanted: Wanted): Work =>
  (following) =>
    download(wanted, following).then(() => []);

const restore =
  (files: File[]): Work =>
  async () => {
    const { gems, earlier } = await call("restore_backup", { upload: await sendFiles(files) });
    toast(`The library now has the backup's ${counted(gems, "gem")}.`);
    return earlier ? [`The library as it was before is kept in ${earlier}.`] : [];
  };

export function Transfer() {
  const task = useTask<Notes>("transfer");
  const [isAsking, setAsking] = useState(false);
  const [site, [isAskingSite, setAskingSite]] = [useSiteSaving(), useState(false)];
  const start = (work: Work) => {
    setAsking(false);
    return task.start((following) => work(following).finally(noteChange));
  };
  return (
    <>
      <Bookmarks />
      <SiteProgress {...site} onChange={() => setAskingSite(true)} />
      <Problem error={task.error} />
      {task.busy ? <Spinner>Working... {task.phase}</Spinner> : <Warnings of={task.value} />}
      <div class="row wrap">
        <FileButton multiple disabled={task.busy} onFiles={(files) => start(bringIn(files))}>
          Import
        </FileButton>
        <button type="button" disabled={task.busy} onClick={() => setAsking(true)}>
          Export or back up
        </button>
        <button type="button" disabled={site.task.busy} onClick={() => setAskingSite(true)}>
          Save a site
        </button>
      </div>
      {isAskingSite && <SiteForm {...site} onClose={() => setAskingSite(false)} />}
      {isAsking && (
        <Modal title="Export or back up the library" onClose={() => setAsking(false)}>
          <p class="note">Each gem becomes a Markdown note, which Obsidian opens and Import restores.</p>
          <button type="button" class="primary" onClick={() => start(fetching({ of: "notes" }))}>
            Download the notes as a zip file
          </button>
          <form class="stack" onSubmit={submitted((field) => start(writeOut(field("folder"))))}>
            <label>
              Or keep them in a folder <input name="folder" defaultValue="~/Tabreel library" required />
            </label>
            <button type="submit">Write the notes</button>
          </form>
          <hr />
          <p class="note">
            A backup is one file with every version and picture. Restoring it replaces the library, and keeps
            a copy of what was there.
          </p>
          <div class="pairs">
            <button type="button" onClick={() => start(fetching({ of: "backup" }))}>
              Download a backup
            </button>
            <FileButton accept=".db" onFiles={(files) => start(restore(files))}>
              Restore a backup
            </FileButton>
          </div>
        </Modal>
      )}
    </>
  );
}

function Bookmarks() {
  const unread = useLoad((following) => call("unread_bookmarks", {}, following), []).value ?? 0;
  const reading = useTask<Notes>("bookmarks");
  const read: Work = async (following) => {
    const { read, failed, warnings } = await call("read_bookmarks", {}, following).finally(noteChange);
    toast(`Read ${counted(read, "page")}${failed ? `, and ${failed} could not be read` : ""}.`);
    return warnings.slice(0, 3);
  };
  return (
    <>
      {reading.busy && (
        <div class="row">
          <span class="grow">
            <Spinner>Reading... {reading.phase}</Spinner>
          </span>
          <button type="button" onClick={reading.stop}>
            Stop
          </button>
        </div>
      )}
      {!reading.busy && unread > 0 && (
        <button type="button" onClick={() => reading.start(read)}>
          Read {counted(unread, "bookmarked page")}
        </button>
      )}
      <Problem error={reading.error} />
      {!reading.busy && <Warnings of={reading.value} />}
    </>
  );
}
