// An input, from the environment.
function given(variable, otherwise) {
  const value = process.env[variable] ?? otherwise;
  if (value === undefined) throw new Error(`Set ${variable}.`);
  return value;
}

// The first of the locators that matches exactly one visible element.
async function one(timeout, locators) {
  let found;
  const look = async () => {
    for (found of locators.map((locator) => locator.filter({ visible: true })))
      if ((await found.count()) === 1) return true;
    return false;
  };
  await expect.poll(look, { timeout, message: `Exactly one of ${locators.join(" or ")}` }).toBe(true);
  return found;
}

// All that the first locator with any visible match matches.
async function every(timeout, locators) {
  let found = [];
  const look = async () => {
    for (const locator of locators)
      if ((found = await locator.filter({ visible: true }).all()).length) return true;
    return false;
  };
  await expect.poll(look, { timeout, message: `Any of ${locators.join(" or ")}` }).toBe(true);
  return found;
}

// Each stands for its text, and is marked, since a loop may remove those before it.
async function records(locators) {
  const texts = await Promise.all(locators.map((locator) => locator.innerText()));
  const mark = `data-item-${Math.random().toString(36).slice(2)}`;
  await Promise.all(locators.map((locator, at) => locator.evaluate((node, [name, at]) => node.setAttribute(name, at), [mark, at])));
  return texts.map((text, at) => ({
    element: locators[at].page().locator(`[${mark}="${at}"]`),
    toString: () => text.replace(/\s+/g, " ").trim(),
  }));
}

// These words and no others, in any case.
function wording(text) {
  const words = text.trim().replace(/[.*+?^${}()|[\]\\/]/g, "\\$&").replace(/\s+/g, "\\s+");
  return new RegExp(`^[\\s*:]*${words}[\\s*:]*$`, "i");
}

// The elements that have this value in any of these attributes.
function marked(scope, value, ...attributes) {
  return scope.locator(attributes.map((name) => `[${name}=${JSON.stringify(value)}]`).join(","));
}

// A label that wraps a list has the options in its text, but not in the list's name.
function labelled(scope, name) {
  return scope.getByLabel(name).or(scope.getByRole("combobox", { name }));
}

// A field that has no label is called by the text before it.
function fieldAfter(scope, name) {
  return scope.getByText(wording(name)).locator("xpath=following::*[self::input or self::textarea or self::select or @contenteditable or @role='slider'][1]");
}

// What a step without locators may mean, the strictest reading first.
function described(scope, description) {
  const filler = /^((click|press|the|on) )+| (button|link|field|box)$/gi;
  return [description, /["“](.+)["”]/.exec(description)?.[1] ?? description.replace(filler, "")].flatMap((words) => {
    const name = new RegExp(`^[\\s*:]*${words.replace(/[.*+?^${}()|[\]\\/]/g, "\\$&")}[\\s*:]*$`, "i");
    const roles = ["button", "link", "tab", "menuitem", "combobox"].map((role) => scope.getByRole(role, { name }));
    return [roles.reduce((all, next) => all.or(next), scope.getByLabel(name)), scope.getByPlaceholder(name), scope.getByText(name)];
  });
}

// The innermost row, card or dialog that has these whole words in it.
function holding(scope, text) {
  const words = text.replace(/[.*+?^${}()|[\]\\/]/g, "\\$&");
  const has = scope.getByText(new RegExp(`(^|\\W)${words}($|\\W)`, "i"));
  const holders = scope.locator("tr, li, article, dialog, section, fieldset, form, [role=row], [role=listitem], [role=dialog]").filter({ has });
  return holders.filter({ hasNot: holders });
}

