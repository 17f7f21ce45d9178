// Shows on the icon, and keeps for the popup, what is being done in this browser.

import type { Activity } from "../messages";

let activity: Activity = { doing: [], recording: null };
let badge: string | undefined;

export function showActivity(news: Partial<Activity>): void {
  activity = { ...activity, ...news };
  const text = activity.recording ? "REC" : activity.doing.length > 0 ? "RUN" : "";
  void chrome.storage.session.set({ activity });
  if (text === badge) return;
  badge = text;
  void chrome.action.setBadgeBackgroundColor({ color: activity.recording ? "#c0362c" : "#1f6f5c" });
  void chrome.action.setBadgeText({ text });
}

const OUTCOME_SHOWN_FOR = { good: 2500, bad: 15_000 };
let outcomeEnds: ReturnType<typeof setTimeout> | undefined;

/** For what was asked with no page of ours open. The icon's tooltip has the words. */
export function showOutcome(isGood: boolean, title: string): void {
  badge = isGood ? "✓" : "!";
  void chrome.action.setBadgeBackgroundColor({ color: isGood ? "#1f6f5c" : "#c0362c" });
  void chrome.action.setBadgeText({ text: badge });
  void chrome.action.setTitle({ title });
  clearTimeout(outcomeEnds);
  outcomeEnds = setTimeout(
    () => {
      void chrome.action.setTitle({ title: "" });
      showActivity({});
    },
    isGood ? OUTCOME_SHOWN_FOR.good : OUTCOME_SHOWN_FOR.bad,
  );
}
