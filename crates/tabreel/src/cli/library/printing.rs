//! The library's results as text for people.

use tabreel_app::operations::{FoundPassage, GemHeading, Gems, ShownGem};
use tabreel_app::{Contents, History, Imported};

pub fn listed(found: &Gems, with_snippets: bool) -> String {
    let rows = found.gems.iter().map(|gem| {
        let GemHeading { id, title, domain, source_type, tags, updated_at, .. } = &gem.heading;
        let day = updated_at.split('T').next().unwrap_or_default();
        let site = domain.as_ref().map(|domain| format!("  ({domain})")).unwrap_or_default();
        let tags: String = tags.iter().map(|tag| format!("  #{tag}")).collect();
        let unread = if gem.heading.unread { "  (unread)" } else { "" };
        let place = gem.passage.as_ref().map(place).unwrap_or_default();
        let has_snippet = with_snippets && !gem.snippet.is_empty();
        let snippet =
            if has_snippet { format!("    {}{place}\n", gem.snippet) } else { String::new() };
        format!(
            "{id}  {day}  {:8}  {}{site}{unread}{tags}\n{snippet}",
            source_type.name(),
            title.replace('\n', " ")
        )
    });
    Some(rows.collect::<String>())
        .filter(|rows| !rows.is_empty())
        .unwrap_or_else(|| "No gems found.".to_owned())
}

pub fn shown(gem: &ShownGem) -> String {
    let heading = &gem.heading;
    let lines = [
        ("title", Some(heading.title.clone())),
        ("url", heading.url.clone()),
        ("version", gem.version.map(|version| version.to_string())),
        ("saved", Some(heading.updated_at.clone())),
        ("tags", Some(heading.tags.join(", ")).filter(|tags| !tags.is_empty())),
        ("summary", heading.summary.clone()),
        ("prompt", gem.prompt.clone()),
        ("pictures", (!gem.pictures.is_empty()).then(|| format!("{} kept", gem.pictures.len()))),
        ("complete", (!heading.complete).then(|| "false".to_owned())),
    ];
    let header: String = lines
        .into_iter()
        .filter_map(|(name, value)| Some(format!("{name}: {}\n", value?.replace('\n', " "))))
        .collect();
    let highlights =
        gem.highlights.iter().map(|it| format!("\nhighlight {}:\n{}\n", it.id, it.markdown()));
    format!("{header}{}\n{}", highlights.collect::<String>(), gem.content)
}

pub fn versions(history: &History) -> String {
    let rows = history.versions.iter().map(|line| {
        let marks = [
            (line.current, "current"),
            (line.edited, "edited"),
            (line.set_aside, "set aside"),
            (!line.complete, "incomplete"),
        ];
        let marks: String =
            marks.iter().filter(|(is, _)| *is).map(|(_, mark)| format!("  ({mark})")).collect();
        let title = line.title.replace('\n', " ");
        format!(
            "{:3}  {:.0}  {:7} bytes  {title}{marks}\n",
            line.version, line.saved_at, line.bytes
        )
    });
    rows.collect()
}

pub fn gems(count: usize) -> String {
    format!("{count} gem{}", if count == 1 { "" } else { "s" })
}

pub fn imported(report: &Imported) -> String {
    let counts = [
        (report.updated, "updated"),
        (report.unchanged, "already there"),
        (report.empty, "empty"),
        (report.damaged, "damaged"),
        (report.skipped, "skipped as no web page"),
    ];
    let rest: String = counts
        .iter()
        .filter(|(count, _)| *count > 0)
        .map(|(count, what)| format!(", {count} {what}"))
        .collect();
    format!("{} added{rest}.", gems(report.added))
}

pub fn contents(Contents { gems: count, versions, pictures }: Contents) -> String {
    format!("{} (other versions: {versions}, pictures: {pictures})", gems(count as usize))
}

fn place(FoundPassage { cursor, turn, heading, highlight, .. }: &FoundPassage) -> String {
    let parts = [
        turn.map(|turn| format!("turn {turn}")),
        heading.as_ref().map(|heading| format!("under \"{heading}\"")),
        highlight.as_ref().map(|id| format!("highlight {id}")),
        cursor
            .as_ref()
            .filter(|cursor| !cursor.ends_with("-0"))
            .map(|cursor| format!("--cursor {cursor}")),
    ];
    let parts: Vec<String> = parts.into_iter().flatten().collect();
    if parts.is_empty() { String::new() } else { format!("  ({})", parts.join(", ")) }
}
