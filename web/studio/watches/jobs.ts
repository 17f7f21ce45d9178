// What the Watches screen asks of the server.

import { plain } from "../../advice";
import { failureOf } from "../failure";
import { toast } from "../parts/toasts";
import { address } from "../route";
import { call, type Output, type Request } from "../server";
import { lastingTask, noteChange } from "../task";

export type Job = Output<"job">;
export type Which = Request<"job">["job"];

export const addressOf = ({ kind, name }: Which) => address("watches", name, kind);
export const taskOf = ({ kind, name }: Which) => `${kind} ${name}`;

export function runNow(job: Which, accept = false): void {
  void lastingTask(taskOf(job)).start((following) =>
    call("run_job", { job, accept }, following)
      // The timer may have been quicker, and then its outcome is shown.
      .catch((error) =>
        failureOf(error).kind === "busy" ? toast("It is running already.") : Promise.reject(error),
      )
      .finally(noteChange),
  );
}

/** `timer` says what will run it. */
export function showAdded({ kind, name }: Which, timer: string): void {
  const job = { kind, name: name.trim() };
  if (kind === "watch") runNow(job);
  location.hash = addressOf(job);
  noteChange();
  toast(plain(timer));
}
