//! Seccomp filters, installed once on the helper and inherited by every program.

use std::collections::BTreeMap;
use std::os::fd::{FromRawFd, OwnedFd, RawFd};

use libc::c_long;
use seccompiler::SeccompCmpOp::{Eq, MaskedEq, Ne};
use seccompiler::{
    BackendError, BpfProgram, SeccompAction, SeccompCmpArgLen, SeccompCmpOp, SeccompCondition,
    SeccompFilter, SeccompRule, sock_filter,
};

type Rules = BTreeMap<c_long, Vec<SeccompRule>>;

/// Refused with EPERM.
const REFUSED: &[c_long] = &[
    // The network, and local services behind named sockets.
    libc::SYS_socket,
    libc::SYS_connect,
    // Would leave the process group by which a program is measured and ended.
    libc::SYS_setsid,
    // Reach into other processes.
    libc::SYS_ptrace,
    libc::SYS_process_vm_readv,
    libc::SYS_process_vm_writev,
    libc::SYS_pidfd_getfd,
    libc::SYS_pidfd_send_signal,
    libc::SYS_setpriority,
    libc::SYS_ioprio_set,
    // Early versions of Landlock do not cover it.
    libc::SYS_truncate,
    // Hold memory that is resident in no process, or that outlives the run.
    libc::SYS_memfd_create,
    libc::SYS_shmget,
    libc::SYS_msgget,
    libc::SYS_semget,
    libc::SYS_mq_open,
    // Reach the user's shared memory, queues and keys.
    libc::SYS_shmat,
    libc::SYS_shmctl,
    libc::SYS_msgsnd,
    libc::SYS_msgrcv,
    libc::SYS_msgctl,
    libc::SYS_semop,
    libc::SYS_semtimedop,
    libc::SYS_semctl,
    libc::SYS_mq_unlink,
    libc::SYS_add_key,
    libc::SYS_request_key,
    libc::SYS_keyctl,
    // Does the work of other calls out of the filter's sight.
    libc::SYS_io_uring_setup,
    // Large parts of the kernel that no solution needs.
    libc::SYS_unshare,
    libc::SYS_setns,
    libc::SYS_bpf,
    libc::SYS_perf_event_open,
    libc::SYS_userfaultfd,
    libc::SYS_syslog,
];

/// Allowed only on the caller itself, which is process 0.
const ONLY_ON_ITSELF: &[c_long] = &[
    libc::SYS_prlimit64,
    libc::SYS_sched_setattr,
    libc::SYS_sched_setparam,
    libc::SYS_sched_setscheduler,
];

/// Changes to files' modes, owners, times and attributes, which Landlock does not cover. They
/// succeed without effect, because linkers and `cp` give up when refused.
const IGNORED: &[c_long] = &[
    libc::SYS_fchmod,
    libc::SYS_fchmodat,
    SYS_FCHMODAT2,
    libc::SYS_fchown,
    libc::SYS_fchownat,
    libc::SYS_utimensat,
    libc::SYS_setxattr,
    libc::SYS_lsetxattr,
    libc::SYS_fsetxattr,
    libc::SYS_removexattr,
    libc::SYS_lremovexattr,
    libc::SYS_fremovexattr,
];

/// Calls that newer architectures have done without.
#[cfg(target_arch = "x86_64")]
mod legacy {
    pub const IGNORED: &[libc::c_long] = &[
        libc::SYS_chmod,
        libc::SYS_chown,
        libc::SYS_lchown,
        libc::SYS_utime,
        libc::SYS_utimes,
        libc::SYS_futimesat,
    ];
    pub const FORKS: &[libc::c_long] = &[libc::SYS_fork, libc::SYS_vfork];
    /// With the argument that holds the flags.
    pub const OPENS: &[(libc::c_long, u8)] = &[(libc::SYS_open, 1)];
}
#[cfg(not(target_arch = "x86_64"))]
mod legacy {
    pub const IGNORED: &[libc::c_long] = &[];
    pub const FORKS: &[libc::c_long] = &[];
    pub const OPENS: &[(libc::c_long, u8)] = &[];
}

/// Each names its target in its first argument.
pub const SIGNALLING: &[c_long] = &[
    libc::SYS_kill,
    libc::SYS_tkill,
    libc::SYS_tgkill,
    libc::SYS_rt_sigqueueinfo,
    libc::SYS_rt_tgsigqueueinfo,
];

