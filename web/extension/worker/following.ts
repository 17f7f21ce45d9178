// A tab that an agent opened keeps its debugger between calls, so that the host's log of it has no gaps.

const FOLLOW = 300_000;
const ATTACH_FRAMES = { autoAttach: true, waitForDebuggerOnStart: false, flatten: true };
const DETACH_FRAMES = { autoAttach: false, waitForDebuggerOnStart: false };

const followed = new Set<number>();
/** Those that nobody is using, each with the timer that ends its attachment. */
const idle = new Map<number, ReturnType<typeof setTimeout>>();

chrome.tabs.onRemoved.addListener((tab) => followed.delete(tab));
chrome.debugger?.onEvent.addListener(({ tabId = -1 }, method, params) => {
  if (method !== "Target.attachedToTarget" || !idle.has(tabId)) return;
  const { sessionId, targetInfo } = params as { sessionId: string; targetInfo: { type: string } };
  if (targetInfo.type !== "iframe") return;
  tell(
    { tabId, sessionId },
    {
      "Network.enable": { maxTotalBufferSize: 0, maxResourceBufferSize: 0 },
      "Runtime.enable": {},
      "Log.enable": {},
      "Target.setAutoAttach": ATTACH_FRAMES,
    },
  );
});

export function follow(tab: number): void {
  followed.add(tab);
}

/** For when its user is done with a tab. Returns whether it is followed, and `end` will be called later. */
export function listenUntil(tabId: number, end: () => void): boolean {
  if (!followed.has(tabId)) return false;
  if (!stopListening(tabId)) {
    // The frames' sessions were told to hold up requests, so they make way for new ones.
    tell({ tabId }, { "Fetch.disable": {}, "Target.setAutoAttach": DETACH_FRAMES });
    tell({ tabId }, { "Target.setAutoAttach": ATTACH_FRAMES });
  }
  idle.set(tabId, setTimeout(end, FOLLOW));
  return true;
}

/** Whoever attaches next has to be told of each frame afresh. */
export function handOver(tabId: number): void {
  if (stopListening(tabId)) tell({ tabId }, { "Target.setAutoAttach": DETACH_FRAMES });
}

/** Returns whether the tab was idle. */
export function stopListening(tab: number): boolean {
  clearTimeout(idle.get(tab));
  return idle.delete(tab);
}

/** Undoes what would otherwise end with the attachment. */
export function letSleep(tabId: number): void {
  tell(
    { tabId },
    {
      "Page.stopScreencast": {},
      "Emulation.setFocusEmulationEnabled": { enabled: false },
      "Page.setInterceptFileChooserDialog": { enabled: false },
    },
  );
}

export function tell(target: chrome.debugger.DebuggerSession, commands: Record<string, object>): void {
  for (const [method, params] of Object.entries(commands)) {
    chrome.debugger.sendCommand(target, method, { ...params }).catch(() => {});
  }
}
