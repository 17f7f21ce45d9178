// What a person sees at some place in a scroller, to hold a read against. It knows nothing of lists.

import { ancestorsOf, isShown, parentOf, textsIn } from "./dom";
import { isEditorMargin } from "./editors";
import { saysLoading } from "./load-state";
import { isMoreLabel } from "./more-labels";
import { holdsSecret } from "./secrets";
import type { Track } from "./track";
import { showsText } from "./visibility";
import type { Walker } from "./walker";

const MOST_TEXTS = 300;
const LONGEST = 80;

export function textsInView(track: Track, walker: Walker): string[] {
  const view = track.isWindow
    ? new DOMRect(0, 0, innerWidth, innerHeight)
    : (track.element.clientWidth < 80 ? track.region : track.element).getBoundingClientRect();
  const isSeen = (text: Text) => {
    const holder = text.parentElement ?? parentOf(text);
    if (!holder) return false;
    const { left, top, right, bottom } = holder.getBoundingClientRect();
    const inView =
      Math.min(right, view.right) - Math.max(left, view.left) > 4 &&
      Math.min(bottom, view.bottom) - Math.max(top, view.top) > 4;
    const sight = inView && isShown(holder) && walker.sightWithin(holder);
    if (!sight || !showsText(holder, getComputedStyle(holder), sight)) return false;
    return ![holder, ...ancestorsOf(holder)].some((one) => isEditorMargin(one) || holdsSecret(one));
  };
  const texts = textsIn(track.region)
    .filter(isSeen)
    .map(({ data }) => data.trim());
  const meant = texts.filter((text) => !saysLoading(text) && !isMoreLabel(text)).take(MOST_TEXTS);
  return Array.from(new Set(meant.map((text) => text.slice(0, LONGEST).toWellFormed())));
}
