import { editor } from "monaco-editor/editor/editor.api.js";
import { box, source } from "../data";

const wordWrap = location.search === "?wrapped" ? "on" : "off";
const view = editor.create(box, { value: source(500), wordWrap });
view.setScrollTop(1234);
window.held = () => ({ lines: view.getModel().getLinesContent(), place: view.getScrollTop() });
