// Scrolling as a step, and in search of an option.

import { ancestorsOf, nextFrame, textsIn } from "../dom";
import { tell } from "../probe-link";
import { findScrollers } from "../scrollers";
import { windowScroller } from "../track";

export async function scroll(element: Element | null, direction: string): Promise<null> {
  const scrolls = (holder: Element) =>
    holder.scrollHeight > holder.clientHeight + 1 && /auto|scroll/.test(getComputedStyle(holder).overflowY);
  const page = windowScroller();
  const main = () =>
    page.scrollHeight > page.clientHeight + 20
      ? page
      : (findScrollers()
          .map(({ element }) => element)
          .find(scrolls) ?? page);
  const holder = (element && [element, ...ancestorsOf(element)].find(scrolls)) ?? main();
  const distance =
    direction === "up" || direction === "down" ? holder.clientHeight * 0.85 : holder.scrollHeight;
  tell("mark");
  holder.scrollBy({
    top: direction === "up" || direction === "top" ? -distance : distance,
    behavior: "instant",
  });
  await nextFrame();
  await nextFrame();
  return null;
}

/** A list that draws only the options in view. It stops at the whole text, and else goes back to the first that begins with it. */
export async function seek(option: Element, text: string, milliseconds: number): Promise<boolean> {
  const isList = (holder: Element) =>
    holder.scrollHeight > holder.clientHeight + 20 && getComputedStyle(holder).overflowY !== "visible";
  const list = [...ancestorsOf(option)].find((holder) => !holder.matches("body,html") && isList(holder));
  if (!list) return false;
  const [wanted, until] = [text.trim().toLowerCase(), performance.now() + milliseconds];
  const said = () => Array.from(textsIn(list), ({ data }) => data.trim().toLowerCase());
  const goTo = async (top: number) => {
    const before = said().join();
    list.scrollTo({ top, behavior: "instant" });
    await nextFrame();
    if (said().join() === before) await nextFrame();
  };
  let near: number | undefined;
  for (
    let top = 0;
    top < list.scrollHeight && performance.now() < until;
    top += list.clientHeight * 0.9 + 1
  ) {
    await goTo(top);
    if (said().includes(wanted)) return true;
    if (said().join(" ").includes(wanted)) near ??= top;
  }
  await goTo(near ?? 0);
  return near !== undefined;
}
