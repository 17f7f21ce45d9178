// The first of the locators that matches exactly one control. Pages hide boxes, sliders, file fields and editors' inputs.
async function fieldOf(timeout, locators) {
  let found;
  const look = async () => {
    for (found of locators.map((locator) => locator.filter({ visible: true }))) if ((await found.count()) === 1) return true;
    for (found of locators) if ((await found.count()) === 1 && (await found.evaluate((node) => node.matches("input, textarea, [role=textbox]")))) return true;
    return false;
  };
  await expect.poll(look, { timeout, message: `Exactly one of ${locators.join(" or ")}` }).toBe(true);
  return found;
}

// Fills a field, an editor, a slider or a row of boxes, or chooses from a list. What it then holds is checked.
async function enter(field, text, byValue = false) {
  const kind = await field.evaluate((node) => {
    const { width, height } = node.getBoundingClientRect();
    const { opacity, position, zIndex } = getComputedStyle(node);
    const isUnseen = width < 20 || opacity === "0" || (position !== "static" && zIndex < 0) || node.parentElement.clientHeight === 0;
    if (node.localName === "select") return "list";
    if (node.matches("[role=slider], input[type=range]")) return "slider";
    if (node.matches("input[maxlength='1'], input[size='1'], [role=spinbutton]:not(input)")) return "boxes";
    if (node.isContentEditable || (!node.matches("input") && (isUnseen || !node.matches("textarea")))) return "editor";
    return height > 0 && node.readOnly ? "picker" : "field";
  });
  const { keyboard } = field.page();
  const solid = (held) => held.replace(/[^\p{L}\p{N}]/gu, "").toLowerCase();
  if (kind === "list") return field.selectOption(byValue ? { value: text } : text);
  if (kind === "slider") return slide(field, text);
  if (kind === "picker") throw new Error("This field is read-only. Click the day in its calendar instead.");
  await field.focus();
  if (kind === "boxes") return keyboard.type(text.replace(/[^\p{L}\p{N}]/gu, ""), { delay: 30 });
  if (kind === "editor") {
    await keyboard.press("ControlOrMeta+a");
    return text ? keyboard.insertText(text) : keyboard.press("Delete");
  }
  await field.fill(text);
  await field.evaluate(() => new Promise((resolve) => setTimeout(resolve, 50)));
  const holds = async () => (await field.count()) === 0 || solid(await field.inputValue()).includes(solid(text));
  if (await holds()) return;
  // A mask takes keys, and not a whole text.
  await keyboard.press("ControlOrMeta+a");
  await keyboard.press("Delete");
  await keyboard.type(text, { delay: 20 });
  await expect.poll(holds, { message: "The field holds the text" }).toBe(true);
}

// Moves a slider by its keys, to a number or to what it says.
async function slide(slider, wanted) {
  const read = () => slider.evaluate((node) => [Number(node.value ?? node.ariaValueNow), node.ariaValueText]);
  const isThere = ([now, said]) => now === Number(wanted) || said === wanted;
  await slider.focus();
  if (Number.isNaN(Number(wanted))) await slider.page().keyboard.press("Home");
  for (let last, held = await read(), key; !isThere(held); held = await read()) {
    const next = held[0] > Number(wanted) ? "ArrowLeft" : "ArrowRight";
    if (held[0] === last || (key && key !== next)) throw new Error(`The slider stops at ${held[0]}, not at ${wanted}.`);
    [last, key] = [held[0], next];
    await slider.page().keyboard.press(key);
  }
}

