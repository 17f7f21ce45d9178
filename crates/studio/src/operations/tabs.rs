//! The Tabs screen. Saving and asking use what a card shows, whatever its tab has done since.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tabreel_library::{Anchors, Draft};

use crate::Context;
use tabreel_app::keep::Visibility;
use tabreel_app::keep::drafts;
use tabreel_app::operations::{
    Analysis, CaptureClaudeConversation, ListTabs, ListedTab, Material, ReadPage, answer, draft_of,
};
use tabreel_app::panel::PageGist;
use tabreel_app::read::{self, Request, is_whole};
use tabreel_app::{Error, ErrorKind, Reading, Saved, Via};

#[derive(Clone)]
pub struct Card {
    material: Material,
    /// A page with no text can be shown, but not saved.
    draft: Result<Draft, Error>,
    anchors: Anchors,
}

#[derive(Serialize, JsonSchema)]
pub struct OnCard<T> {
    card: String,
    shown: T,
}

/// The tabs of the user's own browsers, and not the live view. Null if none is connected.
#[derive(Deserialize, JsonSchema)]
pub struct UserTabs {}

operation!("user_tabs", UserTabs -> Option<Vec<ListedTab>>, |self, context| {
    if context.app.user_browsers().await?.is_empty() {
        return Ok(None);
    }
    let tabs = ListTabs {}.run(&context.inner).await?.tabs;
    Ok(Some(tabs.into_iter().filter(|tab| tab.via == Via::User).collect()))
});

#[derive(Deserialize, JsonSchema)]
pub struct ShowPage {
    page: ReadPage,
}

operation!("show_page", ShowPage -> OnCard<Reading>, |self, context| {
    let request = Request { save: true, ..self.page.request() };
    let is_narrowed = !is_whole(&request.options);
    let (shown, whole) = read::read(context, self.page.source()?, request).await?;
    let (mut material, whole) = (Material::from(shown.clone()), whole.unwrap_or_default());
    if is_narrowed {
        material.content.clone_from(&whole.document.content);
    }
    let anchors = whole.anchors.clone();
    let card = context.studio.cards.add(Card { material, draft: drafts::of_page(whole, &shown), anchors })?;
    Ok(OnCard { card, shown })
});

#[derive(Deserialize, JsonSchema)]
pub struct ShowPanel {}

operation!("show_panel", ShowPanel -> OnCard<PageGist>, |self, context| {
    let shown = CaptureClaudeConversation::default().run(context).await?;
    let material = Material {
        url: Some(shown.url.clone()),
        title: Some(shown.title.clone()),
        via: Via::User,
        content: shown.transcript(),
        complete: shown.complete,
        warnings: shown.warnings.clone(),
    };
    let card = context.studio.cards.add(Card { material, draft: Ok(shown.draft()), anchors: Anchors::Unknown })?;
    Ok(OnCard { card, shown })
});

#[derive(Deserialize, JsonSchema)]
pub struct SaveCard {
    card: String,
}

operation!("save_card", SaveCard -> Saved, |self, context| {
    let Card { draft, anchors, .. } = recall(context, &self.card)?;
    context.to_the_end(|context| async move { context.save_with(draft?, anchors).await }).await
});

#[derive(Deserialize, JsonSchema)]
pub struct AskAboutCard {
    card: String,
    prompt: Option<String>,
}

#[derive(Serialize, JsonSchema)]
pub struct Answered {
    /// What it is saved by.
    id: String,
    #[serde(flatten)]
    analysis: Analysis,
}

operation!("ask_about_card", AskAboutCard -> Answered, |self, context| {
    let analysis = answer(context, &self.prompt, vec![recall(context, &self.card)?.material]).await?;
    Ok(Answered { id: context.studio.answers.add(draft_of(&analysis))?, analysis })
});

fn recall(context: &Context, id: &str) -> Result<Card, Error> {
    let card = context.studio.cards.get(id, "page")?;
    let url = card.material.url.as_deref().and_then(|url| url.parse().ok());
    let visibility = Visibility::load(&context.app)?;
    if url.is_some_and(|url| !visibility.shows(&url)) {
        let message = "this page's site has been put off limits since it was read";
        return Err(Error::new(ErrorKind::NotAllowed, message, "Change that under Settings."));
    }
    Ok(card)
}
