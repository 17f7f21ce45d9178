import ace from "ace-builds";
import { basicSetup, EditorView } from "codemirror";
import { editor } from "monaco-editor/editor/editor.api.js";
import { box, source } from "../data";
import { CODE, fills, LONG_CODE, offer, same } from "../uses";

function monaco() {
  const view = editor.create(box, { value: source(200) });
  return () => view.getValue();
}

const replaced = (line) => [line, source(200).replace("def bay_140(stock):", line)];

offer({
  monaco: { ...fills("textbox", same(CODE, LONG_CODE)), show: monaco },
  phrase: {
    ...fills("textbox", ["def quay():", "pass"].map(replaced), { replace: "def bay_140(stock):" }),
    show: monaco,
  },
  codemirror: {
    ...fills("textbox", same(LONG_CODE, CODE)),
    show() {
      const view = new EditorView({ doc: source(500), extensions: [basicSetup], parent: box });
      return () => view.state.doc.toString();
    },
  },
  ace: {
    ...fills("textbox", same(CODE, "x")),
    show() {
      const view = ace.edit(box, { value: source(200) });
      return () => view.getValue();
    },
  },
});
