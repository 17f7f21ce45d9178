//! Trials on applications that we did not write. `scripts/try-apps` installs them, and runs this.
//!
//! Some are *read*: each is given data, and what Tabreel reads of its pages is compared with its own database or
//! repository. So are the rows of their *lists*. On some an agent does *tasks*, which are saved and replayed. On the others a person's recording is
//! *replayed* on other versions.
#![expect(
    clippy::print_stdout,
    clippy::unwrap_used,
    reason = "a benchmark prints, and panics if it cannot run"
)]

mod adminer;
mod agent;
mod controls;
mod django;
mod expected;
mod gitea;
mod jupyterlab;
mod lists;
mod markdown;
mod mediawiki;
mod reader;
mod replay;
mod sample;
mod server;
mod task;
mod todomvc;
mod wagtail;

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use tabreel_testbed::User;

use reader::Reader;
use server::Application;

const PASSWORD: &str = "heron-4417-reed";

type Reading = fn(&mut Reader, &Path);
type Starting = fn(&Path) -> Application;
type Replaying = fn(&User, &Path) -> bool;

const READ: [(&str, Reading); 5] = [
    ("gitea", gitea::run),
    ("mediawiki", mediawiki::run),
    ("adminer", adminer::run),
    ("wagtail", wagtail::run),
    ("jupyterlab", jupyterlab::run),
];
const WITH_TASKS: [(&str, Starting); 5] = [
    ("gitea", gitea::start),
    ("mediawiki", mediawiki::start),
    ("adminer", adminer::start),
    ("wagtail", wagtail::start),
    ("django", django::start),
];
const REPLAYED: [(&str, Replaying); 2] = [("django", django::run), ("todomvc", todomvc::run)];

fn main() -> ExitCode {
    let Some(apps) = std::env::var_os("TABREEL_APPS").map(PathBuf::from) else {
        println!("Run scripts/try-apps, which installs the apps.");
        return ExitCode::FAILURE;
    };
    let is_chosen = |name: &str| std::env::args().any(|given| given == name);
    let user = || User::new(env!("CARGO_BIN_EXE_tabreel"));
    let mut is_right = true;
    if READ.iter().any(|(name, _)| is_chosen(name)) {
        controls::check();
        println!("{}", reader::HEADER);
        let mut reader = Reader::start(user());
        for (name, run) in READ.into_iter().filter(|(name, _)| is_chosen(name)) {
            reader.application = name;
            run(&mut reader, &apps);
        }
        is_right &= reader.finish();
    }
    if is_chosen("lists") {
        println!("{}", lists::HEADER);
        is_right &= lists::run(&Reader::start(user()), &apps);
        println!();
    }
    let are_tasks_chosen = |(name, _): &(&str, Starting)| is_chosen(&format!("{name}-tasks"));
    if WITH_TASKS.iter().any(are_tasks_chosen) {
        println!("{}", task::HEADER);
        let mut faults = Vec::new();
        for (name, start) in WITH_TASKS.into_iter().filter(are_tasks_chosen) {
            faults.extend(task::try_all(name, &start(&apps), &apps, user));
        }
        println!();
        faults.iter().for_each(|fault| println!("- {fault}"));
        is_right &= faults.is_empty();
    }
    if REPLAYED.iter().any(|(name, _)| is_chosen(name)) {
        let user = user().with("TABREEL_SECRET_PASSWORD", PASSWORD);
        println!("{}", replay::HEADER);
        for (_, run) in REPLAYED.into_iter().filter(|(name, _)| is_chosen(name)) {
            is_right &= run(&user, &apps);
        }
    }
    if is_right { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}