const SYS_FCHMODAT2: c_long = 452;
/// Calls from this number on are newer than these lists, or belong to the x32 ABI.
const FIRST_UNKNOWN_CALL: u32 = 463;
const SYNC_WAKE_UP: u64 = 1;
const F_SETOWN_EX: u64 = 15;
const FIOSETOWN: u64 = 0x8901;
const SIOCSPGRP: u64 = 0x8902;
const FS_IOC_SETFLAGS: u64 = 0x4008_6602;
const FS_IOC_FSSETXATTR: u64 = 0x401c_5820;

/// A secret that exempts a few of the helper's own calls from the filters. It goes in the fourth
/// argument, which those calls do not use.
#[derive(Clone, Copy, Default)]
pub struct Secret(pub usize);

#[derive(Default)]
pub struct Filter {
    pub installed: bool,
    /// Delivers the calls that wait for consent.
    pub listener: Option<OwnedFd>,
    pub secret: Secret,
}

impl Filter {
    /// Installs as much as the kernel takes.
    pub fn install() -> Self {
        Self::try_install().unwrap_or_default()
    }

    fn try_install() -> Option<Self> {
        let mut secret = [0; size_of::<usize>()];
        // SAFETY: the buffer is as long as is said.
        let filled = unsafe { libc::getrandom(secret.as_mut_ptr().cast(), secret.len(), 0) };
        let secret =
            (filled == secret.len() as isize).then_some(Secret(usize::from_ne_bytes(secret)))?;

        let ignored = always(IGNORED.iter().chain(legacy::IGNORED)).collect();
        let refused = compile(
            refused(secret).ok()?,
            libc::SECCOMP_RET_ERRNO | libc::EPERM as u32,
        );
        let ignored = compile(ignored, libc::SECCOMP_RET_ERRNO);
        // It would fill a disk at once, past any limit. This error makes callers write instead.
        let unsupported = libc::SECCOMP_RET_ERRNO | libc::EOPNOTSUPP as u32;
        let fallocate = compile(always(&[libc::SYS_fallocate]).collect(), unsupported);
        let asked = compile(asked(secret).ok()?, libc::SECCOMP_RET_USER_NOTIF).ok()?;
        for program in [
            refused.ok()?,
            ignored.ok()?,
            fallocate.ok()?,
            unknown_calls(),
        ] {
            seccompiler::apply_filter(&program).ok()?;
        }
        let listener = can_notify().then(|| listen(&asked)).flatten();
        Some(Self {
            installed: true,
            listener,
            secret,
        })
    }
}

fn refused(secret: Secret) -> Result<Rules, BackendError> {
    let mut rules: Rules = always(REFUSED).collect();
    rules.insert(libc::SYS_setpgid, vec![without(secret)?]);
    for &call in ONLY_ON_ITSELF {
        rules.insert(call, vec![when(0, Ne, 0)?]);
    }
    let others = SeccompRule::new(vec![condition(0, Ne, 0)?, lacks(secret)?])?;
    rules.insert(libc::SYS_sched_setaffinity, vec![others]);
    // A datagram socket can send to a named one without connecting. SOCK_RAW is its alias.
    let datagrams =
        [libc::SOCK_DGRAM, libc::SOCK_RAW].map(|kind| when(1, MaskedEq(0xf), kind as u64));
    rules.insert(
        libc::SYS_socketpair,
        datagrams.into_iter().collect::<Result<_, _>>()?,
    );
    let commands = |values: &[u64]| {
        values
            .iter()
            .map(|it| when(1, Eq, *it))
            .collect::<Result<_, _>>()
    };
    // A descriptor's "owner" is sent signals, whoever it is.
    rules.insert(
        libc::SYS_fcntl,
        commands(&[libc::F_SETOWN as u64, F_SETOWN_EX])?,
    );
    rules.insert(
        libc::SYS_ioctl,
        commands(&[FIOSETOWN, SIOCSPGRP, FS_IOC_SETFLAGS, FS_IOC_FSSETXATTR])?,
    );
    // Before its third version, Landlock lets a file be emptied by an opening that does not write.
    for &(call, flags) in [(libc::SYS_openat, 2)].iter().chain(legacy::OPENS) {
        let mask = (libc::O_TRUNC | libc::O_ACCMODE) as u64;
        let modes = [libc::O_RDONLY, libc::O_ACCMODE].map(|it| (libc::O_TRUNC | it) as u64);
        let emptying = modes.map(|mode| when(flags, MaskedEq(mask), mode));
        rules.insert(call, emptying.into_iter().collect::<Result<_, _>>()?);
    }
    let user_namespace = libc::CLONE_NEWUSER as u64;
    rules.insert(
        libc::SYS_clone,
        vec![when(0, MaskedEq(user_namespace), user_namespace)?],
    );
    Ok(rules)
}

