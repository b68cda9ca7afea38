//! Landlock rulesets: which files a program may touch.

use std::collections::HashMap;
use std::ffi::CString;
use std::fs;
use std::io;
use std::os::fd::{BorrowedFd, OwnedFd};
use std::os::unix::fs::MetadataExt;
use std::rc::Rc;

use ::landlock::{
    ABI, Access, AccessFs, AccessNet, PathBeneath, Ruleset, RulesetAttr, RulesetCreated,
    RulesetCreatedAttr, RulesetError, Scope, path_beneath_rules,
};

use crate::Isolation;
use crate::helper::path_of;

/// Not `/usr`, `/opt` or `/etc` as a whole: people keep projects and secrets there.
const SYSTEM: &[&str] = &[
    "/bin",
    "/lib",
    "/lib64",
    "/usr/bin",
    "/usr/include",
    "/usr/lib",
    "/usr/lib64",
    "/usr/libexec",
    "/usr/share",
    "/usr/local/bin",
    "/usr/local/include",
    "/usr/local/lib",
    "/usr/local/lib64",
    "/usr/local/libexec",
    "/nix/store",
    "/gnu/store",
    "/etc/ld.so.cache",
    "/etc/localtime",
    "/dev/random",
    "/dev/urandom",
    "/dev/zero",
    "/proc/cpuinfo",
    "/proc/meminfo",
    "/sys/devices/system/cpu",
];
const MAX_PREPARED: usize = 64;
/// The newest version whose rights have been tried.
const NEWEST: i64 = 6;

/// The paths of a ruleset with their inode numbers: a rule follows the inode, not the name.
type Key = Vec<(CString, u64)>;

pub struct FileRules {
    abi: ABI,
    prepared: HashMap<Key, Rc<OwnedFd>>,
}

impl FileRules {
    /// `None` if the kernel has no Landlock.
    pub fn new(isolation: Isolation) -> Option<Self> {
        const ASK_VERSION: usize = 1;
        // SAFETY: with this flag the call reads no memory.
        let offered = unsafe {
            libc::syscall(
                libc::SYS_landlock_create_ruleset,
                0usize,
                0usize,
                ASK_VERSION,
            )
        };
        let cap = if isolation == Isolation::Abi4 {
            4
        } else {
            NEWEST
        };
        let abi = ABI::from(offered.min(cap) as i32);
        (abi != ABI::Unsupported).then(|| Self {
            abi,
            prepared: HashMap::new(),
        })
    }

    pub fn version(&self) -> u8 {
        self.abi as u8
    }

    /// A ruleset to read the system, `readable` and `inputs`, and to write in `folder`.
    pub fn ruleset(
        &mut self,
        readable: &[CString],
        inputs: &[BorrowedFd],
        folder: &CString,
    ) -> io::Result<Rc<OwnedFd>> {
        let inode = |path| fs::metadata(path_of(path)).map_or(0, |it| it.ino());
        // A toolchain's folders stay put; the program's own, which comes first, may be rebuilt.
        let key = ([folder].into_iter().chain(readable).enumerate())
            .map(|(at, path)| (path.clone(), if at < 2 { inode(path) } else { 0 }))
            .collect();
        if inputs.is_empty()
            && let Some(ruleset) = self.prepared.get(&key)
        {
            return Ok(Rc::clone(ruleset));
        }
        let created = self
            .create(readable, inputs, folder)
            .map_err(io::Error::other)?;
        let ruleset = Option::<OwnedFd>::from(created).ok_or(io::ErrorKind::Unsupported)?;
        let ruleset = Rc::new(ruleset);
        if inputs.is_empty() {
            if self.prepared.len() >= MAX_PREPARED {
                self.prepared.clear();
            }
            self.prepared.insert(key, Rc::clone(&ruleset));
        }
        Ok(ruleset)
    }

    fn create(
        &self,
        readable: &[CString],
        inputs: &[BorrowedFd],
        folder: &CString,
    ) -> Result<RulesetCreated, RulesetError> {
        let (all, read) = (AccessFs::from_all(self.abi), AccessFs::from_read(self.abi));
        let mut ruleset = Ruleset::default().handle_access(all)?;
        if self.abi >= ABI::V4 {
            ruleset = ruleset.handle_access(AccessNet::from_all(self.abi))?;
        }
        if self.abi >= ABI::V6 {
            ruleset = ruleset.scope(Scope::from_all(self.abi))?;
        }
        let inputs = inputs
            .iter()
            .map(|file| PathBeneath::new(file, AccessFs::ReadFile));
        ruleset
            .create()?
            .add_rules(path_beneath_rules(SYSTEM, read))?
            .add_rules(path_beneath_rules(
                readable.iter().map(|it| path_of(it)),
                read,
            ))?
            .add_rules(path_beneath_rules(
                [path_of(folder), "/dev/null".as_ref()],
                all,
            ))?
            .add_rules(inputs.map(Ok::<_, RulesetError>))
    }
}
