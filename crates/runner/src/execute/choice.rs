//! The options of a list that is not a `<select>`, and what its control shows as chosen.

use std::collections::HashSet;
use std::time::Duration;

use tabreel_browser::act::FrameSnapshot;
use tabreel_error::ErrorKind;
use tabreel_locate::{Dom, Purpose, first_of, has_phrase, plain};
use tabreel_page::NodeId;

use super::control::Control;
use crate::Error;
use crate::attempt::{Finder, Found, Miss};

/// The whole text may be on its way while a longer one is already shown.
pub const EXACT_FIRST: Duration = Duration::from_millis(300);

/// Finds one option.
pub struct Choice<'a> {
    pub control: &'a Control<'a>,
    pub wanted: String,
    /// What was on show before the list was opened.
    earlier: HashSet<u32>,
}

impl<'a> Choice<'a> {
    pub fn new(control: &'a Control<'a>, wanted: &str) -> Self {
        let dom = Dom::new(&control.snapshot.page);
        let own = dom.by_handle(control.handle);
        // The options of a list that is open already are not known by being new, but by floating apart from it.
        let apart = own.filter(|own| is_open(&dom, *own)).and_then(|own| named_list(&dom, own));
        let list = apart.and_then(|list| dom.page.parent(list));
        let is_earlier = |node: &NodeId| {
            dom.is_shown(*node) && list.is_none_or(|list| !dom.page.contains(list, *node))
        };
        let earlier =
            dom.elements().filter(is_earlier).filter_map(|node| dom.handle(node)).collect();
        Self { control, wanted: control.tab.redactor().text(wanted), earlier }
    }

    pub fn is_new(&self, dom: &Dom, node: NodeId) -> bool {
        dom.is_shown(node) && dom.handle(node).is_some_and(|handle| !self.earlier.contains(&handle))
    }

    /// Those that say that they are options.
    pub fn options(&self, dom: &Dom) -> Vec<NodeId> {
        let control = dom.by_handle(self.control.handle);
        let holder = control.and_then(|control| {
            named_list(dom, control).or((dom.role(control) == "listbox").then_some(control))
        });
        let is_option = |node: &NodeId| {
            let role = dom.role(*node);
            (matches!(role, "option" | "treeitem") || role.starts_with("menuitem"))
                && dom.page.tag(*node) != "option"
                && holder.is_none_or(|holder| dom.page.contains(holder, *node))
        };
        let mut options: Vec<_> = dom.controls().filter(is_option).collect();
        if holder.is_none() && options.iter().any(|option| self.is_new(dom, *option)) {
            options.retain(|option| self.is_new(dom, *option));
        }
        options
    }

    /// Each piece of text in the box that is drawn around the control, outside its list.
    pub fn shown(&self, dom: &Dom, option: Option<u32>) -> Vec<String> {
        let (page, Some(own)) = (dom.page, dom.by_handle(self.control.handle)) else {
            return Vec::new();
        };
        let is_listed =
            |node: NodeId| matches!(dom.role(node), "listbox" | "menu" | "option" | "tree");
        let is_other = |node: NodeId| {
            let is_apart = node != own && !page.contains(own, node) && !page.contains(node, own);
            is_apart
                && dom.takes_value(node)
                && dom.is_shown(node)
                && !is_listed(node)
                && page.attr(node, "aria-hidden") != Some("true")
                && !self.is_new(dom, node)
        };
        let is_its = |above: &NodeId| {
            !matches!(page.tag(*above), "body" | "main" | "form" | "tbody")
                && !page.descendants(*above).any(is_other)
        };
        let around = page.ancestors(own).take(4).take_while(is_its).last().unwrap_or(own);
        let option = option.and_then(|option| dom.by_handle(option));
        let is_in_list = |piece: NodeId| {
            let mut above = page
                .ancestors(piece)
                .take_while(|above| *above != own && !page.contains(*above, own));
            above.any(|above| {
                is_listed(above)
                    || dom.is_live(above)
                    || page.tag(above) == "select"
                    || option.is_some_and(|option| above == option || page.contains(above, option))
            })
        };
        let pieces =
            page.subtree(around).filter(|piece| !is_in_list(*piece)).filter_map(|piece| match page
                .as_text(piece)
            {
                Some(text) => dom.is_shown(piece).then(|| plain(text)),
                None if page.tag(piece) == "input" => dom.value(piece).map(|value| plain(&value)),
                None => None,
            });
        pieces.filter(|text| !text.is_empty()).collect()
    }
}

