// Setting up the extension.

import { Problem, Spinner, Warnings } from "../parts/feedback";
import { Icon } from "../parts/icon";
import { copy } from "../parts/toasts";
import { call, type Output } from "../server";
import { useTask } from "../task";

export function Connect({ isConnected }: { isConnected: boolean }) {
  const setUp = useTask<Output<"set_up">>("set up");
  const { extension_dir: folder, firefox_extension: forFirefox } = setUp.value ?? {};
  return (
    <div class="card start">
      <h2 class="row">
        <Icon name="tabs" /> Connect your browser {isConnected && <span class="badge good">Connected</span>}
      </h2>
      <p class="note">
        A small extension lets Tabreel see the tabs that you are logged in to. It acts only on sites that you
        allow.
      </p>
      <Problem error={setUp.error} />
      <Warnings of={setUp.value?.warnings} />
      {forFirefox && (
        <p>
          In Firefox, go to <code>about:debugging</code>, choose This Firefox, press Load Temporary Add-on,
          and choose <Path path={forFirefox} />
        </p>
      )}
      {folder && !isConnected ? (
        <>
          <ol class="numbered">
            <li>
              In Chrome, Edge or Brave, go to <code>chrome://extensions</code> and turn on Developer mode.
            </li>
            <li>
              Press Load unpacked, and choose <Path path={folder} />
            </li>
          </ol>
          <Spinner>Waiting for your browser...</Spinner>
        </>
      ) : (
        <button
          type="button"
          class={isConnected ? "" : "primary"}
          disabled={setUp.busy}
          onClick={() => setUp.start(() => call("set_up", {}))}
        >
          Set up the extension{isConnected && " again"}
        </button>
      )}
    </div>
  );
}

function Path({ path }: { path: string }) {
  return (
    <>
      <code>{path}</code>{" "}
      <button type="button" class="quiet" onClick={() => copy(path)}>
        Copy
      </button>
    </>
  );
}