// Puts a text in place of a phrase, or else after all that a field or an editor holds.
async function amend(field, text, phrase) {
  await field.focus();
  const { keyboard } = field.page();
  if (phrase === null) await keyboard.press(process.platform === "darwin" ? "Meta+ArrowDown" : "Control+End");
  else
    await field.evaluate((node, phrase) => {
      const whole = node.isContentEditable ? node.textContent : node.value;
      const start = whole.indexOf(phrase);
      if (start < 0 || start !== whole.lastIndexOf(phrase)) throw new Error("The phrase is not there exactly once.");
      if (!node.isContentEditable) return node.setSelectionRange(start, start + phrase.length);
      const place = (offset) => {
        const texts = node.ownerDocument.createTreeWalker(node, NodeFilter.SHOW_TEXT);
        while (texts.nextNode() && offset > texts.currentNode.length) offset -= texts.currentNode.length;
        return [texts.currentNode, offset];
      };
      const [first, after] = place(start + 1);
      node.ownerDocument.getSelection().setBaseAndExtent(first, after - 1, ...place(start + phrase.length));
    }, phrase);
  if (text) await keyboard.insertText(text);
  else if (phrase !== null) await keyboard.press("Delete");
}

// A field that has the focus keeps its caret. In any other, typing begins at the end.
async function focusOn(field) {
  if (await field.evaluate((node) => node.contains(node.getRootNode().activeElement))) return;
  await field.focus();
  await field.page().keyboard.press(process.platform === "darwin" ? "Meta+ArrowDown" : "Control+End");
}

// Chooses from a list, native or not. With `only`, all other options are unchosen.
async function choose(list, options, only) {
  const held = await list.evaluate((node) => (node.localName !== "select" ? null : node.multiple ? [...node.selectedOptions].map((one) => one.label) : []));
  if (held) return list.selectOption(only ? options : [...held, ...options]);
  const root = (await list.locator("xpath=ancestor::html").count()) ? list.locator("xpath=ancestor::html") : list.page().locator("html");
  const shown = root.getByRole("option").filter({ visible: true });
  const open = async () => (await list.getAttribute("aria-expanded")) === "true" || (await shown.count()) > 0 || list.click({ force: true });
  for (const option of options) {
    await open();
    const byText = root.getByText(wording(option)).filter({ visible: true });
    if ((await byText.count()) === 0 && (await list.evaluate((node) => node.matches("input:read-write")))) await list.fill(option);
    const item = shown.filter({ hasText: wording(option) }).or(byText).last();
    if (!(await item.evaluate((node) => node.closest("[aria-multiselectable=true] [aria-selected=true]") !== null))) await item.click();
  }
  if (!only) return;
  await open();
  for (const name of await shown.and(root.locator("[aria-selected=true]")).allInnerTexts())
    if (!options.some((option) => wording(option).test(name))) await shown.filter({ hasText: wording(name) }).click();
  if (await shown.count()) await list.page().keyboard.press("Escape");
}

// A box is often hidden behind its drawing.
async function tick(box, wanted) {
  if ((await box.isChecked()) === wanted) return;
  if (await box.isVisible()) await box.click({ force: true });
  else await box.dispatchEvent("click");
}

// Gives files to a file field, or to the chooser that anything else opens.
async function upload(field, files) {
  if (await field.evaluate((node) => node.matches("input, label"))) return field.setInputFiles(files);
  const [chooser] = await Promise.all([field.page().waitForEvent("filechooser"), field.click()]);
  await chooser.setFiles(files);
}

// From a point in one element to a point in another, or with no other by that distance. Null is the middle.
async function drag(source, at, destination, end) {
  const pointIn = async (element, point) => {
    await element.scrollIntoViewIfNeeded();
    const { x, y, width, height } = await element.boundingBox();
    return [x + (point?.[0] ?? width / 2), y + (point?.[1] ?? height / 2)];
  };
  const { mouse } = source.page();
  const [x, y] = await pointIn(source, at);
  await mouse.move(x, y);
  await mouse.down();
  const [endX, endY] = destination ? await pointIn(destination, end) : [x + end[0], y + end[1]];
  // Lists make room only for a pointer that comes in steps, and some only after a frame or two.
  for (const share of [0.1, 0.5, 1, 1]) {
    await mouse.move(x + (endX - x) * share, y + (endY - y) * share, { steps: 4 });
    await source.page().waitForTimeout(60);
  }
  await mouse.up();
}