pub fn is_open(dom: &Dom, control: NodeId) -> bool {
    dom.states(control).contains(&"expanded") || dom.role(control) == "listbox"
}

/// By its state, or by a class such as `is-selected`.
pub fn is_marked(dom: &Dom, option: NodeId) -> bool {
    let says_so = |node: NodeId| {
        let by_class =
            |class: &str| matches!(class.rsplit(['-', '_']).next(), Some("selected" | "checked"));
        dom.is_checked(node)
            || dom.states(node).contains(&"selected")
            || dom.page.classes(node).any(by_class)
    };
    let text = dom.text(option, 200);
    let around =
        dom.page.ancestors(option).take(2).take_while(|above| dom.text(*above, 200) == text);
    dom.page.subtree(option).take(8).chain(around).any(says_so)
}

fn named_list(dom: &Dom, control: NodeId) -> Option<NodeId> {
    let id =
        ["aria-controls", "aria-owns"].into_iter().find_map(|name| dom.page.attr(control, name))?;
    dom.elements().find(|node| dom.page.attr(*node, "id") == Some(id))
}

impl Finder for Choice<'_> {
    fn frames(&self) -> bool {
        self.control.frames()
    }

    fn find(&self, snapshots: &[FrameSnapshot], waited: Duration) -> Result<Found, Miss> {
        let is_its =
            |(_, snapshot): &(usize, &FrameSnapshot)| snapshot.world == self.control.snapshot.world;
        let Some((at, snapshot)) = snapshots.iter().enumerate().find(is_its) else {
            return Err(Miss {
                is_final: true,
                ..Error::from(tabreel_browser::Error::Navigated).into()
            });
        };
        let dom = Dom::new(&snapshot.page);
        let mut options = self.options(&dom);
        if options.is_empty() {
            let shown =
                dom.showing(&self.wanted).into_iter().filter(|node| self.is_new(&dom, *node));
            options =
                dom.suited(shown.filter(|node| !dom.is_live(*node)).collect(), Purpose::Click);
            options.retain(|option| dom.handle(*option) != Some(self.control.handle));
        }
        let names: Vec<_> = options.iter().map(|option| dom.name(*option)).collect();
        let those = |fits: &dyn Fn(&str) -> bool| -> Vec<_> {
            options
                .iter()
                .zip(&names)
                .filter(|(_, name)| fits(name))
                .map(|(option, _)| *option)
                .collect()
        };
        let mut fitting = those(&|name| plain(name) == plain(&self.wanted));
        if fitting.is_empty() && waited >= EXACT_FIRST {
            // "York" is "York, England", but not "New York".
            fitting = those(&|name| {
                plain(name).starts_with(&plain(&self.wanted)) && has_phrase(name, &self.wanted)
            });
        }
        let (wanted, listed) = (&self.wanted, first_of(&names, 30, names.len()));
        match fitting.as_slice() {
            [only] => Ok(Found::new(at, *only)),
            [] => Err(Error::new(
                ErrorKind::NoOption,
                format!("no option is {wanted:?}; the list has {listed}"),
                "Give one of those.",
            )
            .into()),
            _ => Err(Error::new(
                ErrorKind::Ambiguous,
                format!("several options are like {wanted:?}: {listed}"),
                "Give the whole text.",
            )
            .into()),
        }
    }
}
