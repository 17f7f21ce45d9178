// What a person can get to see. Each element is judged once, from its style, its box and what it inherits.

import { type Clip, clipOf, isOutside, isStranded, pageClip } from "./clipping";
import { backdropOf, blendsIn, type Colour, coloursIn, hasUnderlay, parseColour } from "./colour";
import type { Disclosures } from "./disclosure";
import { styleOfPage } from "./dom";
import { scrollbarOf } from "./scrollbars";

/** What an element hands down to its children. */
export interface Sight {
  opacity: number;
  /** The colour behind the element; null over a picture. */
  backdrop: Colour | null;
  /** A background shows through the glyphs, so transparent text is visible. */
  stencil: boolean;
  /** Inside collapsed content, where boxes mean nothing. */
  collapsed: boolean;
  /** Added to a box, gives a position that scrolling does not change. */
  scrollX: number;
  scrollY: number;
  /** Where scrolling can reach, in those positions. */
  reach: Reach;
  /** The nearest box that cuts content off, unless it scrolls. */
  clip: Clip | null;
}

interface Reach {
  left: number;
  top: number;
  right: number;
  bottom: number;
}

type Verdict = Sight | "hidden" | "faded";

export const EVERYWHERE: Reach = { left: -Infinity, top: -Infinity, right: Infinity, bottom: Infinity };
const FAINT = 0.05;
const CAROUSEL = /carousel|slid|swiper|flickity|marquee/i;
/** A box no larger than this shows nothing that can be read. */
const SLIVER = 4;
/** How far content may run on beyond a box that cuts it off. */
const CLAMPED = 3000;
const revealed = new WeakSet<Element>();
/** How each element looked when it was found to be faded. */
const fadedLooks = new WeakMap<Element, string>();

export function pageSight(backdrop: Colour | null): Sight {
  const rtl = styleOfPage(document.body ?? document.documentElement)?.direction === "rtl";
  const far = innerWidth + 3000;
  const reach = { left: rtl ? -3000 : 0, top: 0, right: rtl ? innerWidth : far, bottom: Infinity };
  return {
    opacity: 1,
    backdrop,
    stencil: false,
    collapsed: false,
    scrollX,
    scrollY,
    reach,
    clip: pageClip(),
  };
}

/** Remembers an element that scrolling has faded in, in case it fades out again. */
export function noteIfRevealed(element: Element): boolean {
  const style = getComputedStyle(element);
  const isDrawn = opacityOf(style) > FAINT && style.visibility === "visible";
  const view = { left: 0, top: 0, right: innerWidth, bottom: innerHeight };
  const hasCome =
    fadedLooks.get(element) !== lookOf(style) && !isOutside(element.getBoundingClientRect(), view);
  const shown = (isDrawn && hasCome) || isFadingIn(element);
  if (shown) revealed.add(element);
  return shown;
}

