// Which keys are steps of their own, and which only edit a field, move the focus or work the browser.

import { focusedElement } from "../../dom";
import { isSecret } from "../../secrets";
import { awaitOutcome } from "./answers";
import { fieldAt, hasLines, noteSelectedAll, SLIDERS, textIn } from "./fields";
import { pressByKey } from "./pointer";
import { keysHeld, listen, noteUse, send, sendSnapshot } from "./reports";
import { endTyping, expectTyping, pauseTyping } from "./typing";

const COMMANDS = /^(Enter|Escape|Arrow(Up|Down)|F([1-46-9]|10))$/;
const MOVES = /^(Arrow|Home$|End$|Page)/;
const DELETES = /^(Backspace|Delete)$/;
/** With Control or Meta, these edit a text or work the browser, unless the page takes them. */
const RESERVED = /^([acvxyzrltwn+=0-]|Backspace|Delete|Arrow\w+|Home|End)$/i;
const BUTTONS = "a,button,summary,[type=submit],[type=button]";
const CHOICES = "select,[type=checkbox],[type=radio]";

/** What has been typed outside any field since the last click or command. */
let typed = "";
let wasPressed = false;
let undecided: (() => unknown) | null = null;

export function watchKeys(): void {
  // The next input may come before a timer does.
  for (const type of ["keyup", "keydown", "pointerdown"] as const) listen(type, decide);
  listen("keydown", keyed);
  listen("pointerdown", () => {
    [typed, wasPressed] = ["", true];
    noteSelectedAll(null);
  });
  listen("click", ({ detail }) => {
    // A key press on a button also clicks it. Enter in a field clicks the form's button, and is reported as a key.
    const focused = focusedElement();
    if (detail === 0 && !wasPressed && focused?.matches(BUTTONS)) pressByKey(focused);
    wasPressed = false;
  });
}

function keyed(event: KeyboardEvent): void {
  const { key } = event;
  const focused = focusedElement();
  wasPressed = false;
  noteUse();
  if (event.isComposing || /^(Shift|Control|Alt|Meta|Dead|Process|CapsLock|Unidentified)/.test(key)) return;
  const isChord = (event.ctrlKey || event.metaKey) && !event.altKey && !event.getModifierState("AltGraph");
  if (isChord && key.toLowerCase() === "a") noteSelectedAll(focused);
  const field = fieldAt(focused);
  if (field) keyedIn(field, event, isChord);
  else if (focused?.matches(CHOICES) && !isChord && key !== "Escape") keyedOnChoice(focused, event);
  else keyedOutside(focused, event, isChord);
}

function keyedIn(field: Element, event: KeyboardEvent, isChord: boolean): void {
  const { key } = event;
  const steps = field.matches(`${SLIDERS},[type=number],[role=spinbutton]`) && MOVES.test(key);
  if (key === "Escape" || (isChord && !RESERVED.test(key))) report(event);
  else if (key === "Enter" && hasLines(field)) enteredIn(field, event);
  else if (key === "Enter" || (COMMANDS.test(key) && !steps && !hasLines(field))) report(event);
  else if (/^(Tab|,)$/.test(key) && field.matches("input") && !isSecret(field)) {
    // A field for tags takes these for itself, and a mask may take a comma.
    pauseTyping();
    const before = textIn(field);
    ifTaken(event, () => (textIn(field).length > before.length ? expectTyping(false) : report(event)));
  } else if (key === "Tab" && !hasLines(field)) endTyping();
  else if (MOVES.test(key) && !steps) {
    const isListOpen = field.matches("[aria-expanded=true]") && COMMANDS.test(key);
    if (isListOpen) ifTaken(event, () => report(event));
  } else expectTyping(isChord || DELETES.test(key));
}

/** In an editor Enter only begins a line, unless the page takes it for something else, as a chat does. */
function enteredIn(field: Element, event: KeyboardEvent): void {
  pauseTyping();
  const [before, blocks] = [textIn(field), field.querySelectorAll("*").length];
  ifTaken(event, () => {
    const text = textIn(field);
    const hasGrown =
      text.length > before.length || (text === before && field.querySelectorAll("*").length > blocks);
    if (hasGrown) expectTyping(false);
    else report(event);
  });
}

function keyedOnChoice(focused: Element, event: KeyboardEvent): void {
  endTyping();
  if (event.key === "Enter" && !focused.matches("select")) report(event);
  else if (event.key !== "Tab") sendSnapshot();
}

function keyedOutside(focused: Element | null, event: KeyboardEvent, isChord: boolean): void {
  const { key } = event;
  const isButton = focused?.matches(BUTTONS) ?? false;
  const roles = "[role=button],[role=link],[role=tab],[role=checkbox],[role=switch],[role=radio]";
  const isLetter = [...key].length === 1 && !isChord && (key !== " " || typed !== "");
  if (/^( |Enter)$/.test(key) && !isChord && focused && (isButton || focused.matches(roles))) {
    // On a button that is only one by its role, no click follows the key.
    if (!isButton && !event.repeat) pressByKey(focused);
  } else if (isLetter) {
    endTyping();
    typed += key;
    send({ happened: "type", text: typed.toWellFormed() });
  } else if (isChord ? !RESERVED.test(key) : COMMANDS.test(key) || DELETES.test(key)) report(event);
  else if (!(isChord && /^[cv]$/i.test(key))) {
    // Any other key scrolls or moves the focus, except where an editor's hidden field gets it.
    if (focused?.matches("textarea,[role=textbox]") && key !== "Tab") report(event);
    else ifTaken(event, () => report(event));
  }
}

/** Calls `then` once the page has had the key, if it has kept it from the browser. */
function ifTaken(event: KeyboardEvent, then: () => unknown): void {
  undecided = () => event.defaultPrevented && then();
  setTimeout(decide);
}

function decide(): void {
  const pending = undecided;
  undecided = null;
  pending?.();
}

function report(event: KeyboardEvent): void {
  endTyping();
  typed = "";
  // The page has not had it yet, so this is what its outcome is held against.
  if (event.key === "Enter" && event.eventPhase !== Event.NONE && !event.defaultPrevented) sendSnapshot();
  send({ happened: "key", key: [...keysHeld(event), event.key === " " ? "Space" : event.key].join("+") });
  awaitOutcome();
}
