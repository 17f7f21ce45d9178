//! Noting in a draft what its steps have led to.

use std::collections::HashSet;
use std::hash::{DefaultHasher, Hash, Hasher};

use serde::{Deserialize, Serialize};
use tabreel_browser::act::FrameSnapshot;
use tabreel_locate::{Dom, NoticeKind, Tone, has_phrase, is_generated, tone_of};
use tabreel_page::NodeId;
use tabreel_script::{Draft, Message};

use super::session::offers_to_log_out;
use super::upwards;

/// More new lines than this are a new view, whose words depend on the inputs.
const MOST_NEW_LINES: usize = 6;
const LONGEST_LINE: usize = 200;
const MOST_MESSAGES: usize = 12;

#[derive(Default, Serialize, Deserialize)]
pub struct Watch {
    /// Before the latest step.
    before: Option<Sight>,
    latest: Option<Sight>,
}

#[derive(Clone, Serialize, Deserialize)]
struct Sight {
    url: String,
    document: String,
    texts: HashSet<u32>,
}

impl Watch {
    /// Whatever is new from here on is the answer to a step that is about to be added.
    pub fn begin_step(&mut self) {
        self.before.clone_from(&self.latest);
    }

    /// Whether the tab is still where it was last seen.
    pub fn is_at(&self, top: &FrameSnapshot) -> bool {
        self.latest.as_ref().is_some_and(|it| it.document == top.document && it.url == top.url)
    }

    /// `top` is the tab's own document, at some time after the draft's last step.
    pub fn see(&mut self, top: &FrameSnapshot, draft: &mut Draft) {
        let dom = Dom::new(&top.page);
        let (lines, notices) = (dom.lines(top.page.body()), dom.notices());
        let texts = lines.iter().map(|(_, line)| line).chain(notices.iter().map(|it| &it.text));
        let texts = texts.map(|text| hash(text)).collect();
        self.latest = Some(Sight { url: top.url.clone(), document: top.document.clone(), texts });
        let complaints = if notices.is_empty() { Vec::new() } else { dom.complaints() };
        let Some(step) = draft.steps.last_mut() else {
            draft.was_logged_in |= offers_to_log_out(&dom);
            return draft.complaints.extend(complaints);
        };
        step.saw.complaints.extend(complaints);
        let Some(before) = &self.before else { return };
        step.saw.moved = (before.url != top.url).then(|| [before.url.clone(), top.url.clone()]);

        let is_new = |text: &str| !before.texts.contains(&hash(text));
        let new: Vec<_> = lines.iter().filter(|(_, line)| is_new(line)).collect();
        let is_answer = new.len() <= MOST_NEW_LINES;
        let is_told = |(block, line): &&(NodeId, String)| {
            let is_title = matches!(top.page.tag(*block), "h1" | "h2") && is_thanks(line);
            let is_passing =
                |above| matches!(dom.role(above), "tooltip" | "textbox" | "listbox" | "menu");
            // A row that says "Approved" gives the state of a thing, and no answer.
            let is_state = tone_of(line) == Tone::Good
                && upwards(&dom, *block)
                    .any(|it| dom.role(it) == "row" || top.page.tag(it) == "dl");
            (is_answer && !is_state || is_title)
                && line.len() <= LONGEST_LINE
                && !upwards(&dom, *block).any(is_passing)
        };
        let told = new.into_iter().filter(is_told).map(|(block, line)| (*block, line, false));
        let is_good =
            |kind| matches!(kind, NoticeKind::Success | NoticeKind::Status | NoticeKind::Alert);
        let noticed = notices.iter().filter(|it| is_good(it.kind) && is_new(&it.text));
        let messages = &mut step.saw.messages;
        // A page that the tab only passed through will be gone before a run can look.
        if self.latest.as_ref().map(|it| &it.document) != Some(&before.document) {
            messages.retain(|message| lines.iter().any(|(_, line)| line.contains(&message.text)));
        }
        for (node, text, is_notice) in told.chain(noticed.map(|it| (it.node, &it.text, true))) {
            let message =
                Message { text: text.clone(), is_notice, holder: holder(&dom, node, text, &lines) };
            if !messages.contains(&message) && messages.len() < MOST_MESSAGES {
                messages.push(message);
            }
        }
    }
}

fn is_thanks(line: &str) -> bool {
    tone_of(line) == Tone::Good && line.split(' ').count() <= 8
}

/// CSS for a message's element, if one of its good words stands elsewhere in the page too.
fn holder(dom: &Dom, node: NodeId, text: &str, lines: &[(NodeId, String)]) -> Option<String> {
    let page = dom.page;
    let words = text.split(|letter: char| !letter.is_alphabetic());
    let good: Vec<_> = words.filter(|word| tone_of(word) == Tone::Good).collect();
    let is_apart = |block: NodeId| !page.contains(node, block) && !page.contains(block, node);
    let says_it = |(block, line): &(NodeId, String)| {
        is_apart(*block) && good.iter().any(|word| has_phrase(line, word))
    };
    // CSS does not reach into a shadow tree.
    if !lines.iter().any(says_it) || page.ancestors(node).any(|it| page.attr(it, ":host").is_some())
    {
        return None;
    }
    let is_plain = |word: &&str| {
        !is_generated(word)
            && word.chars().all(|letter| letter.is_ascii_alphabetic() || "-_".contains(letter))
    };
    let role = page.attr(node, "role").filter(is_plain).map(|role| format!("[role={role}]"));
    let id = || page.attr(node, "id").filter(is_plain).map(|id| format!("#{id}"));
    role.or_else(id).or_else(|| page.classes(node).find(is_plain).map(|class| format!(".{class}")))
}

fn hash(text: &str) -> u32 {
    let mut hasher = DefaultHasher::new();
    text.hash(&mut hasher);
    hasher.finish() as u32
}
