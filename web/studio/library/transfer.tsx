// Importing and exporting.

import { useState } from "preact/hooks";
import { counted, Problem, Spinner, Warnings } from "../parts/feedback";
import { FileButton, Modal, submitted } from "../parts/forms";
import { toast } from "../parts/toasts";
import { call, sendFiles } from "../server";
import { useTask } from "../store";

export function Transfer({ onChange }: { onChange(): void }) {
  const task = useTask<{ message: string }[]>();
  const [isAsking, setAsking] = useState(false);
  const bringIn = (files: File[]) =>
    task.start(async (following) => {
      const batch = crypto.randomUUID();
      await sendFiles(files, batch);
      const { added, updated, unchanged, damaged, warnings } = await call(
        "import_library",
        { batch },
        following,
      );
      toast(
        `${counted(added, "gem")} added, ${updated} updated, ${unchanged} already there${damaged ? `, ${damaged} damaged` : ""}.`,
      );
      onChange();
      return warnings.slice(0, 3);
    });
  const writeOut = (folder: string) =>
    task.start(async (following) => {
      setAsking(false);
      const written = await call("export_library", { folder }, following);
      const left = written.edited ? ` Left ${counted(written.edited, "note")} that you have edited.` : "";
      toast(`Wrote ${counted(written.count, "note")} to ${written.folder}.${left}`);
      return [];
    });
  return (
    <>
      <Problem error={task.error} />
      <Warnings of={task.value} />
      {task.busy && <Spinner>Working... {task.phase}</Spinner>}
      <div class="pairs">
        <FileButton multiple disabled={task.busy} onFiles={bringIn}>
          Import
        </FileButton>
        <button type="button" disabled={task.busy} onClick={() => setAsking(true)}>
          Export
        </button>
      </div>
      {isAsking && (
        <Modal title="Export the library" onClose={() => setAsking(false)}>
          <form class="stack" onSubmit={submitted((field) => writeOut(field("folder")))}>
            <p class="note">Each gem becomes a Markdown note, which Obsidian opens and Import restores.</p>
            <label>
              Folder <input name="folder" defaultValue="~/Tabreel library" required />
            </label>
            <button type="submit" class="primary">
              Write the notes
            </button>
          </form>
        </Modal>
      )}
    </>
  );
}
