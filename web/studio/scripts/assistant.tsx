// The conversation about the open script.

import { useLayoutEffect, useRef } from "preact/hooks";
import { plain } from "../../advice";
import type { Talk } from "../../operations";
import { Spinner } from "../parts/feedback";
import { bound, submitted } from "../parts/forms";
import { Icon } from "../parts/icon";
import { Markdown } from "../parts/markdown";
import { attempt } from "../parts/toasts";
import { call, talk } from "../server";
import { useKept, useStore } from "../store";
import { control, edit, keyOf } from "./actions";
import { StepSummary } from "./cards";
import { fieldsOf } from "./written";

const OPENERS = ["What does this script do?", "What could make it break?", "What can be done on this page?"];
const DOINGS: Record<string, string> = {
  analyze_page: "Looking at the page",
  analyze_element: "Looking at the element",
  generate_locators: "Finding locators",
  suggest_step: "Drafting a step",
  validate_script: "Checking the script",
  diagnose_failure: "Diagnosing the failure",
  extract_records: "Looking at the page's lists",
  get_script: "Reading the script",
  modify_script: "Preparing a change",
};

const ask = (text: string) => attempt(call("ask_assistant", { text }));

export function Assistant({ script, isAnswering }: { script: string; isAnswering: boolean }) {
  const { entries = [], spending, unanswered, has_earlier } = useStore(talk) ?? {};
  const [message, setMessage] = useKept(keyOf(script, "message"), "");
  const [log, isAtEnd] = [useRef<HTMLDivElement>(null), useRef(true)];
  useLayoutEffect(() => {
    if (isAtEnd.current) log.current?.scrollTo({ top: log.current.scrollHeight });
  });
  const tokens = (spending?.input_tokens ?? 0) + (spending?.output_tokens ?? 0);
  return (
    <section class="panel helper" aria-label="Assistant">
      <div class="row">
        <h2 class="row grow">
          <Icon name="spark" /> Assistant
        </h2>
        {entries.length > 0 && (
          <button type="button" class="quiet" onClick={() => control({ do: "start_afresh" })}>
            Start afresh
          </button>
        )}
      </div>
      <div
        ref={log}
        class="log grow"
        role="log"
        aria-label="Conversation"
        // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard has to reach it.
        tabIndex={0}
        onScroll={({ currentTarget: { scrollTop, scrollHeight, clientHeight } }) => {
          isAtEnd.current = scrollHeight - scrollTop - clientHeight < 40;
        }}
      >
        {has_earlier && (
          <button type="button" class="quiet" onClick={() => control({ do: "go_back" })}>
            <Icon name="undo" /> Back to the earlier conversation
          </button>
        )}
        {entries.length === 0 && (
          <p class="note">
            Ask about the page or the script. The assistant only suggests changes; you apply them.
          </p>
        )}
        {entries.length === 0 &&
          OPENERS.map((text) => (
            <button key={text} type="button" class="opener" onClick={() => ask(text)}>
              {text}
            </button>
          ))}
        {entries.map((entry, index) => (
          <Said key={index} entry={entry} index={index} />
        ))}
        {isAnswering && entries.at(-1)?.kind !== "assistant" && <Spinner>Thinking...</Spinner>}
        {unanswered && !isAnswering && (
          <button type="button" class="quiet" onClick={() => ask(unanswered)}>
            Ask again
          </button>
        )}
      </div>
      <form
        class="row"
        onSubmit={submitted(async () => {
          setMessage("");
          isAtEnd.current = true;
          if (!(await ask(message))) setMessage(message);
        })}
      >
        <input
          class="grow"
          {...bound(message, setMessage)}
          aria-label="Message"
          placeholder="Ask a question..."
          autocomplete="off"
          required
        />
        {isAnswering ? (
          <button
            key="stop"
            type="button"
            aria-label="Stop the answer"
            onClick={() => control({ do: "stop_answer" })}
          >
            Stop
          </button>
        ) : (
          <button key="send" type="submit">
            Send
          </button>
        )}
      </form>
      {tokens > 0 && (
        <p class="note spending">
          {tokens.toLocaleString()} tokens ({spending?.cached_tokens.toLocaleString()} cached) · $
          {spending?.dollars.toFixed(3)}
        </p>
      )}
    </section>
  );
}

function Said({ entry, index }: { entry: Talk["entries"][number]; index: number }) {
  switch (entry.kind) {
    case "user":
      return <p class="turn user value">{entry.text}</p>;
    case "assistant":
      return <Markdown text={entry.text} />;
    case "notice":
      return (
        <div class="notice warning">
          <Markdown text={plain(entry.text)} />
        </div>
      );
    case "tool":
      return (
        <p class={`row note tool ${entry.state}`} title={entry.name}>
          {entry.state === "running" ? (
            <span class="spinner" />
          ) : (
            <Icon name={entry.state === "done" ? "check" : "alert"} />
          )}
          {DOINGS[entry.name] ?? entry.name}
          <span class="unseen">: {entry.state}</span>
        </p>
      );
    case "card":
      return (
        <div class="tile">
          <strong>{entry.card.title}</strong>
          <StepSummary step={fieldsOf(entry.card.edit).step_data ?? entry.card.before} />
          <button
            type="button"
            aria-label={`Apply: ${entry.card.title}`}
            disabled={entry.is_applied}
            onClick={() => edit({ do: "offer", entry: index })}
          >
            {entry.is_applied ? "Applied" : "Apply"}
          </button>
        </div>
      );
  }
}
