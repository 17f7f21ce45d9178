// The Tabs screen: what can be read on the left, and what was read on the right.

import { useEffect, useState } from "preact/hooks";
import { Empty, Hint, Problem, Spinner } from "../parts/feedback";
import { submitted } from "../parts/forms";
import { call, type Request } from "../server";
import { useLoad, useTask } from "../store";
import { capture, type Gist, GistCard, read } from "./gist";
import { Welcome } from "./welcome";

export function Tabs() {
  const tabs = useLoad(() => call("list_tabs", {}), []);
  const permission = useLoad(() => call("check_accessibility_permission", {}), []);
  const gist = useTask<Gist>();
  const [source, setSource] = useState<Request<"read_page"> | "panel" | null>(null);
  const [[query, mode], setFilter] = useState<[string, "article" | "full" | "outline"]>(["", "article"]);
  const isUnlinked = tabs.error?.kind === "no_browser";
  const [wasUnlinked, setUnlinked] = useState(false);
  useEffect(() => {
    if (!tabs.busy) setUnlinked(isUnlinked);
    const timer = setTimeout(() => document.hidden || tabs.busy || tabs.reload(), 2500);
    addEventListener("focus", tabs.reload);
    return () => {
      clearTimeout(timer);
      removeEventListener("focus", tabs.reload);
    };
  }, [tabs.busy]);

  const show = (next: NonNullable<typeof source>, filter = { query, mode }) => {
    setSource(next);
    void gist.start((following) =>
      next === "panel" ? capture(following) : read({ ...next, ...filter }, following),
    );
  };
  const refusal = permission.value?.needed && !permission.value.granted ? permission.value : null;
  const isCapturing = gist.busy && source === "panel";

  return (
    <div class="split">
      <section class="side" aria-label="What to read">
        <h1>Tabs</h1>
        <form class="row" onSubmit={submitted((field) => show({ url: field("url") }))}>
          <input class="grow" name="url" aria-label="Address" placeholder="Paste an address" required />
          <button type="submit" class="primary">
            Read
          </button>
        </form>
        <ul class="list grow">
          {tabs.value?.tabs.map(({ id, title, url, active }) => (
            <li key={id}>
              <button
                type="button"
                aria-current={source !== "panel" && source?.tab === id}
                onClick={() => show({ tab: id })}
              >
                <span class="row">
                  <strong class="cut grow">{title || url}</strong>
                  {active && <span class="badge">Active</span>}
                </span>
                <span class="cut note">{url.replace(/^https?:\/\//, "")}</span>
              </button>
            </li>
          ))}
          {wasUnlinked && (
            <li class="note padded">Your open tabs appear here once your browser is connected.</li>
          )}
          {!tabs.value && !tabs.error && !wasUnlinked && (
            <li class="padded">
              <Spinner>Looking for tabs...</Spinner>
            </li>
          )}
        </ul>
        {!isUnlinked && <Problem error={tabs.error} />}
        <button
          type="button"
          disabled={!permission.value || refusal !== null || isCapturing}
          title={refusal ? "Accessibility permission required" : "Capture Claude conversation"}
          onClick={() => show("panel")}
        >
          {isCapturing ? "Capturing..." : "Capture Claude Conversation"}
        </button>
        {refusal && (
          <details class="note">
            <summary>Why is this off?</summary>
            <p>
              {refusal.message} <Hint text={refusal.hint ?? ""} />
            </p>
            <button type="button" class="quiet" onClick={permission.reload}>
              Check again
            </button>
          </details>
        )}
      </section>

      <section class="page" aria-label="What was read">
        {source && source !== "panel" && (
          <form
            class="row"
            onSubmit={submitted((field) => {
              const filter = { query: field("query"), mode: field("mode") as typeof mode };
              setFilter([filter.query, filter.mode]);
              show(source, filter);
            })}
          >
            <input
              class="grow"
              name="query"
              type="search"
              defaultValue={query}
              aria-label="Filter"
              placeholder="Only the parts about..."
            />
            <select
              name="mode"
              value={mode}
              aria-label="How much"
              onChange={({ currentTarget }) => currentTarget.form?.requestSubmit()}
            >
              <option value="article">Main content</option>
              <option value="full">All the text</option>
              <option value="outline">Outline</option>
            </select>
            <button type="submit">Filter</button>
          </form>
        )}
        <Problem error={gist.error} />
        {gist.busy && (
          <div class="card row">
            <span class="grow">
              <Spinner>{gist.phase || "Starting..."}</Spinner>
            </span>
            <button type="button" onClick={gist.stop}>
              Stop
            </button>
          </div>
        )}
        {!gist.busy && gist.value && <GistCard key={gist.value.card} gist={gist.value} />}
        {!source && wasUnlinked && <Welcome />}
        {!source && tabs.value && (
          <Empty icon="tabs" title="Choose a tab to read">
            You get all of it as clean text, to copy, ask about or keep.
          </Empty>
        )}
      </section>
    </div>
  );
}
