// What differs between the browsers that the extension is built for.

/** Firefox gives extensions none. */
export const HAS_DEBUGGER = "debugger" in chrome;

export function browserName(): string {
  if (!HAS_DEBUGGER) return "Firefox";
  const { userAgentData } = navigator as { userAgentData?: { brands: { brand: string }[] } };
  return userAgentData?.brands.find(({ brand }) => /Chrome|Edge|Brave/.test(brand))?.brand ?? "Chromium";
}
