//! What a gem has beside its text: highlights and pictures. Backups hold all of it.

use std::fs;

use tabreel_library::{
    Anchors, Draft, Gem, GemId, Highlight, Library, Outcome, Picture, Position, notes,
};

use crate::{library, page, query, titles};

const URL: &str = "https://example.org/tides";
const CHART: &str = "https://cdn.example.org/chart.png";

fn highlight(library: &Library, text: &str, note: Option<&str>) -> (GemId, Outcome) {
    let unread = Draft { complete: false, ..page(URL, "Tides", "") };
    let gem = Gem { highlights: vec![Highlight::new(text.into(), note)], ..unread.into() };
    let saved = library.save_with(gem, &Anchors::Unknown).unwrap();
    (saved.id, saved.outcome)
}

fn illustrated(text: &str, drawn: &str, day: u8) -> Draft {
    let picture = Picture::new(CHART.into(), format!("GIF89a{drawn}").into()).unwrap();
    let markdown = format!("{text}\n\n![A chart]({CHART})\n\n```\n![code]({CHART})\n```");
    let updated_at = format!("2026-01-0{day}T00:00Z").parse().unwrap();
    Draft { pictures: vec![picture], updated_at, ..page(URL, "Tides", &markdown) }
}

fn drawn(library: &Library, gem: &Gem, as_then: bool) -> Vec<String> {
    let pictures = library.pictures(gem, as_then, &|_| true).unwrap().into_iter();
    pictures.map(|picture| String::from_utf8(picture.bytes[6..].to_vec()).unwrap()).collect()
}

#[test]
fn a_highlight_makes_a_gem_and_outlasts_every_save_of_its_page() {
    let (library, _folder) = library();
    let (id, outcome) = highlight(&library, "Neap tides are weak.", None);
    assert!(outcome == Outcome::Added && library.get(&id).unwrap().draft.is_unread());
    assert_eq!(library.save(page(URL, "Tides", "The whole page.")).unwrap().id, id);
    assert_eq!(
        highlight(&library, "Neap tides are weak.", Some("ask the harbourmaster")).1,
        Outcome::Updated
    );
    assert_eq!(highlight(&library, "Neap tides are weak.", None).1, Outcome::Unchanged);
    highlight(&library, "Springs are strong.", None);

    let gem = library.get(&id).unwrap();
    assert_eq!((&*gem.draft.body.markdown(), gem.highlights.len()), ("The whole page.", 2));
    assert_eq!(library.history(&id).unwrap().len(), 1);
    let passage =
        library.search(&query("harbourmaster")).unwrap().hits.remove(0).passages.remove(0);
    assert_eq!(passage.text, "> Neap tides are weak.\n\nask the harbourmaster");
    assert_eq!(passage.position, Position::Highlight(gem.highlights[0].id.clone()));

    library.set_note(&id, &gem.highlights[0].id, " ").unwrap();
    library.remove_highlight(&id, &gem.highlights[1].id).unwrap();
    assert!(titles(&library, &query("harbourmaster springs")).is_empty());
    assert_eq!(library.remove_highlight(&id, "none").unwrap_err().kind().as_str(), "not_found");
}

#[test]
fn each_version_keeps_its_pictures_and_a_block_hides_them() {
    let (library, _folder) = library();
    let id = library.save(illustrated("One", "first", 1)).unwrap().id;
    library.save(illustrated("Two", "second", 2)).unwrap();
    library.save(Draft { pictures: Vec::new(), ..illustrated("Three", "", 3) }).unwrap();
    library.put_back(library.take(&id).unwrap()).unwrap();
    let gem = library.get(&id).unwrap();
    assert_eq!(drawn(&library, &gem, false), ["second"]);
    assert_eq!(drawn(&library, &library.version(&id, 1).unwrap(), true), ["first"]);
    assert_eq!(
        library.pictures(&gem, false, &|url| url.host_str() == Some("example.org")).unwrap(),
        []
    );
    assert_eq!(Picture::new(CHART.into(), b"<!doctype html><svg></svg>Log in".into()), None);
}

#[test]
fn notes_are_whole_offline_and_bring_everything_back() {
    for has_text in [true, false] {
        let ((library, folder), (other, _other)) = (library(), library());
        let (id, _) = highlight(&library, "Two lines\n\nof text", Some("A note"));
        if has_text {
            library.save(illustrated("One", "first", 1)).unwrap();
        }
        let vault = folder.path().join("vault");
        for _ in 0..2 {
            assert!(library.export(&vault, &|_| true, &mut |_, _| ()).unwrap().edited.is_empty());
        }
        let file = notes::find(&vault).unwrap().remove(0);
        let text = fs::read_to_string(&file).unwrap();
        assert!(text.ends_with("## Highlights\n\n> Two lines\n>\n> of text\n\nA note\n"), "{text}");
        if has_text {
            let path = text.split("![A chart](").nth(1).unwrap().split(')').next().unwrap();
            assert_eq!(fs::read(vault.join(path)).unwrap(), b"GIF89afirst");
            assert!(text.contains(&format!("![code]({CHART})")));
        }
        other.save_all(vec![notes::read(&file).unwrap().unwrap()]).unwrap();
        let gem = other.get(&id).unwrap();
        assert_eq!(gem, library.get(&id).unwrap());
        assert_eq!(drawn(&other, &gem, false).len(), usize::from(has_text));
    }
}

#[test]
fn a_backup_restores_everything_and_keeps_what_it_replaces() {
    let (library, folder) = library();
    let (path, backup) = (folder.path().join("library.db"), folder.path().join("new/backup"));
    let id = library.save(illustrated("One", "first", 1)).unwrap().id;
    library.save(illustrated("Two", "second", 2)).unwrap();
    let contents = library.back_up(&backup).unwrap();
    assert_eq!((contents.gems, contents.versions, contents.pictures), (1, 1, 2));
    assert!(library.back_up(&backup).unwrap_err().to_string().contains("already there"));
    library.delete(std::slice::from_ref(&id)).unwrap();
    library.save(page("", "Later", "text")).unwrap();

    // The library is open meanwhile, as it is in a server.
    let restored = Library::restore_backup(&path, &backup).unwrap();
    assert_eq!(titles(&library, &query("")), ["Tides"]);
    assert_eq!(drawn(&library, &library.version(&id, 1).unwrap(), true), ["first"]);
    assert_eq!(titles(&Library::open(&restored.earlier.unwrap()).unwrap(), &query("")), ["Later"]);

    let (sound, bad) = (fs::read(&backup).unwrap(), folder.path().join("bad"));
    for bytes in [&sound[..sound.len() / 2], b"no database", b""] {
        fs::write(&bad, bytes).unwrap();
        let error = Library::restore_backup(&path, &bad).unwrap_err();
        assert!(error.to_string().contains("not a sound backup"), "{error}");
    }
    assert_eq!(titles(&library, &query("two")), ["Tides"]);

    drop(library);
    fs::write(&path, "damaged").unwrap();
    let restored = Library::restore_backup(&path, &backup).unwrap();
    assert_eq!(fs::read(restored.earlier.unwrap()).unwrap(), b"damaged");
    assert_eq!(restored.contents, contents);
}
