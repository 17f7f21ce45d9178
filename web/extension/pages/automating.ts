// The popup's Record, and its view of what agents and scripts are doing.

import { counted } from "../../words";
import type { Activity, PageRequest } from "../messages";
import type { Outcome } from "./activity";
import { byId } from "./elements";
import { request } from "./host";
import { studioButton } from "./studio";

export async function watchActivity(): Promise<void> {
  chrome.storage.session.onChanged.addListener(
    ({ activity }) => activity && show(activity.newValue as Activity),
  );
  const { activity } = await chrome.storage.session.get<{ activity?: Activity }>("activity");
  if (activity) show(activity);
}

function show({ doing, recording }: Activity): void {
  byId("acting").hidden = doing.length === 0;
  byId("doing").textContent = doing.join(" · ");
  byId("recording").hidden = !recording;
  byId<HTMLButtonElement>("record").disabled = recording !== null;
  byId("recorded").textContent = `Recording: ${counted(recording?.steps.length ?? 0, "step")}`;
  byId("last-step").textContent = recording?.steps.at(-1) ?? "Use the page as you always do.";
  byId("missed").textContent = recording?.warnings.at(-1)?.message ?? "";
  byId("missed").hidden = !recording?.warnings.length;
}

export function stopActing(): void {
  chrome.runtime.connect().postMessage({ operation: "stop", arguments: {} } satisfies PageRequest);
}

export async function startRecording(tab: string, name: string): Promise<Outcome> {
  await request("start_recording", { tab, name });
  return { status: "To make some text a result, select it and copy it." };
}

export async function finishRecording(): Promise<Outcome> {
  const { script, steps, warnings = [] } = await request("stop_recording", {});
  const login = { message: "It needs your login. In the Studio, choose one for it under Inputs." };
  return {
    status: `Saved ${counted(steps.length, "step")} as ${script}`,
    warnings: warnings.map((warning) => (warning.kind === "needs_login" ? login : warning)),
    buttons: [studioButton("Open it in the Studio", "scripts", script)],
  };
}
