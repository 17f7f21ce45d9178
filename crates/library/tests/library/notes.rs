use std::fs;
use std::path::Path;

use proptest::prelude::*;
use proptest::test_runner::TestRunner;
use tabreel_library::{Body, Draft, Gem, Library, Outcome, notes};

use crate::versions::texts;
use crate::{chat, enrichment, library, page};

fn export(library: &Library, folder: &Path) -> Vec<std::path::PathBuf> {
    library.export(folder, &|_| true, &mut |_, _| ()).unwrap();
    notes::find(folder).unwrap()
}

#[test]
fn any_gem_comes_back_from_its_note_unchanged() {
    let ((source, _first), (restored, _second)) = (library(), library());
    let text =
        r#"(---|\n|\r\n|--- You ---|tabreel:|\.\./|[:"'#\\ \x00\x7f\u{85}\u{2028}]|\PC){0,10}"#;
    let outcome = TestRunner::new(crate::seeded()).run(&(0..3, text, text), |(kind, a, b)| {
        let mut draft = match kind {
            0 => page("https://example.org/a?b=c", &a, &b),
            1 => chat("", &[&a, &b]),
            _ => Draft {
                body: Body::Answer { prompt: a.clone(), markdown: b.clone() },
                ..page("", &b, "")
            },
        };
        if let Body::Chat { turns, .. } = &mut draft.body {
            turns[1].activity.push(a.clone());
        }
        draft.description = Some(b.clone());
        draft.extra.insert(a.clone(), serde_json::json!({"list": [b, 1, 0.5, null], "none": {}}));
        let tags = vec!["C++".into(), "to read".into(), "2026".into()];
        let gem = Gem { tags, enrichment: Some(enrichment("sea life", &a)), ..draft.into() };
        let id = source.save_all(vec![gem]).unwrap().remove(0).id;

        let folder = tempfile::tempdir().unwrap();
        let files = export(&source, folder.path());
        prop_assert_eq!(files[0].parent(), Some(folder.path()));
        let read = notes::read(&files[0]).unwrap().unwrap();
        let saved = restored.save_all(vec![read.clone(), read]).unwrap();
        prop_assert_eq!(saved[1].outcome, Outcome::Unchanged);
        prop_assert_eq!(restored.get(&id).unwrap(), source.get(&id).unwrap());
        source
            .delete(std::slice::from_ref(&id))
            .and(restored.delete(std::slice::from_ref(&id)))
            .unwrap();
        Ok(())
    });
    outcome.unwrap();
}

#[test]
fn a_note_edited_on_windows_brings_its_new_tags_back() {
    let (library, folder) = library();
    let id = library.save(page("https://example.org/", "1984", "One\n\nTwo")).unwrap().id;
    library.tag(&id, &["to read".into()], &[]).unwrap();
    let file = export(&library, &folder.path().join("vault")).remove(0);
    let edited = fs::read_to_string(&file)
        .unwrap()
        .replace("  - \"to-read\"", "  - to-read\n  - novel")
        .replace("\"1984\"", "1984");
    fs::write(&file, format!("\u{feff}{}", edited.replace('\n', "\r\n"))).unwrap();
    let gem = notes::read(&file).unwrap().unwrap();
    assert_eq!(gem.tags, ["to read", "novel"]);
    assert_eq!(gem.draft, library.get(&id).unwrap().draft);
}

#[test]
fn exporting_again_replaces_our_notes_and_nothing_else() {
    let (library, folder) = library();
    let vault = folder.path().join("vault");
    library.save(page("https://example.org/", "Before", "text")).unwrap();
    export(&library, &vault);
    fs::write(vault.join("Mine.md"), "---\ntitle: Mine\n---\n").unwrap();
    library.save(page("https://example.org/", "After", "text")).unwrap();
    let read: Vec<_> = export(&library, &vault)
        .iter()
        .map(|file| notes::read(file).unwrap().map(|gem| gem.draft.title))
        .collect();
    assert_eq!(read, [Some("After".to_owned()), None]);
}

#[test]
fn a_broken_note_says_what_is_wrong() {
    let (library, folder) = library();
    library.save(page("", "Title", "text")).unwrap();
    let file = export(&library, &folder.path().join("vault")).remove(0);
    let sound = fs::read_to_string(&file).unwrap();
    for (from, to, reason) in [
        ("format: 1", "format: 2", "newer"),
        ("id: \"", "id: \"../", "id is not valid"),
        ("title: \"Title\"", "a: &a [1]\nb: *a", "aliases"),
        ("source_type", "kind", "source_type"),
    ] {
        fs::write(&file, sound.replace(from, to)).unwrap();
        let error = notes::read(&file).unwrap_err().to_string();
        assert!(error.contains(reason), "{error}");
    }
}

fn edit(file: &Path, from: &str, to: &str) -> String {
    let text = fs::read_to_string(file).unwrap();
    assert!(text.contains(from), "{text}");
    fs::write(file, text.replace(from, to)).unwrap();
    fs::read_to_string(file).unwrap()
}

fn import(library: &Library, file: &Path) -> Outcome {
    library.save_all(vec![notes::read(file).unwrap().unwrap()]).unwrap()[0].outcome
}

