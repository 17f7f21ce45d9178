// The popup's Save and Capture.

import type { Following } from "../../failure";
import type { Operations } from "../../operations";
import type { Outcome } from "./activity";
import { byId, make } from "./elements";
import { request } from "./host";
import { button, studioButton } from "./studio";

type Saved = Operations["read_page"]["output"]["saved"];

const CAPTURE = "Capture Claude Conversation";

function describe(saved: Saved): string {
  const said = {
    added: "Saved to the library",
    updated: "Updated in the library",
    unchanged: "Already in the library",
    kept: "The library already has a fuller copy",
  };
  return saved ? said[saved.outcome] : "";
}

export async function save(tab: string, following: Following): Promise<Outcome> {
  const { saved, warnings } = await request("read_page", { tab, save: true }, following);
  return {
    status: describe(saved),
    warnings,
    buttons: saved ? [studioButton("Open it in the Studio", "library", saved.id)] : [],
  };
}

export async function saveSelection(tab: string): Promise<Outcome> {
  const { saved, highlight } = await request("save_selection", { tab });
  const note = make("input", { className: "grow", placeholder: "A note, if you like", ariaLabel: "Note" });
  const keep = () => request("change_highlight", { id: saved.id, highlight: highlight.id, note: note.value });
  const keeping = button("Save the note", keep, "Note saved");
  note.onkeydown = ({ key }) => key !== "Enter" || keeping.click();
  return { status: "The selection is saved as a highlight", text: highlight.text, buttons: [note, keeping] };
}

export async function capture(following: Following): Promise<Outcome> {
  byId("capture").textContent = "Capturing...";
  try {
    const gist = await request("capture_claude_conversation", { save: true }, following);
    const count = gist.extra.message_count;
    return {
      status: `${describe(gist.saved)}: ${count} ${count === 1 ? "message" : "messages"}`,
      text: gist.content_excerpt ?? "",
      by: gist.title,
      warnings: gist.warnings,
    };
  } finally {
    byId("capture").textContent = CAPTURE;
  }
}

/** Capture stays off, and says why, while the system would refuse it. */
export async function checkPermission(): Promise<void> {
  const permission = await request("check_accessibility_permission", {}).catch(() => null);
  const isRefused = permission?.needed === true && !permission.granted;
  Object.assign(byId("capture"), {
    disabled: isRefused,
    title: isRefused
      ? `${permission.message} ${permission.hint}`
      : "Keep the conversation in the Claude side panel",
  });
}
