import "@xterm/xterm/css/xterm.css";
import { Terminal } from "@xterm/xterm";
import { box, source } from "../data";

const terminal = new Terminal({ cols: 80, rows: 24, convertEol: true });
terminal.open(box);
terminal.write(source(299));
window.held = () => {
  const { active } = terminal.buffer;
  const lines = Array.from({ length: active.length }, (_, at) => active.getLine(at).translateToString(true));
  return { lines, place: active.viewportY };
};
