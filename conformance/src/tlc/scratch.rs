//! A private folder and a child process, neither of which outlives this process.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Child, Command, ExitStatus, Stdio};

use tempfile::TempDir;

/// Waits for the end of its input, which comes however this process ends, SIGKILL included. The
/// last line is the id of the child that is still running, or is empty.
const JANITOR: &str = r#"
trap '' HUP INT TERM
while read -r line; do child=$line; done
if [ -n "$child" ]; then kill -9 "$child"; command -p sleep 1; fi
command -p rm -rf -- "$1"
"#;

pub(super) struct Scratch {
    folder: TempDir,
    /// Absent where there is no POSIX shell. Dropping then still removes the folder.
    janitor: Option<Child>,
}

/// How a child ended.
pub(super) struct Exit {
    pub status: ExitStatus,
    pub stderr: String,
}

impl Scratch {
    pub fn new_in(parent: &Path) -> io::Result<Self> {
        let mut builder = tempfile::Builder::new();
        let mut shell = Command::new("/bin/sh");
        #[cfg(unix)]
        {
            use std::os::unix::{fs::PermissionsExt, process::CommandExt};
            builder.permissions(std::fs::Permissions::from_mode(0o700));
            // Out of reach of a signal to our whole group.
            shell.process_group(0);
        }
        let folder = builder.prefix("prefin-").tempdir_in(std::path::absolute(parent)?)?;
        shell.args(["-c", JANITOR, "janitor"]).arg(folder.path()).env("child", "");
        shell.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null());
        Ok(Self { folder, janitor: shell.spawn().ok() })
    }

    pub fn path(&self) -> &Path {
        self.folder.path()
    }

    /// Runs `command` in the folder, and hands each line of its output to `on_line` as it comes.
    pub fn run(
        &mut self,
        command: &mut Command,
        mut on_line: impl FnMut(&str),
    ) -> io::Result<Exit> {
        let stderr_path = self.path().join("stderr");
        command.current_dir(self.path()).stdin(Stdio::null()).stdout(Stdio::piped());
        let mut child = command.stderr(File::create(&stderr_path)?).spawn()?;
        self.tell_janitor(&child.id().to_string());
        let read = child.stdout.take().map_or(Ok(()), |stdout| {
            BufReader::new(stdout).split(b'\n').try_for_each(|line| {
                line.map(|line| on_line(String::from_utf8_lossy(&line).trim_end_matches('\r')))
            })
        });
        if read.is_err() {
            child.kill()?;
        }
        // Before the id is free for another process to take.
        self.tell_janitor("");
        let status = child.wait()?;
        read?;
        let stderr = String::from_utf8_lossy(&std::fs::read(stderr_path)?).into_owned();
        Ok(Exit { status, stderr })
    }

    fn tell_janitor(&mut self, line: &str) {
        if let Some(input) = self.janitor.as_mut().and_then(|janitor| janitor.stdin.as_mut()) {
            // A janitor that is gone costs only the cleaning after a crash.
            let _ = writeln!(input, "{line}");
        }
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        if let Some(janitor) = &mut self.janitor {
            // This closes its input first.
            let _ = janitor.wait();
        }
    }
}
