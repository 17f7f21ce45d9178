//! The artifacts and files that Claude wrote through tools. An export has only the calls, so each
//! edit is made again here.

use std::collections::HashMap;

use serde_json::Value;

use super::fields::fenced;

/// A file is given whole in each message that changes it, until one conversation has this much.
/// From then on only the edits are.
const MOST_REPEATED_BYTES: usize = 64 << 20;

#[derive(Default)]
pub(super) struct Written {
    /// An artifact goes by its id, and a file by its path.
    files: HashMap<String, File>,
    repeated_bytes: usize,
}

/// What a tool call adds to its message.
pub(super) enum Output {
    /// This file, as the message leaves it.
    File(String),
    Text(String),
}

struct File {
    text: String,
    language: String,
    is_artifact: bool,
}

impl Written {
    pub fn add_upload(&mut self, name: &str, text: &str) {
        self.put(&format!("/mnt/user-data/uploads/{name}"), text, None);
    }

    /// `None` for a call that writes nothing.
    pub fn call(&mut self, tool: &str, input: &Value) -> Option<Output> {
        let field = |name: &str| input.get(name).and_then(Value::as_str);
        let is_artifact = tool == "artifacts";
        let Some(name) = field(if is_artifact { "id" } else { "path" }) else {
            let content = field("content").filter(|_| is_artifact);
            let block = content.map(|text| fenced(field("language").unwrap_or_default(), text));
            return block.map(Output::Text).or_else(|| self.unnamed(input));
        };
        if let Some(text) = field(if is_artifact { "content" } else { "file_text" }) {
            let known = self.files.get(name).map(|file| file.language.clone());
            let language = field("language").map(str::to_owned).or(known).unwrap_or_default();
            self.put(name, text, is_artifact.then_some(language));
            return Some(Output::File(name.to_owned()));
        }
        let (old, line) = (field("old_str"), input.get("insert_line").and_then(Value::as_u64));
        let new = field("new_str").or(field("insert_text")).or(old.map(|_| ""))?;
        let file = self.files.get_mut(name).filter(|_| self.repeated_bytes < MOST_REPEATED_BYTES);
        if let Some(File { text, .. }) = file
            && let Some(place) = place_of(text, old, line)
        {
            let is_line = old.is_none() && !new.ends_with('\n');
            text.replace_range(place, &if is_line { format!("{new}\n") } else { new.to_owned() });
            self.repeated_bytes += text.len();
            return Some(Output::File(name.to_owned()));
        }
        // Code that Claude ran may have made or changed the file, and left no copy of it.
        let old = old.map(|old| format!("{}\n\nbecame\n\n", fenced("", old))).unwrap_or_default();
        Some(Output::Text(format!("[edit: {}]\n\n{old}{}", short(name), fenced("", new))))
    }

    pub fn show(&self, name: &str) -> Option<String> {
        let File { text, language, is_artifact } = self.files.get(name)?;
        let block = fenced(language, text);
        Some(if *is_artifact { block } else { format!("[file: {}]\n\n{block}", short(name)) })
    }

    /// A shell command that holds a file's text, or a list of files whose text is not in the export.
    fn unnamed(&self, input: &Value) -> Option<Output> {
        if let Some(command) = input.get("command").and_then(Value::as_str) {
            return command.contains("<<").then(|| Output::Text(fenced("sh", command)));
        }
        let paths = input.get("filepaths")?.as_array()?.iter().filter_map(Value::as_str);
        let absent = paths.filter(|path| !self.files.contains_key(*path));
        let lines: Vec<_> = absent.map(|path| format!("[file: {}]", short(path))).collect();
        Some(Output::Text(lines.join("\n\n")))
    }

    /// Only an artifact names its language.
    fn put(&mut self, name: &str, text: &str, language: Option<String>) {
        let extension = short(name).rsplit_once('.').map(|(_, extension)| extension.to_owned());
        let is_artifact = language.is_some();
        let language = language.or(extension).unwrap_or_default();
        self.files.insert(name.to_owned(), File { text: text.to_owned(), language, is_artifact });
    }
}

/// Where `old` is, or else the end of that line.
fn place_of(text: &str, old: Option<&str>, line: Option<u64>) -> Option<std::ops::Range<usize>> {
    if let Some(old) = old {
        return text.find(old).map(|at| at..at + old.len());
    }
    let at = text.split_inclusive('\n').take(usize::try_from(line?).ok()?).map(str::len).sum();
    Some(at..at)
}

fn short(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}
