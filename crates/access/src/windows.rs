//! Windows: UI Automation, with a whole document fetched in one cache request.

use std::time::Instant;

use uiautomation::core::UICacheRequest;
use uiautomation::types::{ControlType, TreeScope, UIProperty};
use uiautomation::{UIAutomation, UIElement};

use crate::{Backend, Described, Detail, Error, Node, Role, Source, Window, is_browser_title};

/// Electron's windows have this class too, so the title must also name a browser.
const WINDOW_CLASS: &str = "Chrome_WidgetWin_1";
const PROPERTIES: [UIProperty; 10] = [
    UIProperty::Name,
    UIProperty::ControlType,
    UIProperty::AriaRole,
    UIProperty::ClassName,
    UIProperty::AutomationId,
    UIProperty::HelpText,
    UIProperty::ValueValue,
    UIProperty::AriaProperties,
    UIProperty::BoundingRectangle,
    UIProperty::IsOffscreen,
];

pub(crate) struct Automation {
    automation: UIAutomation,
    deadline: Instant,
}

#[derive(Clone)]
pub(crate) struct Element {
    element: UIElement,
    /// It came with its whole subtree, so describing it takes no call.
    is_cached: bool,
}

impl Automation {
    pub fn connect(deadline: Instant) -> Result<Self, Error> {
        Ok(Self { automation: UIAutomation::new().map_err(|_| Error::NoPermission)?, deadline })
    }

    /// Asks for an element and its children, or for its whole subtree.
    fn request(&self, scopes: &[TreeScope]) -> uiautomation::Result<Vec<UICacheRequest>> {
        let request = |scope: &TreeScope| {
            let request = self.automation.create_cache_request()?;
            PROPERTIES.into_iter().try_for_each(|property| request.add_property(property))?;
            request.set_tree_filter(self.automation.create_true_condition()?)?;
            request.set_tree_scope(*scope).map(|()| request)
        };
        scopes.iter().map(request).collect()
    }
}

impl Backend for Automation {
    type Handle = Element;
    const SOURCE: Source = Source::UiAutomation;

    /// There is no permission to grant, but a service or a remote shell has no desktop to read.
    fn check_permission(&mut self) -> Result<(), Error> {
        self.automation.get_root_element().map(drop).map_err(|_| Error::NoPermission)
    }

    fn windows(&mut self) -> Result<Vec<(Window, Element)>, Error> {
        let find = || {
            let class = self.automation.create_property_condition(
                UIProperty::ClassName,
                WINDOW_CLASS.into(),
                None,
            )?;
            self.automation.get_root_element()?.find_all(TreeScope::Children, &class)
        };
        let mut found = find().unwrap_or_default();
        found.retain(|window| is_browser_title(&window.get_name().unwrap_or_default()));
        if found.is_empty() {
            return Err(Error::NotRunning);
        }
        // The desktop lists its windows from front to back.
        let windows = found.into_iter().enumerate().map(|(at, element)| {
            let minimised = element.is_offscreen().unwrap_or(false);
            (
                Window { active: at == 0 && !minimised, minimised, documents: Vec::new() },
                Element { element, is_cached: false },
            )
        });
        Ok(windows.collect())
    }

    fn describe(
        &mut self,
        elements: &[Element],
        detail: Detail,
    ) -> Result<Vec<Option<Described<Element>>>, Error> {
        let is_full = detail == Detail::Full;
        let scopes: &[_] = if is_full {
            &[TreeScope::Subtree]
        } else {
            &[TreeScope::Element, TreeScope::Children]
        };
        let requests = self.request(scopes).map_err(Error::unreadable)?;
        let describe = |Element { element, is_cached }: &Element| {
            let fetch = |request| {
                if *is_cached {
                    Some(element.clone())
                } else {
                    element.build_updated_cache(request).ok()
                }
            };
            let own = fetch(requests.first()?)?;
            let parent = if is_full { own.clone() } else { fetch(requests.last()?)? };
            let children = parent.get_cached_children().unwrap_or_default();
            let children = children
                .into_iter()
                .map(|element| Element { element, is_cached: is_full })
                .collect();
            Some(Described { node: node(&own), children })
        };
        elements
            .iter()
            .map(|element| {
                if Instant::now() < self.deadline {
                    Ok(describe(element))
                } else {
                    Err(Error::Timeout)
                }
            })
            .collect()
    }
}

fn node(element: &UIElement) -> Node {
    let text = |property| {
        element
            .get_cached_property_value(property)
            .and_then(|value| value.get_string())
            .unwrap_or_default()
    };
    let role = role_of(element.get_cached_control_type().ok(), &text(UIProperty::AriaRole));
    let mut node = Node { role, name: text(UIProperty::Name), ..Node::default() };
    node.set("class", text(UIProperty::ClassName));
    node.set("id", text(UIProperty::AutomationId));
    match role {
        Role::Document | Role::Link => node.set("url", text(UIProperty::ValueValue)),
        Role::Textbox => node.set("placeholder", text(UIProperty::HelpText)),
        Role::Heading => {
            let properties = text(UIProperty::AriaProperties);
            node.set(
                "level",
                properties
                    .split(';')
                    .find_map(|pair| pair.strip_prefix("level="))
                    .unwrap_or_default(),
            );
        }
        _ => {}
    }
    // What is scrolled out of view has its box clipped to the edge, which says nothing of its place.
    let rect = element
        .get_cached_bounding_rectangle()
        .ok()
        .filter(|rect| rect.get_right() > rect.get_left());
    node.rect = rect.map(|rect| {
        let height = if element.is_cached_offscreen().unwrap_or(false) {
            0
        } else {
            rect.get_bottom() - rect.get_top()
        };
        [rect.get_left(), rect.get_top(), rect.get_right() - rect.get_left(), height]
            .map(|number| number as f32)
    });
    node
}

fn role_of(control: Option<ControlType>, aria: &str) -> Role {
    match (control, aria) {
        (_, "heading") => Role::Heading,
        (_, "paragraph") => Role::Paragraph,
        (_, "code") => Role::Code,
        (_, "strong") => Role::Strong,
        (_, "emphasis") => Role::Emphasis,
        (_, "blockquote") => Role::Quote,
        (_, "row") => Role::Row,
        (_, "columnheader" | "rowheader") => Role::HeaderCell,
        (_, "cell" | "gridcell") => Role::Cell,
        (Some(ControlType::Edit), _) | (_, "textbox") => Role::Textbox,
        (Some(ControlType::Document), _) => Role::Document,
        (Some(ControlType::Text), _) => Role::Text,
        (Some(ControlType::Hyperlink), _) => Role::Link,
        (Some(ControlType::Button), _) => Role::Button,
        (Some(ControlType::Image), _) => Role::Image,
        (Some(ControlType::List), _) => Role::List,
        (Some(ControlType::ListItem), _) => Role::Item,
        (Some(ControlType::Table | ControlType::DataGrid), _) => Role::Table,
        (Some(ControlType::Separator), _) => Role::Separator,
        _ => Role::Group,
    }
}
