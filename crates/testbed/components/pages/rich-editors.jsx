import { ContentState, Editor, EditorState } from "draft-js";
import Quill from "quill";
import "quill/dist/quill.snow.css";
import tinymce from "tinymce";
import "tinymce/icons/default";
import "tinymce/models/dom";
import "tinymce/themes/silver";
import "tinymce/skins/ui/oxide/skin.css";
import { controlled, fills, html, offer, same } from "../uses";

const NOTES = same("Wind rising.\nBack by six.", "Calm, and 12 degrees");

async function tiny() {
  const target = html(
    '<label for="it">Log</label><textarea id="it"><p>Left at <b>dawn</b> sharp.</p></textarea>',
  );
  return (await tinymce.init({ target, skin: false, content_css: false, promotion: false }))[0];
}

function quill() {
  return new Quill(html('<div id="it"><p>Left at <b>dawn</b> sharp.</p></div>'), { theme: "snow" });
}

offer({
  tinymce: {
    ...fills("textbox", NOTES),
    show: () => tiny().then((view) => () => view.getContent({ format: "text" }).replace(/\n+/g, "\n")),
  },
  appended: {
    ...fills(
      "textbox",
      [" Back by six.", " Calm."].map((text) => [text, `<p>Left at <strong>dawn</strong> sharp.${text}</p>`]),
      { append: true },
    ),
    show: () => tiny().then((view) => () => view.getContent()),
  },
  quill: {
    ...fills("textbox", NOTES),
    show() {
      const view = quill();
      return () => view.getText().trim();
    },
  },
  phrase: {
    ...fills(
      "textbox",
      ["Sailed", "Rowed off"].map((text) => [text, [`${text} at `, "dawn", " sharp.\n"]]),
      { replace: "Left" },
    ),
    show() {
      const view = quill();
      return () => view.getContents().ops.map(({ insert }) => insert);
    },
  },
  draft: {
    ...fills("textbox", NOTES),
    show: controlled(
      () => EditorState.createWithContent(ContentState.createFromText("Left at dawn.\nFog.")),
      (value, set) => <Editor ariaLabel="Log" editorState={value} onChange={set} />,
      (value) => value.getCurrentContent().getPlainText(),
    ),
  },
});