// A frame by its name, id, title, CSS or part of its address.
function frameCalled(page, text) {
  if (/^[#.[]|^i?frame\b/.test(text)) return page.locator(text);
  const tests = ["name", "id", "title", "src*"].map((name) => `[${name}=${JSON.stringify(text)}]`);
  return page.locator(text === "any" ? "iframe, frame" : `:is(iframe, frame):is(${tests})`);
}

// Takes the short names of keys too.
async function press(page, keys) {
  const names = { ctrl: "Control", cmd: "Meta", esc: "Escape", return: "Enter", up: "ArrowUp", down: "ArrowDown", left: "ArrowLeft", right: "ArrowRight" };
  await page.keyboard.press(keys.replace(/\w{2,}/g, (key) => names[key.toLowerCase()] ?? key[0].toUpperCase() + key.slice(1)));
}

// Returns where the file is.
async function download(link, place) {
  const [file] = await Promise.all([link.page().waitForEvent("download"), link.click()]);
  const path = place(file.suggestedFilename());
  await file.saveAs(path);
  return path;
}

// Returns where the picture is.
async function screenshot(page, path) {
  await page.screenshot({ path });
  return path;
}

// `new`, `previous`, a number from 1, or part of an address or a title.
async function switchTab(context, visited, which) {
  let found;
  const look = async () => {
    const pages = context.pages();
    const names = await Promise.all(pages.map(async (page) => `${page.url()} ${await page.title()}`.toLowerCase()));
    if (/^(new|last|latest)$/.test(which)) found = pages.findLast((page) => !visited.includes(page));
    else if (/^(previous|back)$/.test(which)) found = visited.at(-2);
    else if (/^(first|main|\d\d?)$/.test(which)) found = pages[(Number(which) || 1) - 1];
    else found = pages[names.findIndex((name) => name.includes(which.toLowerCase()))];
    return Boolean(found);
  };
  await expect.poll(look, { message: `A tab that is ${which}` }).toBe(true);
  visited.push(found);
  return found;
}

// Whether any of them shows these words.
async function says(locator, words) {
  const straight = (text) => text.replace(/[“”]/g, '"').replace(/[‘’]/g, "'");
  const plain = (text) => straight(text).replace(/\s+/g, " ").trim().toLowerCase();
  return (await locator.allInnerTexts()).some((text) => plain(text).includes(plain(words)));
}

// What a field holds, or what anything else shows.
function textOf(locator) {
  return locator.evaluate((node) => (node.matches("input, textarea") ? node.value : node.innerText).trim());
}

// A field's `value` is what it holds now.
function attributeOf(locator, name) {
  return locator.evaluate((node, name) => (name === "value" && "value" in node ? node.value : node.getAttribute(name)), name);
}

// A table's rows, each by the headings in the first.
function tableOf(locator) {
  return locator.evaluate((node) => {
    const { rows } = node.closest("table") ?? node.querySelector("table");
    const [headings, ...rest] = [...rows].map((row) => [...row.cells].map((cell) => cell.innerText.trim()));
    return rest.map((cells) => Object.fromEntries(cells.map((cell, at) => [headings[at] || at + 1, cell])));
  });
}

// A list in an input is JSON, or lines, or words between commas.
function listOf(value) {
  if (typeof value !== "string") return value;
  if (value.trim().startsWith("[")) return JSON.parse(value);
  return value.split(value.includes("\n") ? "\n" : ",").flatMap((part) => part.trim() || []);
}

// True, yes, on or 1.
function isOn(value) {
  return /^(true|yes|on|1)$/i.test(String(value).trim());
}

// A value as part of a selector.
function inCss(value) {
  return String(value).replace(/\P{L}/gu, (letter) => `\\${letter.codePointAt(0).toString(16)} `);
}

// A value inside an XPath's quotes, which have no escapes.
function inXpath(value) {
  if (/["']/.test(value)) throw new Error("A value with a quote cannot go into this XPath.");
  return String(value);
}

// A value as an XPath's number or string.
function asXpath(value) {
  return /^\d+$/.test(value) ? String(value) : `concat('', '${String(value).replaceAll("'", `', "'", '`)}')`;
}

// A value inside a JavaScript string or a regular expression.
function inCode(value) {
  return String(value).replace(/\W/g, (letter) => `\\u${letter.charCodeAt(0).toString(16).padStart(4, "0")}`);
}

// A value as part of a file's name.
function inFileName(value) {
  return String(value).replace(/[/\\:]|\.\./g, "-");
}

// A value as the host of an address, which may have a port.
function inHost(value) {
  return encodeURIComponent(value).replaceAll("%3A", ":");
}
