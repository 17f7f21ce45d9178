// Generated from `crates/browser/src/messages`. After changing one, run: REGENERATE=1 cargo test -p tabreel generated

export type LoadState = { url: string; origin: string; content_type: string; state: ReadyState; age: number; hidden: boolean; scripted: boolean; text: number; digest: number; changes: number; empty: boolean; vacancy: boolean; indicator: Indicator; activity?: Activity | null };

export type ReadyState = "loading" | "interactive" | "complete";

export type Indicator = "none" | "spinner" | "stated";

export type Activity = { whole: boolean; timer?: number | null; answer?: number | null; queued?: number; socket: boolean; failed: boolean; posting: boolean; requests: Array<PendingRequest>; work?: Array<Work> };

export type PendingRequest = { url: string; age: number };

export type Work = { kind?: WorkKind; latest?: boolean; since?: number; age?: number; round?: number; answered?: boolean; delay?: number; url?: string; heard?: number | null };

export type WorkKind = "timer" | "request" | "task" | "animation" | "write" | "reply";

export type Snapshot = { items: Array<unknown>; frames: Array<FrameBox>; url: string; origin: string; base: string; status: number; changes: number; suspects: number };

export type FrameBox = { element: number; backdrop?: Array<number> | null; share: number };

export type Selected = { items: Array<unknown>; url: string; origin: string; base: string; frame?: number | null; routed: boolean };

export type Survey = { tracks: Array<Track>; more: boolean };

export type Track = { track: number; offset: number; extent: number; view: number; sideways: boolean; element: number; feed: boolean; hollow: boolean; wide: boolean; loses: boolean; redraws: boolean; list?: Array<number> | null; lists: Array<Array<number>> };

export type Rows = { items: Array<unknown>; head: Array<unknown>; foot: Array<unknown>; total?: number | null; wide: boolean; frames: Array<FrameBox>; position: Position; next: number; filled: boolean; waiting: boolean; short: boolean; changes: number };

export type Position = { offset: number; extent: number; view: number };

export type Sample = { texts: Array<string>; position: Position };

export type Press = "pressed" | "none" | "unsafe" | "not_allowed" | "resting" | "strayed";

export type Spot = { document: string; element: number; area: Array<number>; options?: Array<string> | null; inside?: Point | null };

export type Point = { x: number; y: number };

export type Obstacle = { obstacle: "gone" }
  | { obstacle: "hidden" }
  | { obstacle: "disabled" }
  | { obstacle: "moving" }
  | { obstacle: "outside" }
  | { obstacle: "changed" }
  | { obstacle: "unfit" }
  | { obstacle: "unfocused" }
  | { obstacle: "covered"; by: number }
  | { obstacle: "too_long"; most: number }
  | { obstacle: "no_option"; options: Array<string> }
  | { obstacle: "beside"; width: number; height: number }
  | { obstacle: "interrupted" }
  | { obstacle: "strayed" }
  | { obstacle: "no_chooser" };

export type Delivery = { way: Way; select_all?: string | null; bare: boolean };

export type Way = "whole" | "keys" | "paste" | "usual";

export type Report = { happened: "dom"; seen: RawSnapshot; top: boolean; time: number }
  | { happened: "shown"; seen: RawSnapshot; time: number }
  | { happened: "press"; element: number; at: Point; right: boolean; modifiers: Array<string> }
  | { happened: "released"; focused?: number | null }
  | { happened: "drag"; drag: Dragged }
  | { happened: "abandoned" }
  | { happened: "missed"; gesture: Missed }
  | { happened: "hover"; element: number }
  | { happened: "double" }
  | { happened: "answered" }
  | { happened: "fill"; world: string; element: number; text: string; before: string; secret: boolean }
  | { happened: "type"; text: string }
  | { happened: "select"; element: number; options: Array<string>; several: boolean }
  | { happened: "check"; element: number; checked: boolean }
  | { happened: "upload"; element: number; files: Array<string> }
  | { happened: "copy"; element: number }
  | { happened: "key"; key: string }
  | { happened: "leaving" }
  | { happened: "arrived"; url: string; by?: Travel | null; time: number }
  | { happened: "dialog"; message: string; accepted: boolean; text?: string | null }
  | { happened: "download" };

export type RawSnapshot = { items: Array<unknown>; frames: Array<number>; url: string; origin: string; title: string; status: number; document: string; world: string; entry?: string; matches: Array<Array<number> | null>; changes?: number; unheard?: boolean };

