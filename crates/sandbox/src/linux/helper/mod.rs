//! The helper process: a second copy of the running executable that never reaches `main`.

mod cpu_affinity;
mod excerpt;
mod fork_server;
mod landlock;
mod procfs;
mod program;
mod relay;
mod seccomp;
mod seccomp_notify;
mod session;
mod spawn;
mod trim_memory;

use std::collections::HashMap;
use std::ffi::{CStr, OsStr};
use std::fs::File;
use std::io;
use std::mem::MaybeUninit;
use std::os::fd::{AsRawFd, FromRawFd, OwnedFd, RawFd};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::net::UnixStream;
use std::path::Path;

use rustix::process::{self, Resource, Rlimit};
use rustix::thread::{self, CapabilitySet, CapabilitySets};

use self::landlock::FileRules;
use self::program::Program;
use self::seccomp::Filter;
use self::session::Session;
use self::spawn::Spawner;
use crate::linux::wire::{self, HELPER_MARK, MAX_SLOTS, Reply, Request, Setup};
use crate::{End, Isolation, Protection};

// A constructor instead of a call in `main`, so that any executable can be its own helper, test
// harnesses included, and so that the helper touches next to none of its pages.
#[used]
#[unsafe(link_section = ".init_array")]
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
    /// Readable when a child has ended.
    child_ended: OwnedFd,
    filter: Filter,
    rules: Option<FileRules>,
    spawner: Spawner,
    /// The fork servers that wait for a request, by their numbers.
    servers: HashMap<usize, Program>,
}

fn serve() -> io::Result<()> {
    let socket = arrange_descriptors()?;
    let child_ended = arrange_signals()?;
    // Out of the terminal's reach, so that the helper is still there to tidy up after Ctrl-C.
    process::setsid()?;
    process::set_child_subreaper(Some(process::getpid()))?;
    thread::set_name(c"cairn-sandbox")?;
    forbid_core_dumps()?;

    let (setup, _) = wire::receive::<Setup>(&socket)?;
    let (filter, rules) = if setup.isolation == Isolation::Limits {
        (Filter::default(), None)
    } else {
        drop_privileges()?;
        (Filter::install(), FileRules::new(setup.isolation))
    };
    let spawner = Spawner::new(filter.secret);
    trim_memory::drop_clean_pages();
    let result = Helper {
        socket,
        child_ended,
        filter,
        rules,
        spawner,
        servers: HashMap::new(),
    }
    .answer_requests();
    crate::remove_folder(path_of(&setup.scratch)).and(result)
}

impl Helper {
    fn answer_requests(&mut self) -> io::Result<()> {
        let protection = Protection {
            landlock: self.rules.as_ref().map(FileRules::version),
            seccomp: self.filter.installed,
            supervised: self.filter.listener.is_some(),
        };
        wire::send(&self.socket, &protection, &[])?;
        while let Ok((request, files)) = wire::receive::<Request>(&self.socket) {
            let reply = self
                .answer(request, files)
                .map_err(|error| error.to_string());
            // Servers exist only under seccomp, which lets no process become an orphan.
            if self.servers.is_empty() {
                self.kill_orphans();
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
                let server = Program::start(self, &launch, files, None)?;
                if let Some(mut old) = self.servers.insert(number, server) {
                    old.stop(&self.spawner, End::Dismissed);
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

    /// Without seccomp a process can leave its group, but it still falls to the helper in the end.
    fn kill_orphans(&self) {
        while spawn::reap(-1, libc::WNOHANG).is_ok() {
            for child in procfs::children_of(process::getpid().as_raw_pid()) {
                self.spawner.kill(child);
                let _ = spawn::reap(child, 0);
            }
        }
    }
}

impl Drop for Helper {
    fn drop(&mut self) {
        for server in self.servers.values_mut() {
            server.stop(&self.spawner, End::Dismissed);
        }
    }
}

/// Closes what was inherited, and occupies the numbers that programs' descriptors will get, so
/// that moving one into place never overwrites another.
fn arrange_descriptors() -> io::Result<UnixStream> {
    let inherited: Vec<RawFd> = procfs::numbers_in("/proc/self/fd")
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
fn arrange_signals() -> io::Result<OwnedFd> {
    let mut set = MaybeUninit::uninit();
    // SAFETY: `set` is filled before each use, and the new descriptor has no other owner.
    unsafe {
        libc::sigfillset(set.as_mut_ptr());
        libc::sigprocmask(libc::SIG_SETMASK, set.as_ptr(), std::ptr::null_mut());
        for signal in 1..=libc::SIGRTMAX() {
            libc::signal(signal, libc::SIG_DFL);
        }
        libc::sigemptyset(set.as_mut_ptr());
        libc::sigaddset(set.as_mut_ptr(), libc::SIGCHLD);
        match libc::signalfd(-1, set.as_ptr(), libc::SFD_CLOEXEC | libc::SFD_NONBLOCK) {
            -1 => Err(io::Error::last_os_error()),
            descriptor => Ok(OwnedFd::from_raw_fd(descriptor)),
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

/// Root keeps only its way past file modes, since the problem may belong to another user.
fn drop_privileges() -> io::Result<()> {
    thread::set_no_new_privs(true)?;
    let kept = thread::capabilities(None)?.permitted & CapabilitySet::DAC_OVERRIDE;
    let inheritable = CapabilitySet::empty();
    let sets = CapabilitySets {
        effective: kept,
        permitted: kept,
        inheritable,
    };
    Ok(thread::set_capabilities(None, sets)?)
}

fn path_of(text: &CStr) -> &Path {
    Path::new(OsStr::from_bytes(text.to_bytes()))
}
