// One gem, with its tags.

import { useEffect, useRef } from "preact/hooks";
import { when } from "../../words";
import { Problem, Spinner } from "../parts/feedback";
import { submitted } from "../parts/forms";
import { IconButton } from "../parts/icon";
import { Address, Reading } from "../parts/markdown";
import { attemptChange, copy, toast } from "../parts/toasts";
import { address, go } from "../route";
import { call } from "../server";
import { noteChange, useLoad, useTask } from "../task";
import { Highlights } from "./highlights";
import { showSought } from "./passage";
import { Versions } from "./versions";

export async function restoreGem(id: string): Promise<void> {
  go("library", await call("restore_gem", { id }));
}

/** `part` is `versions`, or a version's number. */
export function Reader({ id, part }: { id: string; part: string }) {
  const { value: gem, error } = useLoad((following) => call("get_gem", { id }, following), [id]);
  const versions = useLoad((following) => call("gem_history", { id }, following), [id]).value?.versions ?? [];
  const pictures = useLoad((following) => call("gem_pictures", { id }, following), [id]);
  const sheet = useRef<HTMLElement>(null);
  useEffect(() => {
    if (sheet.current && !pictures.busy) showSought(id, sheet.current);
  });
  if (!gem) return error ? <Problem error={error} /> : <Spinner>Opening...</Spinner>;
  const tag = (change: { add?: string[]; remove?: string[] }) =>
    attemptChange(call("tag_gem", { id, ...change }));
  const remove = async () => {
    const deleted = await call("delete_gem", { id });
    toast(`Deleted “${gem.title}”.`, { undo: () => restoreGem(deleted) });
    if (location.hash.startsWith(address("library", id))) go("library");
  };
  const showsVersions = /^(versions|\d+)$/.test(part);
  return (
    <article ref={sheet} class="card sheet">
      <div class="row top wrap heading">
        <div class="grow">
          <h2 class="title">{gem.title}</h2>
          <Address url={gem.url} />
        </div>
        {versions.length > 1 && (
          <a class="button" href={address("library", id, showsVersions ? "" : "versions")}>
            {showsVersions ? "Back to the text" : `${versions.length} versions`}
          </a>
        )}
        <button type="button" onClick={() => copy(gem.content)}>
          Copy
        </button>
        <button type="button" class="danger" onClick={() => attemptChange(remove())}>
          Delete
        </button>
      </div>
      <p class="note">
        {[gem.source_type, gem.author, `Saved ${when(gem.updated_at)}`].filter(Boolean).join(" · ")}
      </p>
      <form
        class="row wrap"
        onSubmit={submitted((field, form) => {
          void tag({ add: [field("tag")] });
          form.reset();
        })}
      >
        {!gem.complete && !gem.unread && <span class="badge warning">Some is missing</span>}
        {gem.tags.map((name) => (
          <span key={name} class="badge tag">
            {name}
            <IconButton
              icon="close"
              label={`Remove the tag ${name}`}
              onClick={() => tag({ remove: [name] })}
            />
          </span>
        ))}
        <input name="tag" class="small" aria-label="Add a tag" placeholder="Add a tag" required />
      </form>
      {(gem.prompt || gem.summary) && <p class="answer">{gem.prompt ?? gem.summary}</p>}
      <Highlights id={id} all={gem.highlights} />
      <hr />
      {gem.unread && gem.url && <Unread url={gem.url} />}
      {showsVersions ? (
        <Versions id={id} all={versions} chosen={Number(part) || versions.length} />
      ) : (
        <Reading {...gem} pictures={pictures.value} />
      )}
    </article>
  );
}

/** A bookmark, or a page of which only selections were saved. */
function Unread({ url }: { url: string }) {
  const reading = useTask<void>(`read ${url}`);
  const read = () =>
    reading.start((following) => call("read_page", { url, save: true }, following).then(noteChange));
  return (
    <>
      <div class="row wrap">
        <span class="note grow">The page itself has not been saved.</span>
        {reading.busy ? (
          <Spinner>{reading.phase}</Spinner>
        ) : (
          <button type="button" onClick={read}>
            Read and save it
          </button>
        )}
      </div>
      <Problem error={reading.error} />
    </>
  );
}
