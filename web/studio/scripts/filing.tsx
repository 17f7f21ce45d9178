// What can be done with a script as a whole. The window's drafts go wherever the script goes.

import { useState } from "preact/hooks";
import { download } from "../parts/downloads";
import { FormDialog, Menu } from "../parts/forms";
import { attempt, attemptChange, toast } from "../parts/toasts";
import { address, go, route } from "../route";
import { call } from "../server";
import { moveKept } from "../store";
import { noteChange } from "../task";
import { keyOf } from "./actions";

export function openNew(script: string): void {
  moveKept(keyOf(script), null);
  go("scripts", script);
}

export async function restoreScript(id: string): Promise<void> {
  moveKept(`deleted/${id}/`, keyOf(await call("restore_script", { id })));
}

export function ScriptMenu({ name: script, title }: { name: string; title: string }) {
  const [isRenaming, setRenaming] = useState(false);
  const isOpen = () => route.value.screen === "scripts" && route.value.thing === script;
  const rename = async (title: string) => {
    const name = await call("rename_script", { script, title });
    moveKept(keyOf(script), keyOf(name));
    if (isOpen()) location.replace(address("scripts", name));
    if (!isOpen() || name === script) noteChange();
  };
  const remove = async () => {
    const id = await call("delete_script", { script });
    moveKept(keyOf(script), `deleted/${id}/`);
    if (isOpen()) go("scripts");
    toast(`Deleted “${title}”.`, { undo: () => restoreScript(id) });
  };
  const actions = {
    "Run for each row...": () => go("scripts", script, "rows"),
    "Schedule...": () => go("scripts", script, "schedule"),
    "Rename...": () => setRenaming(true),
    Duplicate: () => attempt(call("duplicate_script", { script }).then(openNew)),
    "Export the script": () => attempt(download({ of: "script", script })),
    "Export as a Playwright test": () => attempt(download({ of: "playwright", script })),
    Delete: () => attemptChange(remove()),
  };
  return (
    <>
      <Menu label={`More for ${title}`} actions={actions} />
      {isRenaming && (
        <FormDialog
          title="Rename the script"
          action="Rename"
          onSubmit={(field) => rename(field("title"))}
          onClose={() => setRenaming(false)}
        >
          <label>
            Name <input name="title" defaultValue={title} required />
          </label>
          <p class="note">It keeps its past runs, its conversation and its schedules.</p>
        </FormDialog>
      )}
    </>
  );
}
