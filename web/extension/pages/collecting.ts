// The popup's Table and Watch.

import { plain } from "../../advice";
import { saveAs } from "../../download";
import { type Following, Refused } from "../../failure";
import { INTERVALS, jobName } from "../../jobs";
import { counted } from "../../words";
import { type Outcome, perform } from "./activity";
import { make } from "./elements";
import { request } from "./host";
import { button, studioButton } from "./studio";

const next = (label: string, work: (following: Following) => Promise<Outcome>) =>
  make("button", { type: "button", className: "primary", onclick: () => perform(work) }, label);

/** Without `pages`, all of them. */
export async function table(tab: string, following: Following, pages?: number): Promise<Outcome> {
  const { id, count, complete, goes_on, warnings } = await request(
    "show_table",
    { list: { tab, pages } },
    following,
  );
  const download = (label: string, format: "csv" | "xlsx") =>
    button(label, async () =>
      saveAs(await request("prepare_download", { of: "table", id, format }), (piece) =>
        request("download_piece", piece),
      ),
    );
  const standing = complete
    ? "the whole list"
    : goes_on
      ? "and the list has more pages"
      : "and some are missing";
  return {
    status: `${counted(count, "row")}, ${standing}`,
    text: await request("table_text", { id }),
    warnings,
    buttons: [
      ...(complete ? [] : [next("Get all pages", (following) => table(tab, following))]),
      download("Excel", "xlsx"),
      download("CSV", "csv"),
      studioButton("Choose columns", "tabs", tab),
    ],
  };
}

export async function offerWatch(url: string, title: string): Promise<Outcome> {
  const name = make("input", { className: "whole", value: jobName(title), ariaLabel: "The watch's name" });
  const options = Object.entries(INTERVALS).map(([value, words]) =>
    make("option", { value, selected: value === "1h" }, words),
  );
  const every = make("select", { className: "grow", ariaLabel: "How often" }, ...options);
  const start = async (following: Following): Promise<Outcome> => {
    const job = { kind: "watch", name: name.value.trim() } as const;
    const timer = await request("add_watch", { name: job.name, url, timing: { every: every.value } });
    // The timer may be checking it already.
    const first = await request("run_job", { job }, following).catch(() => null);
    if (first?.outcome === "failed") {
      const message = `The watch is added, but its first check failed. ${first.message}`;
      throw new Refused({ kind: first.error ?? "internal", message, hint: first.hint ?? "" });
    }
    return {
      status: `Watching it. ${plain(timer).replaceAll("`", "")}`,
      buttons: [studioButton("Open it in the Studio", "watches", job.name)],
    };
  };
  return {
    status: "You will be told when its text changes.",
    buttons: [name, every, next("Start watching", start)],
  };
}
