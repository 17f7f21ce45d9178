//! What the Library screen does beyond searching and reading.

use std::collections::BTreeMap;

use base64::prelude::*;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tabreel_app::operations::{GetGem, LibraryAnswer, SearchLibrary, ShownGem};
use tabreel_app::{Difference, GemId, History, Saved};
use tabreel_library::{Anchors, Body, Draft, SourceType};

#[derive(Deserialize, JsonSchema)]
pub struct TagGem {
    id: String,
    #[serde(default)]
    add: Vec<String>,
    #[serde(default)]
    remove: Vec<String>,
}

operation!("tag_gem", TagGem -> Vec<String>, |self, context| {
    Ok(context.app.tag_gem(GemId(self.id), self.add, self.remove).await?.all_tags())
});

/// Returns the id that brings it back.
#[derive(Deserialize, JsonSchema)]
pub struct DeleteGem {
    id: String,
}

operation!("delete_gem", DeleteGem -> String, |self, context| {
    context.to_the_end(|context| async move {
        let id = context.app.gem(GemId(self.id)).await?.id;
        context.studio.deleted.add(context.app.library(move |library| Ok(library.take(&id)?)).await?)
    }).await
});

#[derive(Deserialize, JsonSchema)]
pub struct DeletedGems {}

#[derive(Serialize, JsonSchema)]
pub struct DeletedGem {
    id: String,
    title: String,
}

operation!("deleted_gems", DeletedGems -> Vec<DeletedGem>, |self, context| {
    let all = context.studio.deleted.all();
    Ok(all.iter().map(|(id, it)| DeletedGem { id: id.clone(), title: it.gem.draft.title.clone() }).collect())
});

/// Returns the gem's own id.
#[derive(Deserialize, JsonSchema)]
pub struct RestoreGem {
    id: String,
}

operation!("restore_gem", RestoreGem -> GemId, |self, context| {
    context.to_the_end(|context| async move {
        let deleted = context.studio.deleted.get(&self.id, "gem")?;
        let id = deleted.gem.id.clone();
        context.app.library(move |library| Ok(library.put_back(deleted)?)).await?;
        context.studio.deleted.remove(&self.id);
        Ok(id)
    }).await
});

#[derive(Deserialize, JsonSchema)]
pub struct GemHistory {
    id: String,
}

operation!("gem_history", GemHistory -> History, |self, context| { context.app.history(GemId(self.id)).await });

#[derive(Deserialize, JsonSchema)]
pub struct GemVersion {
    id: String,
    version: u32,
}

#[derive(Serialize, JsonSchema)]
pub struct ShownVersion {
    gem: ShownGem,
    /// From the version before it.
    changes: Difference,
}

operation!("gem_version", GemVersion -> ShownVersion, |self, context| {
    let changes = context.app.diff(GemId(self.id.clone()), None, Some(self.version)).await?;
    let gem = GetGem { id: self.id, version: Some(self.version), cursor: None, max_tokens: None }.run(&context.inner).await?;
    Ok(ShownVersion { gem, changes })
});

#[derive(Deserialize, JsonSchema)]
pub struct RestoreVersion {
    id: String,
    version: u32,
}

operation!("restore_version", RestoreVersion -> (), |self, context| {
    context.app.restore_version(GemId(self.id), self.version).await
});

/// A `data:` address for each address in the gem's text whose picture is kept.
#[derive(Deserialize, JsonSchema)]
pub struct GemPictures {
    id: String,
    version: Option<u32>,
}

operation!("gem_pictures", GemPictures -> BTreeMap<String, String>, |self, context| {
    let gem = match self.version {
        Some(version) => context.app.gem_version(GemId(self.id), version).await?,
        None => context.app.gem(GemId(self.id)).await?,
    };
    let pictures = context.app.pictures_of(gem, self.version.is_some()).await?.into_iter();
    Ok(pictures.map(|it| (it.address, format!("data:{};base64,{}", it.media_type, BASE64_STANDARD.encode(it.bytes)))).collect())
});

#[derive(Deserialize, JsonSchema)]
pub struct ChangeHighlight {
    id: String,
    highlight: String,
    /// Without it, the highlight is removed.
    note: Option<String>,
}

operation!("change_highlight", ChangeHighlight -> (), |self, context| {
    match self.note {
        Some(note) => context.app.set_note(GemId(self.id), self.highlight, note).await.map(drop),
        None => context.app.remove_highlight(GemId(self.id), self.highlight).await.map(drop),
    }
});

#[derive(Deserialize, JsonSchema)]
pub struct AskLibrary {
    search: SearchLibrary,
}

#[derive(Serialize, JsonSchema)]
pub struct Answered {
    /// What it is saved by.
    id: String,
    #[serde(flatten)]
    answer: LibraryAnswer,
}

operation!("ask_library", AskLibrary -> Answered, |self, context| {
    let answer = self.search.answer(context).await?;
    let cited = || answer.sources.iter().filter(|source| source.cited);
    let titles: String = cited().map(|it| format!("\n\n\\[{}] {}", it.number, it.gem.title)).collect();
    let body = Body::Answer { prompt: answer.question.clone(), markdown: answer.answer.clone() + &titles };
    let draft = Draft {
        sources: cited().filter_map(|source| source.gem.url.as_ref()?.parse().ok()).collect(),
        author: answer.model.clone(),
        ..Draft::new(answer.question.chars().take(200).collect::<String>(), SourceType::Chat, body)
    };
    Ok(Answered { id: context.studio.answers.add(draft)?, answer })
});

#[derive(Deserialize, JsonSchema)]
pub struct SaveAnswer {
    answer: String,
}

operation!("save_answer", SaveAnswer -> Saved, |self, context| {
    let draft = context.studio.answers.get(&self.answer, "answer")?;
    context.to_the_end(|context| async move { context.save_with(draft, Anchors::Unknown).await }).await
});
