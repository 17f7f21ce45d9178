// The Library screen: search on the left, and a gem on the right.

import { useEffect } from "preact/hooks";
import { counted } from "../../words";
import { AskButton } from "../parts/answer";
import { Deleted } from "../parts/deleted";
import { Empty, Problem, Spinner, Warnings } from "../parts/feedback";
import { bound, submitted } from "../parts/forms";
import { OnlyAllowed, useOnlyAllowed } from "../parts/hidden";
import { Icon } from "../parts/icon";
import { Pager } from "../parts/table";
import { address, go, type Place } from "../route";
import { call } from "../server";
import { useKept } from "../store";
import { useLoad, useTask } from "../task";
import { Asking, type LibraryAnswer } from "./asking";
import { seek, withoutMarks } from "./passage";
import { Reader, restoreGem } from "./reader";
import { Transfer } from "./transfer";

const KINDS = [
  "Article",
  "Chat",
  "Code",
  "Docs",
  "Email",
  "News",
  "QA",
  "Research",
  "Social",
  "YouTube",
  "Other",
];
const PAGE = 30;
/** In the address, in place of a gem's id. */
const ANSWER = "answer";
const EVERYTHING = { query: "", source_type: "", site: "", tag: "", since: "", until: "", offset: 0 };

type Search = typeof EVERYTHING;

export function Library({ thing, part }: Place) {
  const [search, setSearch] = useKept("search", EVERYTHING);
  const request = { ...search, since: midnight(search.since, 0), until: midnight(search.until, 1) };
  const found = useLoad(
    (following) => call("search_library", { ...request, limit: PAGE }, following),
    [search],
  );
  const asking = useTask<LibraryAnswer>("ask the library");
  const ask = () => {
    go("library", ANSWER);
    return asking.start((following) => call("ask_library", { search: { ...request, offset: 0 } }, following));
  };
  const deleted = useLoad((following) => call("deleted_gems", {}, following), []);
  const onlyAllowed = useOnlyAllowed();
  const { gems = [], total = 0, warnings } = found.value ?? {};
  // The page that was kept may have been emptied since.
  useEffect(() => {
    if (found.value && gems.length === 0 && search.offset > 0) setSearch({ ...search, offset: 0 });
  }, [found.value]);
  const isFiltered = Object.values({ ...search, offset: 0 }).some(Boolean);

  return (
    <div class={thing ? "split chosen" : "split"}>
      <section class="side" aria-label="Gems">
        <h1>Library</h1>
        {/* Enter only searches: a question goes to the model when the person says so. */}
        <form class="row" onSubmit={submitted(ask)}>
          <input
            class="grow"
            type="search"
            aria-label="Search"
            placeholder="Search, or type a question"
            required
            onKeyDown={(event) => event.key === "Enter" && event.preventDefault()}
            {...bound(search.query, (query) => setSearch({ ...search, query, offset: 0 }))}
          />
          <AskButton asking={asking} />
        </form>
        <Filters search={search} onSearch={setSearch} />
        <Problem error={found.error} />
        <Warnings of={warnings} />
        {onlyAllowed && <OnlyAllowed things="gems" />}
        <div class="row">
          <span class="note grow" role="status">
            {found.value ? counted(total, "gem") : found.busy && <Spinner>Searching...</Spinner>}
          </span>
          {isFiltered && (
            <button type="button" class="quiet" onClick={() => setSearch(EVERYTHING)}>
              Clear
            </button>
          )}
          <Pager
            offset={search.offset}
            size={PAGE}
            total={total}
            onOffset={(offset) => setSearch({ ...search, offset })}
          />
        </div>
        <ul class="list grow">
          {gems.map(({ id, title, domain, source_type, snippet, tags, passage, unread }) => (
            <li key={id}>
              <a href={address("library", id)} aria-current={id === thing} onClick={() => seek(id, passage)}>
                <strong class="cut">{title}</strong>
                <span class="snippet">{withoutMarks(snippet)}</span>
                <span class="cut note">
                  {[unread ? "Not read yet" : source_type, domain, ...tags.map((tag) => `#${tag}`)]
                    .filter(Boolean)
                    .join(" · ")}
                </span>
              </a>
            </li>
          ))}
        </ul>
        <Deleted
          things={deleted.value}
          note="The latest 20 stay here until Tabreel is closed."
          restore={restoreGem}
        />
        <Transfer />
      </section>
      <section class="page" aria-label="Reader">
        {thing && (
          <a class="row back" href={address("library")}>
            <Icon name="back" /> All gems
          </a>
        )}
        {thing === ANSWER ? (
          <Asking asking={asking} />
        ) : (
          thing && <Reader key={thing} id={thing} part={part} />
        )}
        {!thing && total > 0 && (
          <Empty icon="library" title="Choose a gem to read">
            Pages and conversations that you save are called gems.
          </Empty>
        )}
        {!thing && found.value?.total === 0 && isFiltered && (
          <Empty icon="search" title="Nothing matches">
            Try other words, or clear a filter.
          </Empty>
        )}
        {!thing && found.value?.total === 0 && !isFiltered && (
          <Empty
            icon="library"
            title={onlyAllowed ? "Nothing from an allowed site" : "Your library is empty"}
          >
            Save a page from <a href={address("tabs")}>Tabs</a>, or import your chats, bookmarks and
            documents.
          </Empty>
        )}
      </section>
    </div>
  );
}

function Filters({ search, onSearch }: { search: Search; onSearch(search: Search): void }) {
  const filter = (name: Exclude<keyof Search, "offset">) =>
    bound(search[name], (value) => onSearch({ ...search, [name]: value, offset: 0 }));
  const count = Object.values({ ...search, query: "", offset: 0 }).filter(Boolean).length;
  const [isOpen, setOpen] = useKept("filters", false);
  return (
    <details open={isOpen} onToggle={({ currentTarget }) => setOpen(currentTarget.open)}>
      <summary class="note">Filters{count > 0 && ` (${count} in use)`}</summary>
      <div class="pairs stack">
        <label>
          Saved from <input type="date" {...filter("since")} />
        </label>
        <label>
          Saved until <input type="date" {...filter("until")} />
        </label>
        <input aria-label="Site" placeholder="Site" {...filter("site")} />
        <input aria-label="Tag" placeholder="Tag" {...filter("tag")} />
        <select aria-label="Kind" {...filter("source_type")}>
          <option value="">Any kind</option>
          {KINDS.map((kind) => (
            <option key={kind}>{kind}</option>
          ))}
        </select>
      </div>
    </details>
  );
}

/** When a day begins here, `later` days on. A year that is still being typed filters nothing. */
function midnight(day: string, later: number): string {
  if (!/^[12]\d{3}-/.test(day)) return "";
  const time = new Date(`${day}T00:00`);
  time.setDate(time.getDate() + later);
  return time.toISOString();
}