export type Dragged = { by: Point; over?: number | null; to_at: Point; dropped: boolean };

export type Missed = "drawing" | "drag_with_keys" | "drag_away" | "drop_from_outside" | "long_press" | "long_text" | "middle_click" | "paste" | "pinch" | "wheel" | "unseen";

export type Travel = "back" | "forward" | "reload";

export type Held = { kind?: Holder; text?: string; partial?: boolean; secret?: boolean; completed?: boolean; decimal_comma?: boolean; row?: string | null; around?: string; items?: Array<string>; idle?: boolean; days?: Array<Array<number>>; date_format?: string | null; deferred?: boolean; range?: Range | null };

export type Holder = "list" | "line" | "plain" | "rich" | "other";

export type Range = { least: number; now: number; most: number; across: number; down: number };

export type Calendar = { readings: Array<Array<number>>; distance: number; next?: number | null; year?: number | null; confirm?: number | null; chosen: boolean };

export type Request = { op: "load_state"; after: Request | null }
  | { op: "place" }
  | { op: "frame_of"; element: number; children: Array<ChildFrame> }
  | { op: "finish" }
  | { op: "snapshot" }
  | { op: "download"; address: string | null; most: number }
  | { op: "selected" }
  | { op: "backdrop"; colour: Array<number> | null }
  | { op: "survey" }
  | { op: "state"; track: number }
  | { op: "edge"; track: number; end: boolean }
  | { op: "prepended"; track: number; length: number }
  | { op: "rows"; track: number; offset: number | null }
  | { op: "whole_rows"; track: number }
  | { op: "next_list"; track: number }
  | { op: "sample"; track: number; share: number }
  | { op: "press"; allowed: boolean; fruitful: boolean }
  | { op: "sweep"; milliseconds: number }
  | { op: "show_frame"; element: number }
  | { op: "scope"; elements: Array<number>; queries: Array<Query> }
  | { op: "show_row"; scroller: number; offset: number }
  | { op: "dom"; queries: Array<Query> }
  | { op: "at"; point: Point }
  | { op: "cover"; element: number }
  | { op: "box"; element: number }
  | { op: "framework" }
  | { op: "blank"; elements: Array<number> }
  | { op: "record"; on: boolean }
  | { op: "aim"; element: number; record: number | null; key: string | null; intent: string; at: Point | null }
  | { op: "through"; element: number; point: Point }
  | { op: "commit"; input: Input; trusted: boolean }
  | { op: "next_key"; typed: number }
  | { op: "paste"; text: string }
  | { op: "towards"; element: number; at: Point | null; scroll: boolean }
  | { op: "frame" }
  | { op: "disarm"; cut: boolean }
  | { op: "held"; element: number | null }
  | { op: "stirred" }
  | { op: "calendar"; element: number; text: string; reading: number }
  | { op: "seek"; element: number; text: string; milliseconds: number }
  | { op: "yield" }
  | { op: "key"; key: KeyEvent | null }
  | { op: "scroll"; element: number | null; direction: Direction };

export type ChildFrame = { frame: string; place: number; url: string };

export type Query = { css: string }
  | { xpath: string };

export type Input = { do: "click"; count: number; right: boolean; modifiers: Modifiers }
  | { do: "drag"; end: DragEnd }
  | { do: "hover" }
  | { do: "focus" }
  | { do: "leave" }
  | { do: "reveal" }
  | { do: "fill"; text: string; secret: boolean; way: Way }
  | { do: "amend"; text: string; secret: boolean; phrase: string | null }
  | { do: "type"; text: string; secret: boolean }
  | { do: "keys"; key: KeyEvent; times: number }
  | { do: "copy" }
  | { do: "select"; options: Array<string>; only: boolean }
  | { do: "upload"; files: Array<Upload> }
  | { do: "choose" };

export type Modifiers = { altKey: boolean; ctrlKey: boolean; metaKey: boolean; shiftKey: boolean };

export type DragEnd = { by: Point }
  | { to: Destination };

export type Destination = { element: number; at: Point | null };

export type KeyEvent = { key: string; code: string; keyCode: number; which: number; altKey: boolean; ctrlKey: boolean; metaKey: boolean; shiftKey: boolean };

export type Upload = { name: string; type: string; content: string };

export type Direction = "up" | "down" | "top" | "bottom";
