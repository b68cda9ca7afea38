//! The helper process: a second copy of the running executable that never reaches `main`.

mod back_end;
mod child;
mod excerpt;
mod fork_server;
mod program;
mod relay;
mod session;

use std::collections::HashMap;
use std::ffi::{CStr, OsStr};
use std::fs::{self, File};
use std::io;
use std::mem::MaybeUninit;
use std::os::fd::{AsRawFd, OwnedFd, RawFd};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::net::UnixStream;
use std::path::Path;

use rustix::process::{self, Resource, Rlimit};

pub use self::back_end::{BackEnd, Group, Usage};
pub use self::child::{Ceilings, Reaped, wait};
pub use self::program::Program;
use self::session::Session;
use crate::posix::Posix;
use crate::wire::{self, HELPER_MARK, MAX_SLOTS, Reply, Request, Setup};
use crate::{End, system};

/// Above the number of any signal; the system refuses those that it lacks.
const SIGNALS: i32 = 65;

// A constructor instead of a call in `main`, so that any executable can be its own helper, test
// harnesses included, and so that the helper touches next to none of its pages.
#[used]
#[cfg_attr(target_os = "linux", unsafe(link_section = ".init_array"))]
#[cfg_attr(target_os = "macos", unsafe(link_section = "__DATA,__mod_init_func"))]
static BECOME_HELPER: extern "C" fn() = become_helper;

extern "C" fn become_helper() {
    if std::env::var_os(HELPER_MARK).is_some() {
        let served = matches!(std::panic::catch_unwind(serve), Ok(Ok(())));
        // SAFETY: `_exit` has no preconditions.
        unsafe { libc::_exit(i32::from(!served)) }
    }
}

/// What stays the same from one run to the next.
struct Helper {
    socket: UnixStream,
    back_end: Box<dyn BackEnd>,
    /// The fork servers that wait for a request, by their numbers.
    servers: HashMap<usize, Program>,
    core: Option<usize>,
}

fn serve() -> io::Result<()> {
    let socket = arrange_descriptors()?;
    block_signals();
    // Out of the terminal's reach, so that the helper is still there to tidy up after Ctrl-C.
    process::setsid()?;
    forbid_core_dumps()?;

    let (setup, _) = wire::receive::<Setup>(&socket)?;
    let back_end: Box<dyn BackEnd> = match setup.isolation {
        #[cfg(target_os = "linux")]
        level if level != crate::Isolation::Posix => Box::new(crate::linux::Linux::new(level)?),
        _ => Box::new(Posix::new()?),
    };
    let result = Helper {
        socket,
        back_end,
        servers: HashMap::new(),
        core: setup.core,
    }
    .answer_requests();
    crate::remove_folder(path_of(&setup.scratch)).and(result)
}

impl Helper {
    fn answer_requests(&mut self) -> io::Result<()> {
        let protection = self.back_end.protection();
        wire::send(&self.socket, &protection, &[])?;
        let mut shared_core = None;
        while let Ok((request, files)) = wire::receive::<Request>(&self.socket) {
            // Programs inherit the helper's cores, and an ordinary run must have them all.
            shared_core = match request {
                Request::Run(_) | Request::Interact { .. } => None,
                _ => shared_core.or_else(|| self.core.map(system::SharedCore::join)),
            };
            let reply = self
                .answer(request, files)
                .map_err(|error| error.to_string());
            // Servers exist only under seccomp, which lets no process become an orphan.
            if self.servers.is_empty() {
                self.back_end.kill_orphans();
            }
            wire::send(&self.socket, &reply, &[])?;
        }
        Ok(())
    }

    fn answer(&mut self, request: Request, files: Vec<OwnedFd>) -> io::Result<Reply> {
        let files = &mut files.into_iter();
        match request {
            Request::Run(launch) => Session::run(self, &launch, files),
            Request::Interact {
                launches,
                final_statuses,
                route,
            } => Session::interact(self, &launches, files, final_statuses, route),
            Request::Serve(number, launch) => {
                let server = Program::start(&mut *self.back_end, &launch, files, None)?;
                if let Some(mut old) = self.servers.insert(number, server) {
                    old.stop(&*self.back_end, End::Dismissed);
                }
                Ok(Reply::default())
            }
            Request::Fork {
                server,
                limits,
                variable,
            } => Session::fork(self, server, limits, &variable),
        }
    }
}

impl Drop for Helper {
    fn drop(&mut self) {
        for server in self.servers.values_mut() {
            server.stop(&*self.back_end, End::Dismissed);
        }
    }
}

/// Closes what was inherited, and occupies the numbers that programs' descriptors will get, so
/// that moving one into place never overwrites another.
fn arrange_descriptors() -> io::Result<UnixStream> {
    let inherited: Vec<RawFd> = numbers_in(system::DESCRIPTORS)
        .filter(|fd| *fd > 2)
        .collect();
    for descriptor in inherited {
        // SAFETY: nothing has run yet that could own a descriptor.
        unsafe { libc::close(descriptor) };
    }
    let socket = rustix::io::fcntl_dupfd_cloexec(io::stdin(), MAX_SLOTS as RawFd)?;
    while let filler = File::open("/dev/null")?
        && filler.as_raw_fd() < MAX_SLOTS as RawFd
    {
        std::mem::forget(filler);
    }
    Ok(socket.into())
}

/// Gives every signal its default action, for programs to inherit, and blocks them all here.
fn block_signals() {
    let mut set = MaybeUninit::uninit();
    // SAFETY: `set` is filled before it is used.
    unsafe {
        libc::sigfillset(set.as_mut_ptr());
        libc::sigprocmask(libc::SIG_SETMASK, set.as_ptr(), std::ptr::null_mut());
        for signal in 1..SIGNALS {
            libc::signal(signal, libc::SIG_DFL);
        }
    }
}

/// A limit of one byte, unlike zero, also keeps the kernel from calling a crash reporter.
fn forbid_core_dumps() -> io::Result<()> {
    let limit = Some(
        process::getrlimit(Resource::Core)
            .maximum
            .unwrap_or(1)
            .min(1),
    );
    Ok(process::setrlimit(
        Resource::Core,
        Rlimit {
            current: limit,
            maximum: limit,
        },
    )?)
}

/// The end to read, and the end to write.
pub fn pipe() -> io::Result<(OwnedFd, OwnedFd)> {
    io::pipe().map(|(reader, writer)| (reader.into(), writer.into()))
}

/// The entries of a folder whose names are numbers.
pub fn numbers_in(folder: &str) -> impl Iterator<Item = i32> + use<> {
    let entries = fs::read_dir(folder).into_iter().flatten();
    entries.filter_map(|entry| entry.ok()?.file_name().to_str()?.parse().ok())
}

pub fn path_of(text: &CStr) -> &Path {
    Path::new(OsStr::from_bytes(text.to_bytes()))
}
