import ace from "ace-builds";
import { box, source } from "../data";

const view = ace.edit(box, { value: source(500) });
window.held = () => ({ lines: view.getValue().split("\n"), place: view.session.getScrollTop() });
