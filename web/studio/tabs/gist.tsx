// The card for a page that was read or a conversation that was captured.

import type { Following } from "../../failure";
import { Problem, Spinner, Warnings } from "../parts/feedback";
import { submitted } from "../parts/forms";
import { Address, Markdown, Reading } from "../parts/markdown";
import { copy } from "../parts/toasts";
import { address } from "../route";
import { call, type Output, type Request } from "../server";
import { useTask } from "../store";

type Read = Output<"read_page">;

export interface Gist extends Pick<Read, "url" | "title" | "content" | "turns" | "complete" | "warnings"> {
  facts: (string | null | undefined)[];
  /** The server's name for it. Saving and asking go by that, since its tab may have moved on. */
  card: string;
}

const SAVED = {
  added: "Saved",
  updated: "Updated",
  unchanged: "Already saved",
  kept: "A fuller copy is saved",
};

export async function read(page: Request<"read_page">, following: Following): Promise<Gist> {
  const { card, shown } = await call("show_page", { page }, following);
  return { ...shown, card, facts: [shown.page_type, shown.author, shown.published?.slice(0, 10)] };
}

export async function capture(following: Following): Promise<Gist> {
  const { card, shown } = await call("show_panel", {}, following);
  return {
    ...shown,
    card,
    content: shown.turns
      .map(({ role, content }) => `## ${role === "user" ? "You" : "Claude"}\n\n${content}`)
      .join("\n\n"),
    facts: ["chat", `${shown.extra.message_count} messages`],
  };
}

export function GistCard({ gist }: { gist: Gist }) {
  const [saving, asking] = [useTask<Output<"save_card">>(), useTask<Output<"ask_about_card">>()];
  const [{ card }, saved] = [gist, saving.value];
  const save = () => saving.start((following) => call("save_card", { card }, following));
  const ask = (prompt: string) =>
    asking.start((following) => call("ask_about_card", { card, prompt }, following));
  return (
    <article class="card sheet">
      <div class="row top">
        <div class="grow">
          <h2 class="title">{gist.title || "Untitled"}</h2>
          <Address url={gist.url} />
        </div>
        <button type="button" onClick={() => copy(gist.content)}>
          Copy
        </button>
        {saved ? (
          <a class="button" href={address("library", saved.id)}>
            {SAVED[saved.outcome]}: open
          </a>
        ) : (
          <button type="button" class="primary" disabled={saving.busy} onClick={save}>
            {saving.busy ? "Saving..." : "Save"}
          </button>
        )}
      </div>
      <div class="row wrap">
        <span class={`badge ${gist.complete ? "good" : "warning"}`}>
          {gist.complete ? "Complete" : "Some is missing"}
        </span>
        {gist.facts.map(
          (fact) =>
            fact && (
              <span key={fact} class="badge">
                {fact}
              </span>
            ),
        )}
      </div>
      <Warnings of={gist.warnings} />
      <form class="row" onSubmit={submitted((field) => ask(field("question")))}>
        <input
          class="grow"
          name="question"
          aria-label="Question"
          placeholder="Ask about this page, or leave it empty for a summary"
        />
        {asking.busy ? (
          <button key="stop" type="button" onClick={asking.stop}>
            Stop
          </button>
        ) : (
          <button key="ask" type="submit">
            Ask
          </button>
        )}
      </form>
      <Problem error={saving.error ?? asking.error} />
      {(asking.busy || asking.value) && (
        <div class="answer">
          <Markdown text={asking.busy ? asking.streamed : (asking.value?.answer ?? "")} />
          {asking.busy ? (
            <Spinner>{asking.phase}</Spinner>
          ) : (
            <span class="note">Answered by {asking.value?.model}</span>
          )}
        </div>
      )}
      <hr />
      <Reading {...gist} />
    </article>
  );
}
