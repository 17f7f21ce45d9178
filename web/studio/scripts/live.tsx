// The live view: a picture of our own browser that passes the mouse and the keys on to it.

import type { JSX } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import type { State } from "../../operations";
import { Empty, Spinner } from "../parts/feedback";
import { submitted } from "../parts/forms";
import { Icon, IconButton } from "../parts/icon";
import { command, picture } from "../server";
import { Store, useStore } from "../store";
import { control } from "./actions";
import { Prompts } from "./prompts";

/** As `SIZE` in `crates/browser/src/cdp/screencast.rs`. */
const [WIDTH, HEIGHT] = [1280, 880];

const ARROWS: Record<string, [number, number]> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
};

/** Whether the next click on the page picks an element, and what for. */
export const picking = new Store<"element" | "list" | null>(null);

export function startPicking(what: "element" | "list"): void {
  picking.set(what);
  document.querySelector<HTMLElement>(".screen")?.focus();
}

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
  if (key === "Escape" && shiftKey)
    document.querySelector<HTMLElement>(".viewer .card :is(button, select), .work button")?.focus();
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
  const sought = useStore(picking);
  const isPicking = sought !== null;
  const [aim, setAim] = useState<{ x: number; y: number } | null>(null);
  const isPressed = useRef(false);
  useEffect(() => () => picking.set(null), [mode]);
  const [url, address] = [view.tabs[view.shown]?.url ?? "", useRef<HTMLInputElement>(null)];
  useEffect(() => {
    if (address.current) address.current.value = url;
  }, [url]);
  const [x = 0, y = 0, width = 0, height = 0] = picked?.area ?? [];
  const share = (length: number, whole: number) => `${(length / whole) * 100}%`;

  const pick = (point: { x: number; y: number }) => {
    command({ do: "pick", ...point });
    picking.set(null);
  };
  const steer = (event: KeyboardEvent) => {
    const [from, [across, down] = [0, 0]] = [aim ?? { x: WIDTH / 2, y: HEIGHT / 2 }, ARROWS[event.key]];
    const moved = (at: number, way: number, most: number) =>
      Math.min(Math.max(at + way * (event.shiftKey ? 4 : 20), 1), most - 1);
    if (event.key === "Tab") return;
    event.preventDefault();
    if (event.key === "Enter" || event.key === " ") pick(from);
    else if (event.key === "Escape") picking.set(null);
    else if (event.key.startsWith("Page"))
      command({ do: "wheel", ...from, across: 0, down: event.key === "PageUp" ? -600 : 600 });
    else setAim({ x: moved(from.x, across, WIDTH), y: moved(from.y, down, HEIGHT) });
  };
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
    else if (!isDown && isPressed.current) pick(pointOf(event));
    isPressed.current = isDown;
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
          onClick={() => (isPicking ? picking.set(null) : startPicking("element"))}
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
        onKeyDown={isPicking ? steer : forwardKey}
        onPaste={({ clipboardData }) => command({ do: "paste", text: clipboardData?.getData("text") ?? "" })}
      >
        {view.tabs.length > 0 && !view.is_opening && <Picture />}
        {view.is_opening && <Spinner>Opening a private browser...</Spinner>}
        {view.tabs.length === 0 && !view.is_opening && (
          <Empty icon="tabs" title="No page is open">
            Press Start over, or type an address.
          </Empty>
        )}
        {isPicking && aim && (
          <span class="aim" style={{ left: share(aim.x, WIDTH), top: share(aim.y, HEIGHT) }} />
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
        {isPicking &&
          `Click something ${sought === "list" ? "in the list" : "on the page"}, or aim with the arrow keys and press Enter. `}
        {mode === "recording" &&
          !isPicking &&
          "Use the page as you always do. To make some text a result, select it and copy it. "}
        {!isPicking && <span class="keys-hint">Keys go to the page. Shift+Esc leaves it.</span>}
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
