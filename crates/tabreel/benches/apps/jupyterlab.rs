//! JupyterLab: a file in CodeMirror, a table on a canvas, and a long folder.

use std::path::Path;

use crate::PASSWORD;
use crate::expected::Expected;
use crate::reader::Reader;
use crate::sample::source_code;
use crate::server::{free_port, listening, python};

const FLAGS: [&str; 9] = [
    "--allow-root",
    "--no-browser",
    "--ip=127.0.0.1",
    "--ServerApp.port_retries=0",
    "--ServerApp.root_dir=files",
    "--LabApp.news_url=",
    "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
    "--LabApp.extension_manager=readonly",
    "--LanguageServerManager.autodetect=False",
];

pub fn run(reader: &mut Reader, apps: &Path) {
    let (folder, port) = (tempfile::tempdir().unwrap(), free_port());
    let (files, installed) = (folder.path().join("files"), apps.join("jupyterlab-4.7"));
    std::fs::create_dir_all(files.join("logs")).unwrap();
    std::fs::write(files.join("tides.py"), source_code()).unwrap();
    let levels: String = (1..=200).map(|n| format!("Gauge {n},{}\n", 1000 + n * 3)).collect();
    std::fs::write(files.join("levels.csv"), format!("gauge,level\n{levels}")).unwrap();
    (1..=150).for_each(|n| std::fs::write(files.join(format!("logs/day-{n}.txt")), "").unwrap());
    let mut server = python();
    server.args(["-m", "jupyterlab"]).args(FLAGS).arg(format!("--port={port}"));
    server.current_dir(folder.path()).env("PYTHONPATH", &installed).env("JUPYTER_TOKEN", PASSWORD);
    server.env("JUPYTERLAB_DIR", installed.join("share/jupyter/lab"));
    for variable in ["JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR"] {
        server.env(variable, folder.path().join(variable));
    }
    let _server = listening(server, port);

    let site = format!("http://127.0.0.1:{port}");
    reader.log_in(&format!("{site}/login"), &[("password", PASSWORD)]);
    // A workspace of its own keeps each page from showing what the last one did.
    let mut page = |name: &str, path: &str, shows: &str, expected: Expected| {
        let url = format!("{site}/lab/workspaces/{}/tree/{path}", name.replace(' ', "-"));
        reader.page_showing(name, &url, shows, &[expected]);
    };
    let text = |name: &str| std::fs::read_to_string(files.join(name)).unwrap();
    page("file editor", "tides.py", ".cm-line + .cm-line", Expected::Code(text("tides.py")));
    let cells = |line: &str| line.split(',').map(str::to_owned).collect();
    let rows = text("levels.csv").lines().map(cells).collect();
    page("table viewer", "levels.csv", ".jp-CSVViewer canvas", Expected::Rows(rows));
    let logs = std::fs::read_dir(files.join("logs")).unwrap();
    let names = logs.map(|entry| vec![entry.unwrap().file_name().into_string().unwrap()]).collect();
    page("folder", "logs", ".jp-DirListing-item[title*=day-]", Expected::Entries(names));
}
