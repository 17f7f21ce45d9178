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
/** The calls that cannot be cancelled and are still out, by what they ask. */
const pending = new Map<string, Promise<unknown>>();
let socket: WebSocket | undefined;

/** Asking for the same thing again before it is answered does not do it twice. */
export function call<Name extends keyof Operations>(
  name: Name,
  request: Request<Name>,
  following: Following = {},
): Promise<Output<Name>> {
  const [id, body] = [crypto.randomUUID(), JSON.stringify(request)];
  const asked = following.signal ? id : name + body;
  if (!pending.has(asked)) {
    followers.set(id, following);
    const forget = () => followers.delete(id) && pending.delete(asked);
    pending.set(asked, post(`api/${name}`, body, id, following.signal).finally(forget));
  }
  return pending.get(asked) as Promise<Output<Name>>;
}

/** To the uploads folder, for scripts. Returns their paths there. */
export async function keepFiles(files: File[]): Promise<string[]> {
  const paths: string[] = [];
  for (const file of files)
    paths.push(String(await post(`file?${new URLSearchParams({ name: file.name })}`, file)));
  return paths;
}

/** For one operation, which finds them by the id that this returns. */
export async function sendFiles(files: File[]): Promise<string> {
  const upload = crypto.randomUUID();
  for (const file of files) await post(`file?${new URLSearchParams({ name: file.name, upload })}`, file);
  return upload;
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
  const [, code, place = ""] = /^#link=(\w+)\/?(.*)/.exec(location.hash) ?? [];
  if (code) {
    location.replace(`#${place}`);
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
