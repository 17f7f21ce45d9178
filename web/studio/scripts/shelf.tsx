// The list of scripts.

import { useState } from "preact/hooks";
import { counted } from "../../words";
import { Deleted } from "../parts/deleted";
import { Empty, Problem, Spinner } from "../parts/feedback";
import { FileButton, FormDialog } from "../parts/forms";
import { attempt, toast } from "../parts/toasts";
import { address, go } from "../route";
import { call, sendFiles } from "../server";
import { useLoad, useTask } from "../task";
import { openNew, restoreScript, ScriptMenu } from "./filing";

export function SampleButton() {
  const open = () => attempt(call("sample_script", {}).then((name) => go("scripts", name)));
  return (
    <button type="button" onClick={open}>
      Open the sample
    </button>
  );
}

export function Shelf() {
  const { value, error } = useLoad((following) => call("list_scripts", {}, following), []);
  const deleted = useLoad((following) => call("deleted_scripts", {}, following), []);
  const [isAsking, setAsking] = useState(false);
  const importing = useTask<void>();
  const bringIn = (files: File[]) =>
    importing.start(async () => {
      const { script, notes } = await call("import_script", { upload: await sendFiles(files) });
      toast(
        ["The script was imported. Look over its steps before you run it.", ...notes.slice(0, 3)].join(" "),
      );
      openNew(script);
    });
  return (
    <div class="page">
      <div class="row wrap heading">
        <h1 class="grow">Scripts</h1>
        <SampleButton />
        <FileButton accept=".yaml,.yml,.json,.side" onFiles={bringIn}>
          Import
        </FileButton>
        <button type="button" class="primary" onClick={() => setAsking(true)}>
          New script
        </button>
      </div>
      <Problem error={error ?? importing.error} />
      {!value && !error && <Spinner>Loading...</Spinner>}
      {value?.scripts.length === 0 && (
        <Empty icon="scripts" title="No scripts yet">
          Do a task once while Tabreel records, and it can do it again whenever you like.
        </Empty>
      )}
      <div class="tiles">
        {value?.scripts.map(({ name, title, description, start_url, step_count, error }) => (
          <div key={name} class="card script">
            <a href={address("scripts", name)}>
              <strong class="cut">{title || name}</strong>
            </a>
            <span class="cut note">{description || start_url}</span>
            <div class="row">
              <span class={error ? "badge bad" : "badge"}>
                {error ? "Has an error" : counted(step_count, "step")}
              </span>
              <span class="grow" />
              <ScriptMenu name={name} title={title || name} />
            </div>
          </div>
        ))}
      </div>
      <Deleted
        things={deleted.value}
        note="They stay here for 30 days, with their runs."
        restore={restoreScript}
      />
      {isAsking && (
        <FormDialog
          title="New script"
          action="Create"
          onSubmit={(field) =>
            call("new_script", { title: field("name"), start_url: field("start") }).then(openNew)
          }
          onClose={() => setAsking(false)}
        >
          <label>
            Name <input name="name" placeholder="Renew my loans" required />
          </label>
          <label>
            Where it starts <input name="start" placeholder="https://example.com" required />
          </label>
        </FormDialog>
      )}
    </div>
  );
}
