// The Tabs screen: what can be read on the left, and what was read on the right.

import { useEffect } from "preact/hooks";
import { plain } from "../../advice";
import { Empty, Hint, Problem, Spinner, Working } from "../parts/feedback";
import { bound, Segments, submitted } from "../parts/forms";
import { OnlyAllowed, useOnlyAllowed } from "../parts/hidden";
import type { ShownTable } from "../parts/list";
import { address, type Place } from "../route";
import { call } from "../server";
import { Store, useKept, useStore } from "../store";
import { useLoad, useRefresh, useTask } from "../task";
import { capture, type Gist, GistCard, read } from "./gist";
import { TableCard } from "./table";
import { Welcome } from "./welcome";

type Source = { tab?: string; url?: string } | "panel";
type Filter = { query: string; mode: "article" | "full" | "outline" };

const VIEWS = ["Text", "Table"] as const;
const shown = new Store<{ source: Source; filter: Filter; view: (typeof VIEWS)[number] } | null>(null);
const WHOLE: Filter = { query: "", mode: "article" };

/** `thing` is a tab whose list the popup has sent here. */
export function Tabs({ thing }: Place) {
  const tabs = useLoad(() => call("user_tabs", {}), []);
  useRefresh(tabs, 2500);
  const [gist, onlyAllowed] = [useTask<Gist>("gist"), useOnlyAllowed()];
  const [typed, setTyped] = useKept("address", "");
  const listing = useTask<ShownTable>("table");
  const { source, filter = WHOLE, view = "Text" } = useStore(shown) ?? {};
  const show = (source: Source, filter: Filter) => {
    shown.set({ source, filter, view: "Text" });
    listing.clear();
    void gist.start((following) =>
      source === "panel" ? capture(following) : read({ ...source, ...filter }, following),
    );
  };
  const list = (source: Source, ref?: string, pages?: number) => {
    if (source === "panel") return;
    shown.set({ source, filter, view: "Table" });
    gist.clear();
    void listing.start((following) => call("show_table", { list: { ...source, ref, pages } }, following));
  };
  const choose = (source: Source, as = view) =>
    as === "Table" && source !== "panel"
      ? list(source, undefined, 1)
      : show(source, { ...filter, query: "" });
  useEffect(() => {
    if (!thing) return;
    choose({ tab: thing }, "Table");
    location.replace(address("tabs"));
  }, [thing]);
  const task = view === "Text" ? gist : listing;

  return (
    <div class="split">
      <section class="side" aria-label="What to read">
        <h1>Tabs</h1>
        <form class="row" onSubmit={submitted(() => choose({ url: typed }))}>
          <input
            class="grow"
            aria-label="Address"
            placeholder="Paste an address"
            required
            {...bound(typed, setTyped)}
          />
          <button type="submit" class="primary">
            Read
          </button>
        </form>
        <ul class="list grow">
          {tabs.value?.map(({ id, title, url, active }) => (
            <li key={id}>
              <button
                type="button"
                aria-current={source !== "panel" && source?.tab === id}
                onClick={() => choose({ tab: id })}
              >
                <span class="row">
                  <strong class="cut grow">{title || url}</strong>
                  {active && <span class="badge">Active</span>}
                </span>
                <span class="cut note">{url.replace(/^https?:\/\//, "")}</span>
              </button>
            </li>
          ))}
          {tabs.value === null && (
            <li class="note padded">Your open tabs appear here once your browser is connected.</li>
          )}
          {tabs.value?.length === 0 && !onlyAllowed && (
            <li class="note padded">No tab that Tabreel may read is open.</li>
          )}
          {tabs.value === undefined && !tabs.error && (
            <li class="padded">
              <Spinner>Looking for tabs...</Spinner>
            </li>
          )}
        </ul>
        {onlyAllowed && <OnlyAllowed things="tabs" />}
        <Problem error={tabs.error} />
        <CaptureButton isCapturing={gist.busy && source === "panel"} onClick={() => choose("panel")} />
      </section>

      <section class="page" aria-label="What was read">
        {source && source !== "panel" && (
          <div class="row wrap">
            <Segments titles={VIEWS} chosen={view} onChoose={(as) => choose(source, as)} />
            {view === "Text" && <Narrowing filter={filter} onFilter={(next) => show(source, next)} />}
          </div>
        )}
        <Problem error={task.error} />
        <Working task={task} />
        {task.stopped && <p class="note">Stopped.</p>}
        {!gist.busy && gist.value && <GistCard key={gist.value.card} gist={gist.value} />}
        {!listing.busy && listing.value && source && (
          <TableCard table={listing.value} onRead={(ref, pages) => list(source, ref, pages)} />
        )}
        {!source && tabs.value === null && <Welcome />}
        {!source && tabs.value && (
          <Empty icon="tabs" title="Choose a tab to read">
            You get all of it as clean text or as a table, to copy, ask about, keep or watch.
          </Empty>
        )}
      </section>
    </div>
  );
}

function Narrowing({ filter, onFilter }: { filter: Filter; onFilter(filter: Filter): void }) {
  return (
    <form
      class="row grow narrowing"
      onSubmit={submitted((field) =>
        onFilter({ query: field("query"), mode: field("mode") as Filter["mode"] }),
      )}
    >
      <input
        key={filter.query}
        class="grow"
        name="query"
        type="search"
        defaultValue={filter.query}
        aria-label="Filter"
        placeholder="Only the parts about..."
      />
      <select
        name="mode"
        value={filter.mode}
        aria-label="How much"
        onChange={({ currentTarget }) => currentTarget.form?.requestSubmit()}
      >
        <option value="article">Main content</option>
        <option value="full">All the text</option>
        <option value="outline">Outline</option>
      </select>
      <button type="submit">Filter</button>
    </form>
  );
}

function CaptureButton({ isCapturing, onClick }: { isCapturing: boolean; onClick(): void }) {
  const permission = useLoad(() => call("check_accessibility_permission", {}), []);
  const refusal = permission.value?.needed && !permission.value.granted ? permission.value : null;
  return (
    <>
      <button
        type="button"
        disabled={!permission.value || refusal !== null || isCapturing}
        title={refusal ? "Accessibility permission required" : "Capture Claude conversation"}
        onClick={onClick}
      >
        {isCapturing ? "Capturing..." : "Capture Claude Conversation"}
      </button>
      {refusal && (
        <details class="note">
          <summary>Why is this off?</summary>
          <p>
            {refusal.message} <Hint text={plain(refusal.hint ?? "")} />
          </p>
          <button type="button" class="quiet" onClick={permission.reload}>
            Check again
          </button>
        </details>
      )}
    </>
  );
}