/// As the first release wrote it.
fn drop_digest(file: &Path) {
    let text = fs::read_to_string(file).unwrap();
    edit(file, &format!("{}\n", text.lines().find(|line| line.contains("digest:")).unwrap()), "");
}

#[test]
fn an_export_never_overwrites_an_edited_note() {
    let changes = [
        ("Tides", "Tides, and my remark"),
        ("3 minutes", "4 minutes"),
        ("title: \"Post\"", "title: Mine"),
        ("title:", "author: Me\ntitle:"),
        ("title:", "rating: 5\ntitle:"),
        ("title:", "# Read this again\ntitle:"),
        ("\ntags:\n", "\ntags:\n  - mine\n"),
        ("\ntags:\n  - \"sea\"\n", "\n"),
        ("title:", "title: [broken"),
    ];
    for ((from, to), has_digest) in changes.into_iter().flat_map(|it| [(it, true), (it, false)]) {
        let (library, folder) = library();
        let (vault, url) = (folder.path().join("vault"), "https://example.org/");
        let id = library.save(page(url, "Post", "Tides, 3 minutes ago")).unwrap().id;
        library.tag(&id, &["sea".into()], &[]).unwrap();
        let file = export(&library, &vault).remove(0);
        if !has_digest {
            drop_digest(&file);
        }
        let edited = edit(&file, from, to);
        let exported = library.export(&vault, &|_| true, &mut |_, _| ()).unwrap();
        assert_eq!(exported.edited, std::slice::from_ref(&file), "{to}");
        assert!(export(&library, &vault).len() == 1 || to.contains("broken"), "{to}");

        // The page's later text goes into one second note.
        for text in ["Currents", "Waves"] {
            library.save(page(url, "Post", text)).unwrap();
            let files = export(&library, &vault);
            let all: String = files.iter().map(|file| fs::read_to_string(file).unwrap()).collect();
            assert!(files.len() == 2 && all.contains(text), "{to}: {all}");
        }
        assert_eq!(fs::read_to_string(&file).unwrap(), edited);
    }
}

#[test]
fn a_note_that_nobody_edited_follows_its_gem() {
    for has_digest in [true, false] {
        let (library, folder) = library();
        let (vault, url) = (folder.path().join("vault"), "https://example.org/");
        library.save(page(url, "Post", "one")).unwrap();
        let file = export(&library, &vault).remove(0);
        if has_digest {
            library.save(Draft { author: Some("Ada".into()), ..page(url, "Post", "one") }).unwrap();
        } else {
            drop_digest(&file);
        }
        let id = library.save(page(url, "Post", "two")).unwrap().id;
        assert_eq!((import(&library, &file), texts(&library, &id).len()), (Outcome::Kept, 2));
        assert_eq!(export(&library, &vault), std::slice::from_ref(&file));
        assert!(fs::read_to_string(&file).unwrap().ends_with("two\n"));
    }
}

#[test]
fn an_imported_edit_stays_until_its_source_changes_and_is_never_lost() {
    let sources: [fn(&str) -> Draft; 3] = [
        |text| page("https://example.org/", "Post", text),
        |text| page("", "Post", text),
        |text| chat("https://example.org/", &["Why?", text]),
    ];
    for (source, has_digest) in sources.into_iter().flat_map(|it| [(it, true), (it, false)]) {
        let (library, folder) = library();
        let vault = folder.path().join("vault");
        let id = library.save(source("The tides")).unwrap().id;
        let file = export(&library, &vault).remove(0);
        if !has_digest {
            drop_digest(&file);
        }
        for (from, to) in [("The tides", "Our tides"), ("Our tides", "My tides")] {
            edit(&file, from, to);
            assert_eq!(import(&library, &file), Outcome::Updated);
            assert_eq!(import(&library, &file), Outcome::Unchanged);
            let saved = library.save(source("The tides")).unwrap();
            assert_eq!((&saved.id, saved.outcome), (&id, Outcome::Unchanged));
            assert!(library.get(&id).unwrap().draft.body.markdown().ends_with(to));
        }
        assert_eq!(export(&library, &vault).len(), 1);

        library.save(source("The tides have turned")).unwrap();
        export(&library, &vault);
        assert!(texts(&library, &id)[2].ends_with("My tides"));
        assert!(fs::read_to_string(&file).unwrap().contains("My tides"));
    }
}

#[test]
fn an_edit_is_taken_after_the_page_has_changed_and_on_another_machine() {
    let ((library, folder), (other, _other)) = (library(), library());
    let post = |text| page("https://example.org/", "Post", text);
    let id = library.save(post("One, 3 minutes ago")).unwrap().id;
    let file = export(&library, &folder.path().join("vault")).remove(0);
    edit(&file, "One", "Mine");
    library.save(post("Two")).unwrap();
    assert_eq!(import(&library, &file), Outcome::Updated);
    assert_eq!(library.save(post("Two")).unwrap().outcome, Outcome::Unchanged);
    assert_eq!(texts(&library, &id), ["One, 3 minutes ago", "Two", "Mine, 3 minutes ago"]);

    import(&other, &file);
    assert_eq!(other.save(post("One, 2 days ago")).unwrap().outcome, Outcome::Unchanged);
    assert_eq!(other.save(post("Two")).unwrap().outcome, Outcome::Updated);
}