/// The calls that the helper sees before they happen.
fn asked(secret: Secret) -> Result<Rules, BackendError> {
    let mut rules: Rules = always(SIGNALLING.iter().chain(legacy::FORKS)).collect();
    rules.insert(libc::SYS_kill, vec![without(secret)?]);
    rules.insert(libc::SYS_clone, vec![without(secret)?]);
    let maps_stdin = SeccompRule::new(vec![
        condition(4, Eq, 0)?,
        condition(3, MaskedEq(libc::MAP_ANONYMOUS as u64), 0)?,
    ])?;
    rules.insert(libc::SYS_mmap, vec![maps_stdin]);
    Ok(rules)
}

/// ENOSYS makes a C library fall back on an older call. That is wanted for `clone3` and
/// `openat2` too, whose flags a filter cannot see.
fn unknown_calls() -> BpfProgram {
    let step = |code: u32, k: u32, jt: u8| sock_filter {
        code: code as u16,
        jt,
        jf: 0,
        k,
    };
    vec![
        step(libc::BPF_LD | libc::BPF_W | libc::BPF_ABS, 0, 0),
        step(libc::BPF_JMP | libc::BPF_JGE, FIRST_UNKNOWN_CALL, 3),
        step(libc::BPF_JMP | libc::BPF_JEQ, libc::SYS_openat2 as u32, 2),
        step(libc::BPF_JMP | libc::BPF_JEQ, libc::SYS_clone3 as u32, 1),
        step(libc::BPF_RET, libc::SECCOMP_RET_ALLOW, 0),
        step(
            libc::BPF_RET,
            libc::SECCOMP_RET_ERRNO | libc::ENOSYS as u32,
            0,
        ),
    ]
}

fn always<'a>(
    calls: impl IntoIterator<Item = &'a c_long>,
) -> impl Iterator<Item = (c_long, Vec<SeccompRule>)> {
    calls.into_iter().map(|call| (*call, Vec::new()))
}

fn condition(
    argument: u8,
    test: SeccompCmpOp,
    value: u64,
) -> Result<SeccompCondition, BackendError> {
    SeccompCondition::new(argument, SeccompCmpArgLen::Dword, test, value)
}

fn when(argument: u8, test: SeccompCmpOp, value: u64) -> Result<SeccompRule, BackendError> {
    SeccompRule::new(vec![condition(argument, test, value)?])
}

fn lacks(secret: Secret) -> Result<SeccompCondition, BackendError> {
    SeccompCondition::new(3, SeccompCmpArgLen::Qword, Ne, secret.0 as u64)
}

fn without(secret: Secret) -> Result<SeccompRule, BackendError> {
    SeccompRule::new(vec![lacks(secret)?])
}

/// seccompiler has no action that notifies a listener, so a stand-in is replaced afterwards.
fn compile(rules: Rules, action: u32) -> Result<BpfProgram, BackendError> {
    let machine = std::env::consts::ARCH.try_into()?;
    let filter = SeccompFilter::new(rules, SeccompAction::Allow, SeccompAction::Trap, machine)?;
    let mut program = BpfProgram::try_from(filter)?;
    for step in &mut program {
        if u32::from(step.code) == libc::BPF_RET && step.k == libc::SECCOMP_RET_TRAP {
            step.k = action;
        }
    }
    Ok(program)
}

/// Before Linux 5.5 a listener could refuse a call, but not let it go ahead.
fn can_notify() -> bool {
    let system = rustix::system::uname();
    let release = system.release().to_string_lossy();
    let mut numbers = release
        .split(['.', '-'])
        .map(|part| part.parse().unwrap_or(0u32));
    (numbers.next(), numbers.next()) >= (Some(5), Some(5))
}

/// Fails inside a container whose manager is a listener already.
fn listen(program: &BpfProgram) -> Option<OwnedFd> {
    let filter = program.as_ptr().cast_mut().cast();
    let program = libc::sock_fprog {
        len: program.len() as u16,
        filter,
    };
    let (mode, flags) = (
        libc::SECCOMP_SET_MODE_FILTER,
        libc::SECCOMP_FILTER_FLAG_NEW_LISTENER,
    );
    // SAFETY: the kernel only reads `program`, and the new descriptor has no other owner.
    unsafe {
        let listener = libc::syscall(libc::SYS_seccomp, mode, flags, &raw const program);
        // Wakes the helper on the caller's core, from Linux 6.6 on. It only saves time.
        libc::ioctl(
            listener as RawFd,
            libc::SECCOMP_IOCTL_NOTIF_SET_FLAGS,
            SYNC_WAKE_UP,
        );
        (listener >= 0).then(|| OwnedFd::from_raw_fd(listener as RawFd))
    }
}
