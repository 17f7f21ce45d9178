//! Roles, names and states, much as a screen reader would give them.

use tabreel_page::{NodeId, tags};

use crate::Dom;
use crate::excerpt::Length;
use crate::words::tidy;

const LONGEST_NAME: usize = 120;
const FIELDS: [&str; 6] = ["textbox", "searchbox", "combobox", "listbox", "spinbutton", "slider"];
const TOGGLES: [&str; 5] = ["checkbox", "radio", "switch", "menuitemcheckbox", "menuitemradio"];
const PRESSABLE: [&str; 7] = ["button", "link", "tab", "menuitem", "option", "treeitem", "file"];

impl<'a> Dom<'a> {
    /// An ARIA role, `file` for a file input, or empty.
    pub fn role(&self, node: NodeId) -> &'a str {
        let has = |name| self.page.attr(node, name).is_some();
        let given = self.attr(node, "role").split_whitespace().next();
        if let Some(role) =
            given.filter(|role| !matches!(*role, "none" | "presentation" | "generic"))
        {
            return role;
        }
        match self.page.tag(node) {
            "a" | "area" if has("href") => "link",
            "button" | "summary" => "button",
            "select" if has("multiple") => "listbox",
            "select" => "combobox",
            "textarea" => "textbox",
            "input" => match self.input_type(node) {
                "hidden" => "",
                "button" | "submit" | "reset" | "image" => "button",
                kind @ ("checkbox" | "radio" | "file") => kind,
                "range" => "slider",
                "number" => "spinbutton",
                "search" => "searchbox",
                _ => "textbox",
            },
            _ if self.page.attr(node, "contenteditable").is_some_and(|value| value != "false") => {
                "textbox"
            }
            tag if tags::HEADINGS.contains(&tag) => "heading",
            "tr" => "row",
            "td" => "cell",
            "th" => "columnheader",
            "li" => "listitem",
            "ul" | "ol" => "list",
            "nav" => "navigation",
            "fieldset" => "group",
            "output" => "status",
            tag @ ("dialog" | "table" | "form" | "main" | "article" | "img") => tag,
            _ => "",
        }
    }

    /// Its value is typed or chosen.
    pub fn is_field(&self, node: NodeId) -> bool {
        FIELDS.contains(&self.role(node))
    }

    pub fn is_toggle(&self, node: NodeId) -> bool {
        TOGGLES.contains(&self.role(node))
    }

    /// A field, a toggle or a file input.
    pub fn takes_value(&self, node: NodeId) -> bool {
        self.is_field(node) || self.is_toggle(node) || self.role(node) == "file"
    }

    pub(crate) fn has_control_role(&self, node: NodeId) -> bool {
        self.is_field(node) || self.is_toggle(node) || PRESSABLE.contains(&self.role(node))
    }

    /// Includes what only its handler or its pointer marks as clickable.
    pub fn is_control(&self, node: NodeId) -> bool {
        let is_marked =
            |node| [":pointer", "onclick"].iter().any(|name| self.page.attr(node, name).is_some());
        if self.has_control_role(node) || self.is_caret(node) {
            return true;
        }
        let stands_for_another = self.page.tag(node) == "label" && self.labelled_by(node).is_some();
        is_marked(node)
            && !stands_for_another
            && !self
                .page
                .ancestors(node)
                .any(|above| self.has_control_role(above) && self.role(above) != "listbox")
    }

    /// The control that a click on `node` is meant for, or else `node` itself.
    pub fn control_at(&self, node: NodeId) -> NodeId {
        let mut chain = [node].into_iter().chain(self.page.ancestors(node));
        let found = chain.find_map(|node| match self.page.tag(node) {
            "label" => self.labelled_by(node),
            _ => self.is_control(node).then_some(node),
        });
        found
            .filter(|found| {
                *found == node
                    || self.role(*found) != "listbox"
                    || self.page.tag(*found) == "select"
            })
            .unwrap_or(node)
    }

    pub fn name(&self, node: NodeId) -> String {
        self.name_at(node, Length::Stored)
    }

    pub(crate) fn name_at(&self, node: NodeId, length: Length) -> String {
        let attr = |name| {
            Some(tidy(self.attr(node, name), length.or(LONGEST_NAME)))
                .filter(|text| !text.is_empty())
        };
        let some = |text: String| Some(text).filter(|text| !text.is_empty());
        let is_input = self.page.tag(node) == "input";
        // An opener that holds its list is called the same whether that is open or not.
        let is_its_list = |inner| {
            inner != node
                && self.attr(node, "aria-expanded") == "true"
                && matches!(self.role(inner), "listbox" | "option" | "menu" | "menuitem")
        };
        let own = || match self.input_type(node) {
            "submit" => attr("value").or(Some("Submit".to_owned())),
            "button" | "reset" => attr("value"),
            _ if is_input || self.is_field(node) && self.captioned(node).is_none() => None,
            _ => some(self.text_without(node, length.or(LONGEST_NAME), is_its_list))
                .or_else(|| self.unseen_name(node, length)),
        };
        some(self.referred_text(node, "aria-labelledby", length))
            .or_else(|| attr("aria-label"))
            .or_else(|| some(self.label_at(node, length)))
            .or_else(own)
            .or_else(|| {
                ["alt", "title", "placeholder", "data-placeholder"].into_iter().find_map(attr)
            })
            .or_else(|| (is_input || self.is_field(node)).then(|| some(self.text_beside(node)))?)
            .unwrap_or_default()
    }

    /// The text of the element's `<label>`s.
    pub fn label(&self, node: NodeId) -> String {
        self.label_at(node, Length::Stored)
    }

    fn label_at(&self, node: NodeId, length: Length) -> String {
        let text = |label: &NodeId| match self.is_shown(*label) {
            true => self.text_without(*label, length.or(LONGEST_NAME), |inner| inner == node),
            false => tidy(&self.page.text(*label), length.or(60)),
        };
        tidy(
            &self.labels.get(&node).into_iter().flatten().map(text).collect::<Vec<_>>().join(" "),
            length.or(LONGEST_NAME),
        )
    }

    pub(crate) fn referred_text(&self, node: NodeId, attribute: &str, length: Length) -> String {
        let referred =
            self.attr(node, attribute).split_whitespace().filter_map(|id| self.ids.get(id));
        let texts: Vec<_> =
            referred.filter(|other| **other != node).map(|other| self.page.text(*other)).collect();
        tidy(&texts.join(" "), length.or(LONGEST_NAME))
    }

    /// What an icon is called. It is kept short, since nobody sees it.
    fn unseen_name(&self, node: NodeId, length: Length) -> Option<String> {
        let described = self.page.descendants(node).take(30).find_map(|inner| {
            ["aria-label", "alt", "title"]
                .into_iter()
                .map(|name| self.attr(inner, name))
                .find(|text| !text.trim().is_empty())
        });
        let text = described
            .map(str::to_owned)
            .or_else(|| self.is_control(node).then(|| self.page.text(node)))?;
        Some(tidy(&text, length.or(40))).filter(|text| !text.is_empty())
    }

    /// What a person takes for the label of a field that has none: the text before it, or after a checkbox.
    fn text_beside(&self, node: NodeId) -> String {
        let mut inner = node;
        for outer in self.page.ancestors(node).take(3) {
            let siblings: Vec<_> = self.page.children(outer).take(200).collect();
            let (before, after) = siblings
                .split_at(siblings.iter().position(|sibling| *sibling == inner).unwrap_or(0));
            let nearest_first: Vec<_> = if self.is_toggle(node) {
                after.iter().skip(1).collect()
            } else {
                before.iter().rev().collect()
            };
            for sibling in nearest_first {
                if self.page.subtree(*sibling).any(|other| {
                    self.is_field(other) || self.is_toggle(other) || self.role(other) == "heading"
                }) {
                    return String::new();
                }
                let text = self
                    .page
                    .as_text(*sibling)
                    .map_or_else(|| self.text(*sibling, 61), |text| tidy(text, 61));
                if !text.is_empty() && self.is_shown(*sibling) {
                    let is_neighbour = self.page.tag(node) != "input"
                        && inner != node
                        && self.is_like(*sibling, inner);
                    return if is_neighbour || text.chars().count() > 60 {
                        String::new()
                    } else {
                        text
                    };
                }
            }
            inner = outer;
        }
        String::new()
    }

    /// Both are sections of several lines, made from one template.
    fn is_like(&self, one: NodeId, other: NodeId) -> bool {
        let kind = |node| (self.page.tag(node), self.page.classes(node).next());
        kind(one) == kind(other) && self.lines(one).len() > 1 && self.lines(other).len() > 1
    }

    /// Where a list's opener shows its own caption, what follows it and says what is chosen.
    pub(crate) fn captioned(&self, node: NodeId) -> Option<NodeId> {
        let page = self.page;
        let parent = page.parent(node).filter(|_| self.role(node) == "combobox")?;
        let first = self.legible(node, |_| false).find(|piece| !self.text_of(*piece).is_empty())?;
        let mut around = page.ancestors(first).take_while(|above| *above != node);
        let is_bold = around.any(|above| {
            matches!(page.tag(above), "b" | "strong" | "label") || self.role(above) == "heading"
        });
        let mut later = page.child_elements(parent).skip_while(|other| *other != node).skip(1);
        let is_first =
            self.legible(parent, |_| false).find(|piece| !self.text_of(*piece).is_empty());
        later
            .find(|other| !self.text(*other, 1).is_empty())
            .filter(|_| is_bold && is_first == Some(first))
    }

    fn text_of(&self, piece: NodeId) -> &'a str {
        self.page.as_text(piece).unwrap_or_default().trim()
    }

    /// It asks for a password, a one-time code or a card's number.
    pub fn is_secret(&self, node: NodeId) -> bool {
        self.input_type(node) == "password" || self.page.attr(node, ":secret").is_some()
    }

    /// The start of what a field holds now, on one line, for comparing. A password's is never known.
    pub fn value(&self, node: NodeId) -> Option<String> {
        let value = match self.page.tag(node) {
            _ if !self.is_field(node) || self.is_secret(node) => {
                return None;
            }
            "select" => self
                .options(node)
                .filter(|(_, chosen)| *chosen)
                .map(|(text, _)| text)
                .collect::<Vec<_>>()
                .join(", "),
            "input" | "textarea" => tidy(self.attr(node, "value"), 200),
            _ if self.role(node) == "listbox" => return None,
            _ => self.text(node, 200),
        };
        Some(value).filter(|value| !value.is_empty())
    }

    /// The text of each of a `<select>`'s options, and whether it is chosen.
    pub fn options(&self, node: NodeId) -> impl Iterator<Item = (String, bool)> {
        let options = self.page.descendants(node).filter(|inner| self.page.tag(*inner) == "option");
        options.map(|option| {
            (
                tidy(&self.page.text(option), LONGEST_NAME),
                self.page.attr(option, "selected").is_some(),
            )
        })
    }

    pub fn is_checked(&self, node: NodeId) -> bool {
        self.page.attr(node, "checked").is_some() || self.attr(node, "aria-checked") == "true"
    }

    /// Words such as `checked` and `disabled`.
    pub fn states(&self, node: NodeId) -> Vec<&'static str> {
        let has = |name| self.page.attr(node, name).is_some();
        let says = |name, value| self.attr(node, name) == value;
        [
            ("checked", self.is_checked(node)),
            ("unchecked", self.is_toggle(node) && !self.is_checked(node)),
            ("disabled", self.is_disabled(node)),
            ("readonly", has("readonly")),
            ("required", has("required") || says("aria-required", "true")),
            ("invalid", says("aria-invalid", "true") || has(":invalid")),
            ("expanded", says("aria-expanded", "true")),
            ("collapsed", says("aria-expanded", "false")),
            ("selected", says("aria-selected", "true")),
            ("pressed", says("aria-pressed", "true")),
            ("password", self.input_type(node) == "password"),
            ("filled", has(":filled")),
            ("focused", has(":focused")),
        ]
        .into_iter()
        .filter_map(|(state, holds)| holds.then_some(state))
        .collect()
    }
}
