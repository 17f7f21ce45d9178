//! The system's keychain. `set` returns whether there is one that took the value.

pub use system::{delete, get, set};

const SERVICE: &str = "tabreel";

#[cfg(any(target_os = "macos", windows))]
mod system {
    use keyring::Entry;

    use super::SERVICE;

    pub fn set(account: &str, value: &str) -> bool {
        Entry::new(SERVICE, account).and_then(|entry| entry.set_password(value)).is_ok()
    }

    pub fn get(account: &str) -> Option<String> {
        Entry::new(SERVICE, account).and_then(|entry| entry.get_password()).ok()
    }

    pub fn delete(account: &str) {
        let _ = Entry::new(SERVICE, account).and_then(|entry| entry.delete_credential());
    }
}

/// Through libsecret's own tool, which spares us a D-Bus stack that most machines would never use.
#[cfg(not(any(target_os = "macos", windows)))]
mod system {
    use std::io::Write;
    use std::process::{Command, Stdio};

    use super::SERVICE;

    pub fn set(account: &str, value: &str) -> bool {
        tool(&["store", "--label", &format!("Tabreel: {account}")], account, value).is_some()
    }

    pub fn get(account: &str) -> Option<String> {
        tool(&["lookup"], account, "")
    }

    pub fn delete(account: &str) {
        tool(&["clear"], account, "");
    }

    /// A locked keychain asks the user, who gets a minute.
    fn tool(verb: &[&str], account: &str, input: &str) -> Option<String> {
        let mut command = Command::new("timeout");
        command
            .args(["60", "secret-tool"])
            .args(verb)
            .args(["service", SERVICE, "account", account]);
        let mut child = command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()
            .ok()?;
        let _ = child.stdin.take()?.write_all(input.as_bytes());
        String::from_utf8(
            child.wait_with_output().ok().filter(|output| output.status.success())?.stdout,
        )
        .ok()
    }
}
