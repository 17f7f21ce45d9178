// Whether text can be told from what lies behind it.

import { ancestorsOf, elementsOf, styleOfPage } from "./dom";

export type Colour = [red: number, green: number, blue: number, alpha: number];

const parsed = new Map<string, Colour>();
let canvas: OffscreenCanvasRenderingContext2D | null = null;

export function parseColour(css: string): Colour {
  let colour = parsed.get(css);
  if (!colour) {
    const [red = 0, green = 0, blue = 0, alpha = 1] = css.startsWith("rgb")
      ? (css.match(/[\d.]+/g) ?? []).map(Number)
      : paint(css);
    colour = [red, green, blue, alpha];
    parsed.set(css, colour);
  }
  return colour;
}

/** Computed styles keep `oklch()` and its kin as written; a canvas converts them. */
function paint(css: string): number[] {
  canvas ??= new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true });
  if (!canvas) return [];
  canvas.clearRect(0, 0, 1, 1);
  canvas.fillStyle = css;
  canvas.fillRect(0, 0, 1, 1);
  return Array.from(canvas.getImageData(0, 0, 1, 1).data, (value, at) => (at === 3 ? value / 255 : value));
}

/** `top` drawn over `below`; null stands for a picture, whose colour is unknown. */
export function over(top: Colour, below: Colour | null): Colour | null {
  const alpha = top[3];
  if (alpha === 0) return below;
  if (alpha === 1) return top;
  if (!below) return null;
  const mix = (at: 0 | 1 | 2) => top[at] * alpha + below[at] * (1 - alpha);
  return [mix(0), mix(1), mix(2), 1];
}

export function blendsIn(ink: Colour, backdrop: Colour): boolean {
  const drawn = over(ink, backdrop) ?? ink;
  return ([0, 1, 2] as const).every((at) => Math.abs(drawn[at] - backdrop[at]) <= 12);
}

/** The colours in a computed value, such as a shadow or a gradient. */
export function coloursIn(css: string): Colour[] {
  return (css.match(/\b(rgba?|(ok)?l(ab|ch)|color)\([^()]*\)/g) ?? []).map(parseColour);
}

/** What an element's background makes of the colour below it; null if that varies or is a picture. */
export function backdropOf(style: CSSStyleDeclaration, below: Colour | null): Colour | null {
  const ground = over(parseColour(style.backgroundColor), below);
  const image = style.backgroundImage;
  if (image === "none") return ground;
  if (/url\(|paint\(/.test(image)) return null;
  const stops = coloursIn(image).map((stop) => over(stop, ground));
  // A gradient of a set size may be an underline, with the ground showing around it.
  if (!/^(auto|cover|100% 100%)$/.test(style.backgroundSize)) stops.push(ground);
  const [first = null] = stops;
  return first && stops.every((stop) => stop && blendsIn(stop, first)) ? first : null;
}

/** What the browser paints under a page that sets no background. */
export function canvasColour(): Colour {
  const declared = document.querySelector<HTMLMetaElement>("meta[name=color-scheme]")?.content ?? "";
  const scheme = `${styleOfPage(document.documentElement)?.colorScheme} ${declared}`;
  const wantsDark = !scheme.includes("light") || matchMedia("(prefers-color-scheme: dark)").matches;
  return scheme.includes("dark") && wantsDark ? [18, 18, 18, 1] : [255, 255, 255, 1];
}

const PICTURES = /^(img|picture|video|canvas|svg|iframe)$/;
const MOST_NEIGHBOURS = 60;

/** White text on a white page is still legible if a neighbour, such as a photo, lies under it. */
export function hasUnderlay(element: Element, ink: Colour): boolean {
  const box = element.getBoundingClientRect();
  const [x, y] = [box.left + box.width / 2, box.top + box.height / 2];
  const paints = (style: CSSStyleDeclaration) => {
    const fill = parseColour(style.backgroundColor);
    return style.backgroundImage !== "none" || (fill[3] > 0.2 && !blendsIn(ink, fill));
  };
  let below: Element | null = null;
  for (const holder of [element, ...ancestorsOf(element)]) {
    for (const pseudo of ["::before", "::after"]) {
      const style = getComputedStyle(holder, pseudo);
      if (style.content !== "none" && /absolute|fixed/.test(style.position) && paints(style)) return true;
    }
    const neighbours = below ? elementsOf(holder).slice(0, MOST_NEIGHBOURS) : [];
    for (const neighbour of neighbours) {
      if (neighbour === below) continue;
      const { left, right, top, bottom, height } = neighbour.getBoundingClientRect();
      const covers = left <= x && x <= right && top <= y && y <= bottom;
      if (covers && (PICTURES.test(neighbour.localName) || paints(getComputedStyle(neighbour)))) return true;
      if ((covers || height === 0) && neighbours.length < 4 * MOST_NEIGHBOURS) {
        neighbours.push(...elementsOf(neighbour).slice(0, 8));
      }
    }
    if (parseColour(getComputedStyle(holder).backgroundColor)[3] === 1 && holder !== document.body) {
      return false;
    }
    below = holder;
  }
  return false;
}
