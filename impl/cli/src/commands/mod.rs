//! One module a command.

use anyhow::Result;
use clap::Subcommand;

use crate::screen::Screen;

/// What a command found, when it could do its work.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    Holds,
    Violated,
}

impl Verdict {
    pub fn holds_if(condition: bool) -> Self {
        if condition { Self::Holds } else { Self::Violated }
    }
}

#[derive(Subcommand)]
pub enum Command {}

impl Command {
    pub fn run(self, screen: &Screen) -> Result<Verdict> {
        match self {}
    }
}
