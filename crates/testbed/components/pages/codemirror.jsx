import { basicSetup, EditorView } from "codemirror";
import { box, source } from "../data";

const extensions = [basicSetup, EditorView.theme({ "&": { height: "420px" } })];
const view = new EditorView({ doc: source(500), extensions, parent: box });
window.held = () => ({ lines: view.state.doc.toJSON() });
