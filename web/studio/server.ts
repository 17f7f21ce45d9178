// The line to the binary: typed calls over HTTP, and a socket for everything that is pushed.

import { type Failure, type Following, Refused } from "../failure";
import type { Operations, State, Talk } from "../operations";
import { Store } from "./store";

export type Output<Name extends keyof Operations> = Operations[Name]["output"];
export type Request<Name extends keyof Operations> = Operations[Name]["request"];

interface News {
  state?: State;
  talk?: Talk;
  picture?: string;
  progress?: { call: string; phase: string; message: string };
}

export const link = new Store<"opening" | "open" | "lost" | "shut">("opening");
export const state = new Store<State | null>(null);
export const talk = new Store<Talk | null>(null);
export const picture = new Store("");

const followers = new Map<string, Following>();
const key = () => localStorage.getItem("key") ?? "none";
let socket: WebSocket | undefined;

export async function call<Name extends keyof Operations>(
  name: Name,
  request: Request<Name>,
  following: Following = {},
): Promise<Output<Name>> {
  const id = crypto.randomUUID();
  followers.set(id, following);
  try {
    return (await post(`api/${name}`, JSON.stringify(request), id, following.signal)) as Output<Name>;
  } finally {
    followers.delete(id);
  }
}

/** To the uploads folder, where it returns their paths, or with a `batch` for an import. */
export async function sendFiles(files: File[], batch?: string): Promise<string[]> {
  const paths: string[] = [];
  for (const file of files) {
    const query = new URLSearchParams({ name: file.name, ...(batch && { batch }) });
    paths.push(String(await post(`file?${query}`, file)));
  }
  return paths;
}

/** `crates/studio/src/command.rs` has the commands. */
export function command(command: { do: string } & Record<string, unknown>): void {
  if (socket?.readyState === WebSocket.OPEN) socket.send(JSON.stringify(command));
}

async function post(path: string, body: BodyInit, id = "", signal?: AbortSignal): Promise<unknown> {
  const headers = { "x-tabreel-key": key(), "x-tabreel-call": id };
  const response = await fetch(`/studio/${path}`, { method: "POST", headers, body, signal });
  const answer: unknown = await response.json();
  if (response.ok) return answer;
  if (response.status === 401 && path !== "enter") link.set("shut");
  throw new Refused((answer as { error: Failure }).error);
}

/** Trades a link in the address for a key. A link that was used already leaves the key that we have. */
export async function enter(): Promise<void> {
  const [, code] = /^#link=(\w+)/.exec(location.hash) ?? [];
  if (code) {
    history.replaceState(null, "", "/");
    const traded = (await post("enter", code).catch(() => null)) as { key: string } | null;
    if (traded) localStorage.setItem("key", traded.key);
  }
  if (!socket || socket.readyState === WebSocket.CLOSED) connect();
}

function connect(): void {
  socket = new WebSocket(`ws://${location.host}/studio/socket`, ["tabreel", key()]);
  socket.onopen = () => link.set("open");
  socket.onmessage = ({ data }) => {
    const news = JSON.parse(data) as News;
    if (news.state) state.set(news.state);
    if (news.talk) talk.set(news.talk);
    if (news.picture !== undefined) picture.set(news.picture);
    if (news.progress)
      followers.get(news.progress.call)?.onProgress?.(news.progress.phase, news.progress.message);
  };
  socket.onclose = async () => {
    // A socket does not say why it was refused, and a call does.
    await call("sites", {}).catch(() => {});
    if (link.value === "shut") return;
    link.set("lost");
    setTimeout(enter, 500);
  };
}
