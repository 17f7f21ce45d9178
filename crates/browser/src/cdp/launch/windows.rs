//! The browser inherits two pipes, and is told their handles. It is in a job, which Windows ends when we end.
#![allow(unsafe_code)]

use std::fs::File;
use std::os::windows::io::{AsRawHandle, FromRawHandle, OwnedHandle};
use std::path::Path;
use std::process::{Child, Command};
use std::{io, ptr};

use windows_sys::Win32::Foundation::{HANDLE_FLAG_INHERIT, SetHandleInformation};
use windows_sys::Win32::System::JobObjects::{
    AssignProcessToJobObject, CreateJobObjectW, JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE,
    JOBOBJECT_EXTENDED_LIMIT_INFORMATION, JobObjectExtendedLimitInformation,
    SetInformationJobObject, TerminateJobObject,
};

use crate::cdp::{Connection, transport};

/// Without these, Chrome and Edge may start another copy of themselves and end. That copy would not have the pipes.
const STAY: [&str; 2] = ["--do-not-de-elevate", "--edge-skip-compat-layer-relaunch"];

/// The browser's job.
pub struct Family(OwnedHandle);

pub fn spawn(mut command: Command, _: &Path) -> io::Result<(Connection, Child, Family)> {
    let ((commands, to_browser), (from_browser, answers)) = (io::pipe()?, io::pipe()?);
    let theirs = [commands.as_raw_handle(), answers.as_raw_handle()];
    for handle in theirs {
        // SAFETY: both handles are open until this function returns.
        check(unsafe { SetHandleInformation(handle, HANDLE_FLAG_INHERIT, HANDLE_FLAG_INHERIT) })?;
    }
    let pipes = format!("--remote-debugging-io-pipes={},{}", theirs[0].addr(), theirs[1].addr());
    let (family, mut child) = (Family::new()?, command.args(STAY).arg(pipes).spawn()?);
    // SAFETY: `family` and `child` own these handles.
    check(unsafe { AssignProcessToJobObject(family.0.as_raw_handle(), child.as_raw_handle()) })
        .inspect_err(|_| drop(child.kill()))?;
    let [reader, writer] = [OwnedHandle::from(from_browser), OwnedHandle::from(to_browser)]
        .map(|handle| tokio::fs::File::from_std(File::from(handle)));
    Ok((transport::over_stream(tokio::io::join(reader, writer)), child, family))
}

impl Family {
    fn new() -> io::Result<Self> {
        // SAFETY: both arguments may be null.
        let job = unsafe { CreateJobObjectW(ptr::null(), ptr::null()) };
        check((!job.is_null()).into())?;
        // SAFETY: the handle is new, and nothing else owns it.
        let job = unsafe { OwnedHandle::from_raw_handle(job) };
        let mut limits = JOBOBJECT_EXTENDED_LIMIT_INFORMATION::default();
        limits.BasicLimitInformation.LimitFlags = JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE;
        let (kind, size) = (JobObjectExtendedLimitInformation, size_of_val(&limits) as u32);
        // SAFETY: `limits` is of the kind and the size that are given.
        check(unsafe {
            SetInformationJobObject(job.as_raw_handle(), kind, (&raw const limits).cast(), size)
        })?;
        Ok(Self(job))
    }

    pub fn kill(&self) {
        // SAFETY: we own the handle.
        unsafe { TerminateJobObject(self.0.as_raw_handle(), 1) };
    }
}

fn check(has_succeeded: i32) -> io::Result<()> {
    if has_succeeded == 0 { Err(io::Error::last_os_error()) } else { Ok(()) }
}