export function judge(
  element: Element,
  style: CSSStyleDeclaration,
  box: DOMRect,
  parent: Sight,
  disclosures: Pick<Disclosures, "opens">,
): Verdict {
  const sight = { ...parent };
  const isPage = element === document.documentElement || element === document.body;
  const { display, position } = style;
  const boxed = !parent.collapsed && !isPage && display !== "contents";
  const clips = boxed && display !== "inline" && style.overflow !== "visible";

  const folded =
    display === "none" || style.contentVisibility === "hidden" || (clips && isSqueezed(style, box));
  const opacity = opacityOf(style);
  const faded = parent.opacity * opacity <= FAINT;
  if (folded || faded || style.visibility !== "visible") {
    if (!isPage && disclosures.opens(element)) sight.collapsed = true;
    else if (folded) return "hidden";
    else if (revealed.has(element)) sight.collapsed = style.visibility !== "visible";
    else if (faded && !isFadingIn(element)) return fade(element, style);
  } else {
    sight.opacity *= opacity;
  }

  if (isClippedAway(style) || isMaskedAway(style)) return "hidden";
  if (parent.collapsed && position !== "static" && isFar(style.left, style.top)) return "hidden";
  if (boxed && !sight.collapsed) {
    const transformed = style.transform !== "none" || style.scale !== "none" || style.translate !== "none";
    if (transformed && isShrunk(element, box) && !isFadingIn(element)) return "hidden";
    const displaced = transformed || isPlaced(style) || box.right < 0 || box.bottom + parent.scrollY < 0;
    if (position === "fixed") Object.assign(sight, viewportReach());
    if (displaced && !revealed.has(element) && isOutOfReach(box, sight)) {
      return position === "fixed" || !transformed ? "hidden" : fade(element, style);
    }
    if (position !== "static" && !transformed && isStranded(element, box, sight.clip)) return "hidden";
    if (clips) enterClip(element, style, box, sight);
  }

  if (style.backgroundClip.includes("text")) sight.stencil = true;
  else sight.backdrop = backdropOf(style, parent.backdrop);
  return sight;
}

/** Whether the element's own text can be read. Its children may differ. */
export function showsText(element: Element, style: CSSStyleDeclaration, sight: Sight): boolean {
  if (style.visibility !== "visible" && !sight.collapsed) return false;
  if (Number.parseFloat(style.fontSize) * element.currentCSSZoom < 3) return false;
  if (isIndentedAway(element, style, sight)) return false;
  if (element instanceof SVGElement) return style.fill !== "none" || style.stroke !== "none";
  const thinned = ([red, green, blue, alpha]: Colour): Colour => [red, green, blue, alpha * sight.opacity];
  const stands = (ink: Colour) => ink[3] > FAINT && !(sight.backdrop && blendsIn(ink, sight.backdrop));
  const fill = thinned(parseColour(style.webkitTextFillColor));
  if (stands(fill) || sight.stencil) return true;
  const stroke = Number.parseFloat(style.webkitTextStrokeWidth) > 0 ? style.webkitTextStrokeColor : "";
  const inks = [fill, ...coloursIn(`${style.textShadow} ${stroke}`).map(thinned)];
  return inks.some((ink) => stands(ink) || (ink[3] > FAINT && hasUnderlay(element, ink)));
}

/** A relative position with no offset moves nothing. */
function isPlaced(style: CSSStyleDeclaration): boolean {
  // Offsets are dear to ask for, so they are not taken apart with the position.
  const { position } = style;
  return position !== "static" && !(position === "relative" && style.left === "0px" && style.top === "0px");
}

function isIndentedAway(element: Element, { textIndent }: CSSStyleDeclaration, sight: Sight): boolean {
  if (isFar(textIndent)) return true;
  if (sight.collapsed || !(Math.abs(Number.parseFloat(textIndent)) >= 50)) return false;
  const range = new Range();
  range.selectNodeContents(element);
  const box = range.getBoundingClientRect();
  const sides = sight.clip && { ...sight.clip, top: -Infinity, bottom: Infinity };
  return box.width > 0 && (isOutOfReach(box, sight) || (sides !== null && isOutside(box, sides, -1)));
}

