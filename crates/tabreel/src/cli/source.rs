//! What a word on the command line names: an address, a file or standard input.

use std::io::Read;
use std::path::{Path, PathBuf};

use tabreel_app::operations::ReadPage;
use tabreel_app::{Context, Error, ErrorKind, MAX_PAGE_BYTES, Operation, Reading};
use tabreel_home::{parse_address, read_within};
use url::Url;

/// Endings that are far more often a mistyped file than a site.
const FILE_ENDINGS: [&str; 17] = [
    "html", "htm", "xhtml", "mhtml", "mht", "pdf", "docx", "epub", "csv", "tsv", "xlsx", "txt",
    "md", "json", "jsonl", "xml", "zip",
];

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Source {
    Url(String),
    /// `-` is standard input.
    File(PathBuf),
}

impl Source {
    pub fn parse(word: &Path) -> Self {
        let Some(text) = word.to_str().filter(|text| *text != "-" && !word.exists()) else {
            return Self::File(word.to_owned());
        };
        let Ok(url) = parse_address(text) else { return Self::File(word.to_owned()) };
        if url.scheme() == "file" {
            return Self::File(url.to_file_path().unwrap_or_else(|()| word.to_owned()));
        }
        let head = text.split(['/', '\\']).next().unwrap_or_default().to_lowercase();
        let is_site =
            head.rsplit_once('.').is_some_and(|(_, ending)| !FILE_ENDINGS.contains(&ending));
        let is_drive = url.scheme().len() == 1;
        if (is_site || head.contains(':') || head == "localhost") && !is_drive {
            Self::Url(text.to_owned())
        } else {
            Self::File(word.to_owned())
        }
    }
}

/// A saved page, refused as soon as it is known to be too large.
pub async fn load(path: &Path) -> Result<Vec<u8>, Error> {
    let path = path.to_owned();
    tokio::task::spawn_blocking(move || load_up_to(&path, MAX_PAGE_BYTES))
        .await
        .map_err(Error::internal)?
}

pub fn load_up_to(path: &Path, limit: usize) -> Result<Vec<u8>, Error> {
    let unreadable = |error: std::io::Error| {
        let (problem, hint) = match error.kind() {
            std::io::ErrorKind::NotFound => (
                "there is no such file".to_owned(),
                "Check the path. An address starts with https://.",
            ),
            _ if path.is_dir() => {
                ("this is a folder".to_owned(), "Name the files in it, as in FOLDER/*.html.")
            }
            _ => (error.to_string(), "Check that you may read it."),
        };
        Error::new(ErrorKind::InvalidInput, format!("{}: {problem}", path.display()), hint)
    };
    let bytes = if path == Path::new("-") {
        let mut bytes = Vec::new();
        std::io::stdin().take(limit as u64 + 1).read_to_end(&mut bytes).map_err(unreadable)?;
        (bytes.len() <= limit).then_some(bytes)
    } else {
        read_within(path, limit).map_err(unreadable)?
    };
    bytes.ok_or_else(|| {
        let message = format!("{}: larger than the limit of {} MB", path.display(), limit >> 20);
        Error::new(
            ErrorKind::TooLarge,
            message,
            "Split it, or save the page without embedded media.",
        )
        .in_input()
    })
}

pub async fn read(
    context: &Context,
    page: ReadPage,
    source: Source,
    base_url: Option<Url>,
) -> Result<Reading, Error> {
    match source {
        Source::Url(url) => ReadPage { url: Some(url), ..page }.run(context).await,
        Source::File(path) => {
            let bytes = load(&path).await?;
            let named =
                |error: Error| Error { message: format!("{}: {error}", path.display()), ..error };
            let page = ReadPage { folder: path.parent().map(Path::to_owned), ..page };
            page.run_on_saved(context, bytes, base_url).await.map_err(named)
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_word_is_an_address_only_if_it_looks_like_one() {
        let is_url = |word| matches!(Source::parse(Path::new(word)), Source::Url(_));
        for word in
            ["https://example.com", "example.com/a.html", "localhost:3000", "ftp://example.com"]
        {
            assert!(is_url(word), "{word}");
        }
        for word in [
            "-",
            "missing.HTML",
            "pages/a.html",
            "./example.com",
            "notes",
            "file:///a.html",
            r"C:\a.html",
        ] {
            assert!(!is_url(word), "{word}");
        }
    }
}
