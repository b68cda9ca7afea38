//! How much isolation is asked for, and how much the kernel gives.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

/// How strictly programs are kept apart from the rest of the machine.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Isolation {
    /// All that the kernel offers.
    #[default]
    Full,
    /// No more of Landlock than Linux 6.8 has.
    Abi4,
    /// Time, memory and output limits only, as on a kernel without Landlock and seccomp.
    Limits,
    /// The same limits, by no call that only Linux has. On macOS every level is this one.
    Posix,
}

impl Isolation {
    const ALL: [Self; 4] = [Self::Full, Self::Abi4, Self::Limits, Self::Posix];
    pub const NAMES: [&str; 4] = ["full", "abi4", "limits", "posix"];

    /// The level that this system gives when asked for this one.
    #[must_use]
    pub fn available(self) -> Self {
        if cfg!(target_os = "linux") {
            self
        } else {
            Self::Posix
        }
    }
}

impl fmt::Display for Isolation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(Self::NAMES[*self as usize])
    }
}

impl FromStr for Isolation {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        let known = Self::ALL.into_iter().find(|it| it.to_string() == name);
        known.ok_or_else(|| format!("expected one of: {}", Self::NAMES.join(", ")))
    }
}

/// The kernel's mechanisms that a sandbox has in force.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Protection {
    /// The version of Landlock in use.
    pub landlock: Option<u8>,
    /// Whether system calls are filtered.
    pub seccomp: bool,
    /// Whether new processes and signals wait for the helper's consent.
    pub supervised: bool,
    /// Whether a process that leaves its group is still found and ended.
    pub ends_strays: bool,
}

/// Something that programs must not be able to do.
#[derive(Clone, Copy, Debug)]
pub struct Promise {
    /// A stable word for it.
    pub name: &'static str,
    pub deed: &'static str,
    pub is_kept: bool,
}

impl Protection {
    pub fn promises(&self) -> [Promise; 6] {
        let files = self.landlock.is_some();
        let signals = self.supervised || self.landlock >= Some(6);
        [
            ("reading", "read the answers or your files", files),
            (
                "writing",
                "write outside the working folder",
                files && self.seccomp,
            ),
            ("network", "use the network", self.seccomp),
            ("signals", "signal other processes", signals),
            (
                "processes",
                "start processes without bound",
                self.supervised,
            ),
            ("lingering", "leave a process running", self.ends_strays),
        ]
        .map(|(name, deed, is_kept)| Promise {
            name,
            deed,
            is_kept,
        })
    }
}