function opacityOf({ opacity, filter }: CSSStyleDeclaration): number {
  return Number(opacity) * (filter === "none" ? 1 : Number(/opacity\(([\d.]+)/.exec(filter)?.[1] ?? 1));
}

function lookOf({ opacity, filter, visibility, transform, translate }: CSSStyleDeclaration): string {
  return [opacity, filter, visibility, transform, translate].join();
}

function fade(element: Element, style: CSSStyleDeclaration): "faded" {
  fadedLooks.set(element, lookOf(style));
  return "faded";
}

function isFadingIn(element: Element): boolean {
  return element.getAnimations().some(({ effect, playState }) => {
    if (!(effect instanceof KeyframeEffect) || playState === "paused") return false;
    if (playState === "finished" || Number(effect.getTiming().delay) > 5000) return false;
    return Number(effect.getKeyframes().at(-1)?.opacity ?? 0) > FAINT;
  });
}

function isSqueezed(style: CSSStyleDeclaration, box: DOMRect): boolean {
  return (
    (box.width <= SLIVER && style.overflowX !== "visible") ||
    (box.height <= SLIVER && style.overflowY !== "visible")
  );
}

function isShrunk(element: Element, box: DOMRect): boolean {
  if (!(element instanceof HTMLElement)) return false;
  return box.width < element.offsetWidth * 0.1 || box.height < element.offsetHeight * 0.1;
}

function isClippedAway(style: CSSStyleDeclaration): boolean {
  const path = style.clipPath;
  if (path !== "none") {
    if (/^inset\(([5-9]\d|100)%\)|^inset\(.*100%|^(circle|ellipse)\(0(px|%)?[ )]/.test(path)) return true;
    if (path.startsWith("polygon") && !/[1-9]/.test(path)) return true;
  }
  if (style.position !== "absolute" && style.position !== "fixed") return false;
  const edges = style.getPropertyValue("clip").match(/-?[\d.]+/g) ?? [];
  const [top = 0, right = 0, bottom = 0, left = 0] = edges.map(Number);
  return edges.length === 4 && (right - left < 2 || bottom - top < 2);
}

function isMaskedAway({ maskImage }: CSSStyleDeclaration): boolean {
  if (maskImage === "none" || maskImage.includes("url(")) return false;
  const stops = coloursIn(maskImage);
  return stops.length > 0 && stops.every((stop) => stop[3] <= FAINT);
}

function isFar(...lengths: string[]): boolean {
  return lengths.some((length) => Number.parseFloat(length) <= (length.endsWith("%") ? -100 : -900));
}

function viewportReach(): Partial<Sight> {
  return {
    scrollX: 0,
    scrollY: 0,
    reach: { left: 0, top: 0, right: innerWidth, bottom: innerHeight },
    clip: null,
  };
}

function isOutOfReach(box: DOMRect, { scrollX, scrollY, reach }: Sight): boolean {
  // A wrapper with no size of its own often sits on the very edge, with its content inside.
  const slack = box.width === 0 || box.height === 0 ? 500 : 0;
  return (
    box.right + scrollX + slack <= reach.left ||
    box.bottom + scrollY + slack <= reach.top ||
    box.left + scrollX - slack >= reach.right ||
    box.top + scrollY - slack >= reach.bottom
  );
}

/** Only content that runs on further than clamped text does needs the search for a scrollbar. */
function isScrolledByScript(element: Element): boolean {
  return element.scrollHeight > element.clientHeight + CLAMPED && scrollbarOf(element, false) !== undefined;
}

function enterClip(element: Element, style: CSSStyleDeclaration, box: DOMRect, sight: Sight): void {
  const scrolls = /auto|scroll/.test(style.overflow) || isScrolledByScript(element);
  const reversed = style.direction === "rtl" || style.flexDirection.endsWith("reverse");
  const [left, top] = [box.left + sight.scrollX, box.top + sight.scrollY];
  sight.scrollX += element.scrollLeft;
  sight.scrollY += element.scrollTop;
  const slides = CAROUSEL.test(element.getAttribute("class") ?? "");
  sight.clip = scrolls || slides ? null : clipOf(element, box);
  if (slides || (scrolls && reversed)) {
    sight.reach = { ...EVERYWHERE };
  } else if (scrolls) {
    sight.reach = { left, top, right: Infinity, bottom: Infinity };
  } else {
    // Clamped text and custom scrollers run on below their box, so only the far side counts.
    const bottom = top + element.scrollTop + box.height + CLAMPED;
    sight.reach = { left, top, right: left + element.scrollLeft + box.width + CLAMPED, bottom };
  }
}
