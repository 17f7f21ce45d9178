// How to ask well-known editors for their text. Their objects exist only in the page's own world.

interface Model {
  getValue(): string;
}

interface Marked {
  cmTile?: Marked["cmView"];
  cmView?: { view?: { state: { doc: object } } };
  CodeMirror?: Model;
  env?: { editor?: Model };
}

interface MonacoWindow {
  monaco?: { editor?: { getEditors?(): (Model & { getDomNode(): Element })[] } };
}

const MODELS: Record<string, (element: Element & Marked) => string | undefined> = {
  "CodeMirror 6": ({ cmTile, cmView }) => (cmTile ?? cmView)?.view?.state.doc.toString(),
  "CodeMirror 5": ({ CodeMirror }) => CodeMirror?.getValue(),
  Ace: ({ env }) => env?.editor?.getValue(),
  Monaco: (element) =>
    (window as MonacoWindow).monaco?.editor
      ?.getEditors?.()
      .find((editor) => editor.getDomNode() === element)
      ?.getValue(),
};

interface Fiber {
  return: Fiber | null;
  stateNode?: { props?: { editorState?: { getCurrentContent?(): { getPlainText(): string } } } };
}

interface RichMarked {
  pmViewDesc?: { node?: { textContent: string } };
  __quill?: { getText(): string };
}

/** Only editors that let the browser write into the page need be here. The others draw what their model holds. */
const RICH_MODELS: Record<string, (element: Element & RichMarked) => string | undefined> = {
  ProseMirror: ({ pmViewDesc }) => pmViewDesc?.node?.textContent,
  "Quill 1": ({ parentElement }) => (parentElement as RichMarked | null)?.__quill?.getText(),
  "Draft.js": (element) => {
    let fiber: Fiber | null | undefined = Object.entries(element).find(([key]) =>
      /^__react(Fiber|InternalInstance)/.test(key),
    )?.[1];
    for (let depth = 0; fiber && depth < 8; depth++, fiber = fiber.return) {
      const content = fiber.stateNode?.props?.editorState?.getCurrentContent?.();
      if (content) return content.getPlainText();
    }
    return undefined;
  },
};

/** The text of the editor of formatted text with which `path` begins. */
export function textOfRichEditor([element]: EventTarget[]): string | undefined {
  if (!(element instanceof Element)) return undefined;
  return Object.values(RICH_MODELS)
    .map((ask) => ask(element))
    .find((text) => typeof text === "string");
}

/** The text of the nearest editor on `path`. */
export function textOfEditor(path: EventTarget[]): string | undefined {
  const elements = path.filter((target) => target instanceof Element).values();
  return elements
    .flatMap((element) => Object.values(MODELS).map((ask) => ask(element)))
    .find((text) => typeof text === "string");
}
