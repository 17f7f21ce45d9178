// The Scripts screen: the list of scripts, or the one that is open.

import { useState } from "preact/hooks";
import { counted, Empty, Problem, Spinner } from "../parts/feedback";
import { Modal, submitted } from "../parts/forms";
import { attempt } from "../parts/toasts";
import { address, go } from "../route";
import { call } from "../server";
import { useLoad, useTask } from "../store";
import { Workspace } from "./workspace";

export function Scripts({ thing }: { thing: string }) {
  return thing ? <Workspace key={thing} name={thing} /> : <Shelf />;
}

export function SampleButton() {
  const open = () => attempt(call("sample_script", {}).then((name) => go("scripts", name)));
  return (
    <button type="button" onClick={open}>
      Open the sample
    </button>
  );
}

function Shelf() {
  const { value, error } = useLoad(() => call("list_scripts", {}), []);
  const [isAsking, setAsking] = useState(false);
  return (
    <div class="page">
      <div class="row">
        <h1 class="grow">Scripts</h1>
        <SampleButton />
        <button type="button" class="primary" onClick={() => setAsking(true)}>
          New script
        </button>
      </div>
      <Problem error={error} />
      {!value && !error && <Spinner>Loading...</Spinner>}
      {value?.scripts.length === 0 && (
        <Empty icon="scripts" title="No scripts yet">
          Do a task once while Tabreel records, and it can do it again whenever you like.
        </Empty>
      )}
      <div class="tiles">
        {value?.scripts.map(({ name, title, description, start_url, step_count, error }) => (
          <a key={name} class="card" href={address("scripts", name)}>
            <strong class="cut">{title || name}</strong>
            <span class="cut note">{description || start_url}</span>
            <span class={error ? "badge bad" : "badge"}>
              {error ? "Has an error" : counted(step_count, "step")}
            </span>
          </a>
        ))}
      </div>
      {isAsking && <NewScript onClose={() => setAsking(false)} />}
    </div>
  );
}

function NewScript({ onClose }: { onClose(): void }) {
  const creating = useTask<void>();
  const create = (script: string, start_url: string) =>
    creating.start(async () => {
      go("scripts", (await call("create_script", { script, start_url })).script);
    });
  return (
    <Modal title="New script" onClose={onClose}>
      <form
        class="stack"
        onSubmit={submitted((field) =>
          create(
            field("name")
              .replace(/[^\p{L}\p{N} _-]+/gu, " ")
              .replace(/ +/g, " ")
              .trim(),
            field("start").trim(),
          ),
        )}
      >
        <label>
          Name <input name="name" placeholder="Renew my loans" required />
        </label>
        <label>
          Where it starts <input name="start" placeholder="https://example.com" required />
        </label>
        <Problem error={creating.error} />
        <button type="submit" class="primary" disabled={creating.busy}>
          Create
        </button>
      </form>
    </Modal>
  );
}
