//! Files for the person to download. Each is made ready and then fetched in pieces, which suits the popup too.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::Path;
use std::sync::{Arc, Mutex, PoisonError};

use base64::prelude::*;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tabreel_app::jobs::Kind;
use tabreel_app::scripts::{Converted, ScriptFile};
use tabreel_app::{Error, ErrorKind};
use zip::write::SimpleFileOptions;

use super::{Listed, percent};
use crate::Context;
use crate::batch::Folder;
use crate::tables::{self, Columns, Format};

const PIECE: u64 = 3 << 20;

#[derive(Clone)]
pub struct Download(Arc<Mutex<File>>);

#[derive(Deserialize, JsonSchema)]
#[serde(tag = "of", rename_all = "snake_case")]
pub enum PrepareDownload {
    /// One of the files that a run saved.
    RunFile {
        run_id: String,
        index: usize,
    },
    RunOutput {
        run_id: String,
        output: String,
        format: Format,
    },
    /// A list that was shown. Without `columns`, all of them.
    Table {
        id: String,
        columns: Option<Columns>,
        format: Format,
    },
    /// One of the files that a schedule made at this time.
    JobFile {
        name: String,
        at: String,
        index: usize,
    },
    BatchResults {
        script: String,
        format: Format,
    },
    Script {
        script: String,
    },
    Playwright {
        script: String,
    },
    /// Every gem as a note, in a zip file.
    Notes,
    /// The whole library, with its versions and pictures.
    Backup,
}

#[derive(Serialize, JsonSchema)]
pub struct Prepared {
    id: String,
    name: String,
    bytes: u64,
    /// What it lacks.
    notes: Vec<String>,
}

operation!("prepare_download", PrepareDownload -> Prepared, |self, context| {
    let (named, mut notes) = (|script: &str| ScriptFile::named(&context.app.home, script), Vec::new());
    let (name, file) = match self {
        Self::RunFile { run_id, index } => {
            let files = context.app.past_run(run_id).await?.result.files;
            opened(Path::new(files.get(index).map_or("", String::as_str)))?
        }
        Self::RunOutput { run_id, output, format } => {
            let outputs = context.app.past_run(run_id).await?.result.outputs;
            let table = tables::of_output(&output, outputs.get(&output).unwrap_or_default());
            holding(tables::written(&table, &output, format)?)?
        }
        Self::Table { id, columns, format } => {
            let Listed { name, table } = context.studio.tables.get(&id, "table")?;
            let chosen = columns.map(Columns::checked).transpose()?.map(|columns| table.select(&columns));
            holding(tables::written(chosen.as_ref().unwrap_or(&table), &name, format)?)?
        }
        Self::JobFile { name, at, index } => {
            let events = context.app.job(Kind::Schedule, &name)?.events;
            let file = events.iter().find(|event| at.parse().ok() == Some(event.at)).and_then(|event| event.files.get(index));
            opened(Path::new(file.map_or("", String::as_str)))?
        }
        Self::BatchResults { script, format } => {
            let table = tables::of_results(Folder(named(&script)?.batch_folder()).results()?);
            holding(tables::written(&table, &format!("{script} results"), format)?)?
        }
        Self::Script { script } => opened(&named(&script)?.path)?,
        Self::Playwright { script } => {
            let Converted { text, left_out, .. } = Converted::export(&named(&script)?, None)?;
            notes.extend(left_out.iter().map(|it| format!("Left out: {} ({}): {}", it.what, it.place, it.why)));
            holding((format!("{script}.spec.ts"), text.into_bytes()))?
        }
        Self::Notes => {
            let (file, blocked) = zipped_notes(context).await?;
            notes.extend((blocked > 0).then(|| format!("Gems that are left out, since their site is blocked: {blocked}.")));
            ("Tabreel library.zip".to_owned(), file)
        }
        Self::Backup => {
            let folder = tempfile::tempdir().map_err(Error::internal)?;
            let backup = context.app.back_up_library(folder.path().to_owned()).await?;
            let (name, mut file) = opened(Path::new(&backup.file))?;
            // Not every system can remove a folder that holds an open file.
            let mut copy = tempfile::tempfile().map_err(Error::internal)?;
            io::copy(&mut file, &mut copy).map_err(Error::internal)?;
            (name, copy)
        }
    };
    let bytes = file.metadata().map_err(Error::internal)?.len();
    Ok(Prepared { id: context.studio.downloads.add(Download(Arc::new(Mutex::new(file))))?, name, bytes, notes })
});

/// In Base64. After the last, the download is forgotten.
#[derive(Deserialize, JsonSchema)]
pub struct DownloadPiece {
    id: String,
    offset: u64,
}

operation!("download_piece", DownloadPiece -> String, |self, context| {
    let Download(file) = context.studio.downloads.get(&self.id, "download")?;
    let (mut file, mut piece) = (file.lock().unwrap_or_else(PoisonError::into_inner), Vec::new());
    file.seek(SeekFrom::Start(self.offset)).and_then(|_| (&*file).take(PIECE).read_to_end(&mut piece)).map_err(Error::internal)?;
    if file.metadata().is_ok_and(|file| self.offset + PIECE >= file.len()) {
        context.studio.downloads.remove(&self.id);
    }
    Ok(BASE64_STANDARD.encode(piece))
});

fn opened(path: &Path) -> Result<(String, File), Error> {
    let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
    let hint = "If it was saved by your own browser, look among that browser's downloads.";
    let missing =
        || Error::new(ErrorKind::NotFound, format!("{name} is no longer where it was saved"), hint);
    let file = File::open(path).ok().filter(|_| path.is_absolute()).ok_or_else(missing)?;
    Ok((name, file))
}

fn holding((name, content): (String, Vec<u8>)) -> Result<(String, File), Error> {
    let mut file = tempfile::tempfile().map_err(Error::internal)?;
    file.write_all(&content).map_err(Error::internal)?;
    Ok((name, file))
}

/// Also returns how many gems a block left out.
async fn zipped_notes(context: &Context) -> Result<(File, usize), Error> {
    let folder = tempfile::tempdir().map_err(Error::internal)?;
    let written = context.app.export_library(folder.path().to_owned(), percent(context)).await?;
    let zipping = tokio::task::spawn_blocking(move || {
        let mut archive = zip::ZipWriter::new(tempfile::tempfile()?);
        add_folder(&mut archive, folder.path(), "")?;
        Ok::<_, io::Error>(archive.finish()?)
    });
    Ok((zipping.await.map_err(Error::internal)?.map_err(Error::internal)?, written.blocked))
}

fn add_folder(archive: &mut zip::ZipWriter<File>, folder: &Path, prefix: &str) -> io::Result<()> {
    for entry in std::fs::read_dir(folder)? {
        let entry = entry?;
        let name = format!("{prefix}{}", entry.file_name().display());
        if entry.path().is_dir() {
            add_folder(archive, &entry.path(), &format!("{name}/"))?;
        } else {
            archive.start_file(name, SimpleFileOptions::default())?;
            io::copy(&mut File::open(entry.path())?, archive)?;
        }
    }
    Ok(())
}
