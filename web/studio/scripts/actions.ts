// What the Scripts screen asks of the server, and the shapes that it shows.

import type { State } from "../../operations";
import { attempt } from "../parts/toasts";
import { call, type Request, state } from "../server";

export type Script = NonNullable<State["script"]>;
export type Row = Script["steps"][number];
export type Field = Script["inputs"][number];
export type Run = NonNullable<State["run"]>;
export type Change = Request<"edit_script">["change"];
export type Span = { from?: string; to?: string };

/** `version` is that of the script on which the change was decided. By default, the one on show. */
export function change(change: Change, version = state.value?.script?.version ?? ""): Promise<string> {
  return call("edit_script", { version, change });
}

export const edit = (...given: Parameters<typeof change>) => attempt(change(...given));
export const control = (request: Request<"control">) => attempt(call("control", request));

/** The key of something that the window keeps for a script. With no `what`, the start of them all. */
export const keyOf = (script: string, what = "") => `script/${script}/${what}`;

/** A path's list, and its index there. */
export function placeOf(path: string): [string, number] {
  const at = path.lastIndexOf(".") + 1;
  return [path.slice(0, at), Number(path.slice(at))];
}
