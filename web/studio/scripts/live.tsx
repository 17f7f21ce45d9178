// The live view: a picture of our own browser that passes the mouse and the keys on to it.

import type { JSX } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import type { State } from "../../operations";
import { Empty, Spinner } from "../parts/feedback";
import { submitted } from "../parts/forms";
import { Icon, IconButton } from "../parts/icon";
import { command, picture } from "../server";
import { useStore } from "../store";
import { control } from "./actions";
import { Prompts } from "./prompts";

/** As `SIZE` in `crates/browser/src/cdp/screencast.rs`. */
const [WIDTH, HEIGHT] = [1280, 880];

function pointOf({ currentTarget, clientX, clientY }: JSX.TargetedMouseEvent<HTMLElement>) {
  const { x, y, width, height } = currentTarget.getBoundingClientRect();
  return { x: ((clientX - x) / width) * WIDTH, y: ((clientY - y) / height) * HEIGHT };
}

function keysHeld({ ctrlKey, metaKey, altKey, shiftKey }: KeyboardEvent | MouseEvent): string[] {
  const held = [ctrlKey && "Control", metaKey && "Meta", altKey && "Alt", shiftKey && "Shift"];
  return held.filter((key) => key !== false);
}

function forwardKey(event: KeyboardEvent): void {
  const { key, ctrlKey, metaKey, shiftKey } = event;
  const isCommand = (ctrlKey || metaKey) && !event.getModifierState("AltGraph");
  if (key === "Escape" && shiftKey) document.querySelector<HTMLElement>(".work button")?.focus();
  // Pasting comes as an event of its own, with this browser's clipboard.
  if (
    (key === "Escape" && shiftKey) ||
    (isCommand && key === "v") ||
    /^(Shift|Control|Alt|Meta|Dead|Process)/.test(key)
  )
    return;
  event.preventDefault();
  const isLetter = [...key].length === 1 && !isCommand;
  command({ do: "key", key: [...(isLetter ? [] : keysHeld(event)), key].join("+") });
}

export function Live({ state, isWide, onWide }: { state: State; isWide: boolean; onWide(): void }) {
  const { view, picked, mode } = state;
  const [isPicking, setPicking] = useState(false);
  const [url, address] = [view.tabs[view.shown]?.url ?? "", useRef<HTMLInputElement>(null)];
  useEffect(() => {
    if (address.current) address.current.value = url;
  }, [url]);
  const [x = 0, y = 0, width = 0, height = 0] = picked?.area ?? [];
  const share = (length: number, whole: number) => `${(length / whole) * 100}%`;

  const press = (event: JSX.TargetedMouseEvent<HTMLElement>) => {
    const right = event.button === 2;
    if (event.button !== 0 && (!right || isPicking)) return;
    const isDown = event.type === "mousedown";
    if (!isPicking)
      command({
        do: isDown ? "down" : "up",
        ...pointOf(event),
        clicks: Math.min(event.detail, 3),
        right,
        keys: keysHeld(event).join("+"),
      });
    else if (isDown) command({ do: "pick", ...pointOf(event) });
    else setPicking(false);
    if (isDown && !isPicking && picked?.area) command({ do: "unpick" });
  };
  return (
    <div class="window">
      <form class="row" onSubmit={submitted((field) => command({ do: "go", url: field("url") }))}>
        <IconButton icon="back" label="Back" onClick={() => command({ do: "back" })} />
        <IconButton icon="again" label="Start over" onClick={() => control({ do: "start_over" })} />
        <input ref={address} class="grow" name="url" aria-label="Address" disabled={mode === "running"} />
        <button
          type="button"
          aria-pressed={isPicking}
          disabled={mode === "running"}
          onClick={() => setPicking(!isPicking)}
        >
          <Icon name="pick" /> Pick
        </button>
        <IconButton icon="wide" label="Enlarge" pressed={isWide} onClick={onWide} />
      </form>
      {view.tabs.length > 1 && (
        <div class="segments">
          {view.tabs.map(({ id, title }, index) => (
            <button
              key={id}
              type="button"
              class="cut"
              aria-pressed={index === view.shown}
              onClick={() => command({ do: "show", index })}
            >
              {title || "New tab"}
            </button>
          ))}
        </div>
      )}
      <div
        class={isPicking ? "screen picking" : "screen"}
        role="application"
        aria-label="The page. Shift and Escape leaves it."
        // biome-ignore lint/a11y/noNoninteractiveTabindex: it takes keys, as an application does.
        tabIndex={0}
        onMouseDown={press}
        onMouseUp={press}
        onContextMenu={(event) => event.preventDefault()}
        onMouseMove={(event) =>
          command({ do: "move", ...pointOf(event), held: event.buttons === 1 && !isPicking })
        }
        onWheel={(event) => {
          event.preventDefault();
          command({ do: "wheel", ...pointOf(event), across: event.deltaX, down: event.deltaY });
        }}
        onKeyDown={forwardKey}
        onPaste={({ clipboardData }) => command({ do: "paste", text: clipboardData?.getData("text") ?? "" })}
      >
        {view.tabs.length > 0 && !view.is_opening && <Picture />}
        {view.is_opening && <Spinner>Opening a private browser...</Spinner>}
        {view.tabs.length === 0 && !view.is_opening && (
          <Empty icon="tabs" title="No page is open">
            Press Start over, or type an address.
          </Empty>
        )}
        {picked?.area && (
          <span
            class="outline"
            style={{
              left: share(x, WIDTH),
              top: share(y, HEIGHT),
              width: share(width, WIDTH),
              height: share(height, HEIGHT),
            }}
          />
        )}
      </div>
      <p class="note" role="status">
        {isPicking && "Click something on the page to see how a script can find it. "}
        {mode === "recording" &&
          !isPicking &&
          "Use the page as you always do. To make some text a result, select it and copy it. "}
        <span class="keys-hint">Keys go to the page. Shift+Esc leaves it.</span>
      </p>
      <Prompts view={view} />
    </div>
  );
}

function Picture() {
  const jpeg = useStore(picture);
  return jpeg ? (
    <img src={`data:image/jpeg;base64,${jpeg}`} alt="" draggable={false} />
  ) : (
    <Spinner>Loading...</Spinner>
  );
}
