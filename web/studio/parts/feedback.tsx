// The empty, loading and error states that every screen shares.

import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { advise, plain, type Remedy, remedyFor } from "../../advice";
import type { Failure } from "../../failure";
import { call } from "../server";
import { noteChange } from "../task";
import { Icon, type IconName } from "./icon";

type Children = { children?: ComponentChildren };

export function Spinner({ children }: Children) {
  return (
    <span class="busy" role="status">
      <span class="spinner" />
      {children}
    </span>
  );
}

/** For work that may take long. */
export function Working({ task }: { task: { busy: boolean; phase: string; stop(): void } }) {
  if (!task.busy) return null;
  return (
    <div class="card row">
      <span class="grow">
        <Spinner>{task.phase || "Starting..."}</Spinner>
      </span>
      <button type="button" onClick={task.stop}>
        Stop
      </button>
    </div>
  );
}

export function Empty({ icon, title, children }: { icon: IconName; title: string } & Children) {
  return (
    <div class="empty">
      <Icon name={icon} />
      <h2>{title}</h2>
      <div>{children}</div>
    </div>
  );
}

/** Our messages put names between backticks. */
export function Hint({ text }: { text: string }) {
  return <>{text.split("`").map((part, index) => (index % 2 ? <code key={part}>{part}</code> : part))}</>;
}

export function Problem({
  error,
  children,
}: { error?: (Omit<Failure, "kind"> & { kind?: string }) | null } & Children) {
  if (!error) return null;
  const { message, hint, remedy } = advise(error);
  return (
    <div class="notice error" role="alert">
      <Icon name="alert" />
      <div>
        <strong>
          <Hint text={message} />
        </strong>
        <p>
          <Hint text={hint} />
        </p>
        {remedy && <RemedyButton key={remedy.label} remedy={remedy} />}
      </div>
      {children}
    </div>
  );
}

export function RemedyButton({ remedy }: { remedy: Remedy }) {
  const [outcome, setOutcome] = useState("");
  if ("place" in remedy)
    return (
      <a class="button" href={`#${remedy.place}`}>
        {remedy.label}
      </a>
    );
  const change = async () => {
    const changing = call("sites", { change: remedy.change, site: remedy.site });
    setOutcome(
      await changing.then(
        () => "Done. Try again now.",
        () => "That did not work. Look under Settings, Sites.",
      ),
    );
    noteChange();
  };
  return outcome ? (
    <p role="status">{outcome}</p>
  ) : (
    <button type="button" onClick={change}>
      {remedy.label}
    </button>
  );
}

export function Warnings({ of = [] }: { of?: ({ message: string } | string)[] }) {
  const messages = of.map((one) => (typeof one === "string" ? one : one.message));
  const [all, remedy] = [new Set(messages.map(plain)), remedyFor(messages)];
  if (all.size === 0) return null;
  return (
    <div class="notice warning">
      <Icon name="alert" />
      <div>
        {[...all].map((message) => (
          <p key={message}>
            <Hint text={message} />
          </p>
        ))}
        {remedy && <RemedyButton key={remedy.label} remedy={remedy} />}
      </div>
    </div>
  );
}

const TONES: Record<string, string> = {
  passed: "good",
  same: "good",
  failed: "bad",
  stopped: "warning",
  interrupted: "warning",
  changed: "tag",
};
const WORDS: Record<string, string> = { partial: "Ran in part", same: "No change", first: "First check" };

/** How a run, a row or a check ended. */
export function Badge({ of }: { of: string }) {
  return (
    <span class={`badge ${TONES[of] ?? ""}`}>{WORDS[of] ?? of.charAt(0).toUpperCase() + of.slice(1)}</span>
  );
}
