//! What a page says about what was done in it: alerts, flash messages and complaints about fields.

use tabreel_page::NodeId;

use crate::style::Style;
use crate::{Dom, excerpt, plain};

const LONGEST_NOTICE: usize = 300;
/// An element with more text is a part of the page, whatever its class says.
const LONGEST_BOX: usize = 1200;
const MOST_NOTICES: usize = 100;
/// How far above a message its field's wrapper, or the box that has its colour, may be.
const NEAR: usize = 3;

/// One thing that a page says.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Notice {
    pub node: NodeId,
    pub kind: NoticeKind,
    /// In the page's words. An invalid field's begins with the field's name.
    pub text: String,
    /// The field that it is about.
    pub field: Option<NodeId>,
    /// It is in a live region, or in a box for messages, rather than somewhere in the content.
    pub is_announced: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NoticeKind {
    /// The browser will not submit a field's form.
    Validation,
    /// The page has marked a field as invalid.
    Invalid,
    /// It is styled as an error.
    Error,
    /// It interrupts, and its style does not say whether the news is good.
    Alert,
    /// It is said in passing, and only its words can tell more.
    Status,
    /// It is styled as a success.
    Success,
}

impl Dom<'_> {
    /// The texts of the notices that could be taken for a refusal.
    pub fn complaints(&self) -> Vec<String> {
        let may_refuse = |notice: &Notice| match notice.kind {
            NoticeKind::Success => false,
            NoticeKind::Status => crate::tone_of(&notice.text) == crate::Tone::Bad,
            _ => true,
        };
        self.notices().into_iter().filter(may_refuse).map(|notice| notice.text).collect()
    }

    /// In document order. Of boxes within boxes, the innermost ones that say something are taken.
    pub fn notices(&self) -> Vec<Notice> {
        let mut notices: Vec<Notice> = Vec::new();
        for node in self.elements().filter(|node| self.is_shown(*node)) {
            let holds_it = |outer: &Notice| {
                outer.field != Some(outer.node) && self.page.contains(outer.node, node)
            };
            if self.takes_value(node) {
                notices.extend(self.invalid_field(node));
            } else if let Some(mut notice) = self.notice(node) {
                match notices.last().filter(|outer| holds_it(outer)) {
                    // A list of toasts, each with a style of its own.
                    Some(outer) if self.is_list_of_notices(outer) => drop(notices.pop()),
                    Some(_) => continue,
                    None => {}
                }
                notice.text = excerpt(&notice.text, LONGEST_NOTICE);
                notices.push(notice);
            }
            if notices.len() == MOST_NOTICES {
                break;
            }
        }
        notices
    }

    fn is_list_of_notices(&self, outer: &Notice) -> bool {
        let is_own = |inner: &NodeId| {
            let style = self.style(*inner);
            *inner != outer.node
                && (self.role(*inner) == "alert" || style.is_error || style.is_success)
                && self.text(*inner, LONGEST_NOTICE).contains(' ')
        };
        let style = self.style(outer.node);
        !(style.is_error || style.is_red || style.is_success)
            && self.role(outer.node) != "alert"
            && self.page.descendants(outer.node).any(|inner| is_own(&inner))
    }

    fn style(&self, node: NodeId) -> Style {
        let names = ["class", "data-type", "data-status", "data-variant", "data-severity"];
        // A heading's id is made from its words.
        let id = (self.role(node) != "heading").then(|| self.attr(node, "id"));
        Style::of(names.into_iter().map(|name| self.attr(node, name)).chain(id))
    }

    fn notice(&self, node: NodeId) -> Option<Notice> {
        let (own, role) = (self.style(node), self.role(node));
        let interrupts =
            matches!(role, "alert" | "alertdialog") || self.attr(node, "aria-live") == "assertive";
        let is_live = interrupts || self.is_live(node) && role != "log";
        if !(is_live || own.is_error || own.is_red || own.is_success || own.is_box)
            || own.is_announcer
        {
            return None;
        }
        let text = self.text_without(node, LONGEST_BOX + 1, |inner| {
            inner != node && self.role(inner) == "button"
        });
        let has_words = text.chars().filter(|letter| letter.is_alphabetic()).count() > 1;
        if !has_words || text.chars().count() > LONGEST_BOX || !self.may_be_notice(node, is_live) {
            return None;
        }
        // The role is often on the words, and the colour on the box around them or on an icon inside.
        let around = self.page.ancestors(node).take(NEAR).take_while(|above| {
            self.text(*above, LONGEST_BOX).chars().count() <= text.chars().count() + 30
                && !self.page.descendants(*above).any(|inner| self.takes_value(inner))
        });
        let inside = self
            .page
            .descendants(node)
            .take(30)
            .filter(|inner| self.is_shown(*inner) && !self.is_control(self.control_at(*inner)));
        let others = around.chain(inside).filter(|_| is_live || own.is_box);
        let styles: Vec<_> = [own].into_iter().chain(others.map(|it| self.style(it))).collect();
        let says_more = |it: &Style| it.is_error || it.is_red || it.is_success || it.is_green;
        // Every post of a chat is a `message`.
        if !(is_live || own.is_announcement || styles.iter().any(says_more)) {
            return None;
        }
        let field = self.field_of(node);
        let is_in_row = || self.page.ancestors(node).any(|above| self.role(above) == "row");
        if !is_live && field.is_none() && (own.is_badge || is_in_row()) {
            return None;
        }
        if field.is_some_and(|field| plain(&self.name(field)) == plain(&text))
            || is_live && self.repeats_heading(&text)
        {
            return None;
        }
        let is_message = is_live || own.is_box || field.is_some();
        let by_style = styles.iter().find_map(|style| match style {
            Style { is_error: true, .. } => Some(NoticeKind::Error),
            Style { is_success: true, .. } => Some(NoticeKind::Success),
            Style { is_green: true, .. } if is_message => Some(NoticeKind::Success),
            // "Deleted" is often in red.
            Style { is_red: true, .. } if is_message => match crate::tone_of(&text) {
                crate::Tone::Good => Some(NoticeKind::Status),
                _ => Some(NoticeKind::Error),
            },
            Style { is_info: true, .. } => Some(NoticeKind::Status),
            _ => None,
        });
        let kind = match by_style {
            Some(kind) => kind,
            None if interrupts => NoticeKind::Alert,
            None if is_live || own.is_red || own.is_announcement => NoticeKind::Status,
            None => return None,
        };
        let is_announced = is_live
            || styles.iter().any(|style| style.is_announcement)
            || self.page.ancestors(node).take(NEAR).any(|above| self.is_live(above));
        Some(Notice { node, kind, text, field, is_announced })
    }

    /// Controls, code, and whatever holds a form, a table or a choice to make, have such classes and roles too.
    fn may_be_notice(&self, node: NodeId, is_live: bool) -> bool {
        let is_for_readers = self
            .page
            .layout(node)
            .is_some_and(|layout| layout.rect.width == 1.0 && layout.rect.height == 1.0);
        let is_in_content = [node].into_iter().chain(self.page.ancestors(node)).any(|above| {
            matches!(self.page.tag(above), "pre" | "code")
                || matches!(self.role(above), "textbox" | "log")
                || !is_live && matches!(self.role(above), "button" | "link" | "option" | "menuitem")
        });
        let inner = || self.page.descendants(node).filter(|inner| self.is_shown(*inner));
        let buttons = inner().filter(|inner| self.role(*inner) == "button").count();
        let is_question = self.role(node).ends_with("dialog")
            && inner()
                .filter(|it| self.role(*it) == "button" && self.text(*it, 3).len() > 1)
                .count()
                > 1;
        let is_panel = !is_live && buttons > 2
            || inner().any(|inner| self.takes_value(inner) || self.page.tag(inner) == "table");
        !(is_for_readers || is_in_content || is_question || is_panel)
    }

    /// A router reads out the name of each new page.
    fn repeats_heading(&self, text: &str) -> bool {
        self.headings.iter().any(|heading| {
            self.page.tag(*heading) == "h1"
                && !self.page.ancestors(*heading).any(|above| self.is_live(above))
                && !self.is_live(*heading)
                && self.text(*heading, LONGEST_NOTICE) == text
        })
    }

    /// The field that names a message as its own, or the only one in a small wrapper around it.
    fn field_of(&self, message: NodeId) -> Option<NodeId> {
        let wrappers = self.page.ancestors(message).take(NEAR);
        let mut wrappers = wrappers.take_while(|above| {
            !matches!(self.page.tag(*above), "body" | "main")
                && self.page.descendants(*above).nth(60).is_none()
        });
        let fields_in = |wrapper| {
            let inner = self.page.descendants(wrapper);
            inner
                .filter(|inner| self.takes_value(*inner) && self.is_usable(*inner))
                .collect::<Vec<_>>()
        };
        let nearest =
            wrappers.find_map(|wrapper| Some(fields_in(wrapper)).filter(|it| !it.is_empty()));
        let id = self.attr(message, "id");
        let names_it = |field: &NodeId| self.descriptions(*field).any(|it| it == message);
        let named = || self.elements().filter(|node| self.takes_value(*node)).find(names_it);
        (!id.is_empty()).then(named).flatten().or(match nearest.as_deref() {
            Some([only]) => Some(*only),
            _ => None,
        })
    }

    fn descriptions(&self, field: NodeId) -> impl Iterator<Item = NodeId> {
        let lists = ["aria-errormessage", "aria-describedby"].map(|name| self.attr(field, name));
        lists.into_iter().flat_map(str::split_whitespace).filter_map(|id| self.ids.get(id).copied())
    }

    fn invalid_field(&self, node: NodeId) -> Option<Notice> {
        let is_unchecked = || {
            let mut above = self.page.ancestors(node);
            above.any(|form| self.page.attr(form, "novalidate").is_some())
        };
        let is_marked = || {
            !matches!(self.attr(node, "aria-invalid"), "" | "false" | "grammar" | "spelling")
                || Style::of([self.attr(node, "class")].into_iter()).is_error
        };
        let (kind, said) = match self.page.attr(node, ":invalid") {
            Some(said) if !is_unchecked() => (NoticeKind::Validation, said.to_owned()),
            _ if is_marked() => {
                let texts = self.descriptions(node).map(|it| self.text(it, LONGEST_NOTICE));
                let said = texts.filter(|text| !text.is_empty()).collect::<Vec<_>>().join(" ");
                (NoticeKind::Invalid, if said.is_empty() { "not valid".into() } else { said })
            }
            _ => return None,
        };
        let name = Some(self.name(node)).filter(|name| !name.is_empty());
        let name = name.as_deref().unwrap_or("A field").trim_end_matches([':', '*', ' ']);
        let text = excerpt(&format!("{name}: {said}"), LONGEST_NOTICE);
        Some(Notice { node, kind, text, field: Some(node), is_announced: false })
    }
}
