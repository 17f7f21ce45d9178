use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tabreel_locate::Dom;
use tabreel_locate::analysis::{self, Control, Form};
use tabreel_runner::frame_name;

use super::element::TabSnapshot;
use super::for_models::given;
use crate::{Context, Effect, Error, Group, Operation, Success, Warning, WarningKind};

const MOST: usize = 80;

#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct AnalyzePage {
    pub tab: Option<String>,
    pub focus_area: Option<Focus>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Focus {
    Forms,
    Buttons,
    Navigation,
    All,
}

#[derive(Debug, Default, Serialize, JsonSchema)]
pub struct PageAnalysis {
    pub status: Success,
    pub url: String,
    pub title: String,
    /// Each list is empty when it is outside the focus.
    pub forms: Vec<Form>,
    pub buttons: Vec<Control>,
    /// Links, those in menus first.
    pub navigation: Vec<Control>,
    /// The text of each open dialog.
    pub dialogs: Vec<String>,
    pub detected_framework: Option<String>,
    pub warnings: Vec<Warning>,
}

impl Operation for AnalyzePage {
    const NAME: &str = "analyze_page";
    const GROUP: Group = Group::Scripts;
    const DESCRIPTION: &str = "A tab's forms, buttons and links, for writing a script.";
    const EFFECT: Effect = Effect::None;
    type Output = PageAnalysis;

    async fn run(self, context: &Context) -> Result<PageAnalysis, Error> {
        let snapshot = TabSnapshot::take(context, given(&self.tab), None).await?;
        let (top, wants) = (snapshot.top()?, |area| {
            self.focus_area.is_none_or(|focus| focus == area || focus == Focus::All)
        });
        let detected_framework = top.framework(snapshot.tab.as_ref()).await?;
        let mut page = PageAnalysis {
            url: top.url.clone(),
            title: top.title.clone(),
            detected_framework,
            warnings: snapshot.warnings(),
            ..PageAnalysis::default()
        };
        for (at, document) in snapshot.frames.iter().enumerate() {
            let (dom, frame) = (Dom::new(&document.page), frame_name(&snapshot.frames, at));
            page.detected_framework =
                page.detected_framework.or_else(|| analysis::framework(&dom).map(str::to_owned));
            page.dialogs
                .extend(dom.dialogs().into_iter().map(|dialog| dom.text_excerpt(dialog, 200)));
            let mut forms = if wants(Focus::Forms) { analysis::forms(&dom) } else { Vec::new() };
            forms
                .iter_mut()
                .flat_map(|form| &mut form.fields)
                .for_each(|field| field.frame = frame.clone());
            page.forms.extend(forms);
            let pressable = dom.controls().filter(|node| !dom.takes_value(*node));
            let (mut links, buttons): (Vec<_>, Vec<_>) =
                pressable.partition(|node| dom.role(*node) == "link");
            links.sort_by_key(|link| {
                !document.page.ancestors(*link).any(|above| dom.role(above) == "navigation")
            });
            let control = |node| Control { frame: frame.clone(), ..Control::of(&dom, node) };
            page.buttons.extend(buttons.into_iter().filter(|_| wants(Focus::Buttons)).map(control));
            page.navigation
                .extend(links.into_iter().filter(|_| wants(Focus::Navigation)).map(control));
        }
        let mut cuts = Vec::from_iter(cut(&mut page.forms, "forms"));
        cuts.extend(
            page.forms.iter_mut().filter_map(|form| cut(&mut form.fields, "fields of a form")),
        );
        cuts.extend(cut(&mut page.buttons, "buttons"));
        cuts.extend(cut(&mut page.navigation, "links"));
        if !cuts.is_empty() {
            let message =
                format!("These are {}. find_elements takes a query.", cuts.join(", and "));
            page.warnings.push(Warning::note(WarningKind::MoreElements, message));
        }
        Ok(page)
    }
}

/// Shortens a list that is too long, and says by how much.
fn cut<T>(list: &mut Vec<T>, what: &str) -> Option<String> {
    let total = list.len();
    list.truncate(MOST);
    (total > MOST).then(|| format!("{MOST} of {total} {what}"))
}
