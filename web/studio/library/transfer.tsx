// Importing and exporting. Each goes on when the screen is left.

import { useState } from "preact/hooks";
import type { Following } from "../../failure";
import { counted } from "../../words";
import { download } from "../parts/downloads";
import { Problem, Spinner, Warnings } from "../parts/feedback";
import { FileButton, Modal, submitted } from "../parts/forms";
import { toast } from "../parts/toasts";
import { call, sendFiles } from "../server";
import { noteChange, useTask } from "../task";

type Notes = ({ message: string } | string)[] | undefined;

async function bringIn(files: File[], following: Following): Promise<Notes> {
  const upload = await sendFiles(files);
  const { added, updated, unchanged, damaged, warnings } = await call(
    "import_library",
    { upload },
    following,
  ).finally(noteChange);
  toast(
    `${counted(added, "gem")} added, ${updated} updated, ${unchanged} already there${damaged ? `, ${damaged} damaged` : ""}.`,
  );
  return warnings.slice(0, 3);
}

async function writeOut(folder: string, following: Following): Promise<Notes> {
  const written = await call("export_library", { folder }, following);
  toast(`Wrote ${counted(written.count, "note")} to ${written.folder}.`);
  return written.edited ? [`Left ${counted(written.edited, "note")} that you have edited.`] : [];
}

export function Transfer() {
  const task = useTask<Notes>("transfer");
  const [isAsking, setAsking] = useState(false);
  const start = (work: (following: Following) => Promise<Notes>) => {
    setAsking(false);
    return task.start(work);
  };
  return (
    <>
      <Problem error={task.error} />
      {task.busy ? <Spinner>Working... {task.phase}</Spinner> : <Warnings of={task.value} />}
      <div class="pairs">
        <FileButton
          multiple
          disabled={task.busy}
          onFiles={(files) => start((following) => bringIn(files, following))}
        >
          Import
        </FileButton>
        <button type="button" disabled={task.busy} onClick={() => setAsking(true)}>
          Export
        </button>
      </div>
      {isAsking && (
        <Modal title="Export the library" onClose={() => setAsking(false)}>
          <p class="note">Each gem becomes a Markdown note, which Obsidian opens and Import restores.</p>
          <button
            type="button"
            class="primary"
            onClick={() => start((following) => download({ of: "notes" }, following).then(() => []))}
          >
            Download the notes as a zip file
          </button>
          <hr />
          <form
            class="stack"
            onSubmit={submitted((field) => start((following) => writeOut(field("folder"), following)))}
          >
            <label>
              Or keep them in a folder <input name="folder" defaultValue="~/Tabreel library" required />
            </label>
            <button type="submit">Write the notes</button>
          </form>
        </Modal>
      )}
    </>
  );
}
