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

/** The text of the nearest editor on `path`. */
export function textOfEditor(path: EventTarget[]): string | undefined {
  const elements = path.filter((target) => target instanceof Element).values();
  return elements
    .flatMap((element) => Object.values(MODELS).map((ask) => ask(element)))
    .find((text) => typeof text === "string");
}
