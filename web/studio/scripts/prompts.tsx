// What a browser draws outside the page, and so outside the picture: a select's list, dialogs and the file chooser.

import type { State } from "../../operations";
import { FileButton, Modal, submitted } from "../parts/forms";
import { attempt } from "../parts/toasts";
import { command, keepFiles } from "../server";

export function Prompts({ view: { choice, dialog, wants_files } }: { view: State["view"] }) {
  if (choice) {
    return (
      <Modal key="choice" title="Choose an option" onClose={() => command({ do: "choose", option: null })}>
        <ul class="list">
          {choice.options.map((option) => (
            <li key={option}>
              <button type="button" onClick={() => command({ do: "choose", option })}>
                {option || "(empty)"}
              </button>
            </li>
          ))}
        </ul>
      </Modal>
    );
  }
  if (dialog) {
    const [kind, message] = dialog;
    const dismiss = () => command({ do: "answer", accept: false, text: "" });
    return (
      <Modal key="dialog" title="The page says" onClose={dismiss}>
        <form
          class="stack"
          onSubmit={submitted((field) => command({ do: "answer", accept: true, text: field("text") }))}
        >
          <p>{message || "Leave this page?"}</p>
          {kind === "prompt" && <input name="text" aria-label="Your answer" />}
          <div class="row">
            <button type="submit" class="primary">
              OK
            </button>
            {kind !== "alert" && (
              <button type="button" onClick={dismiss}>
                Cancel
              </button>
            )}
          </div>
        </form>
      </Modal>
    );
  }
  if (wants_files === null) return null;
  const attach = async (chosen: File[]) => {
    await attempt(keepFiles(chosen).then((files) => command({ do: "attach", files })));
  };
  return (
    <Modal key="files" title="The page asks for a file" onClose={() => attach([])}>
      <p class="note">A copy is kept in Tabreel's uploads folder, so that the script can use it again.</p>
      <FileButton multiple={wants_files} onFiles={attach}>
        Choose a file
      </FileButton>
    </Modal>
  );
}
