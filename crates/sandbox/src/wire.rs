//! The messages between a sandbox and its helper.

use std::ffi::CString;
use std::io::{self, IoSlice, IoSliceMut, Read};
use std::mem::MaybeUninit;
use std::os::fd::{BorrowedFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::time::Duration;

use rustix::io::{FdFlags, fcntl_setfd, retry_on_intr};
use rustix::net::{
    RecvAncillaryBuffer, RecvAncillaryMessage, SendAncillaryBuffer, SendAncillaryMessage, recvmsg,
    sendmsg,
};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::{End, Isolation, Limits, Memory, system};

/// Set in the environment of a process that is to become a helper.
pub const HELPER_MARK: &str = "CAIRN_SANDBOX_HELPER";
/// The most descriptors that one program starts with.
pub const MAX_SLOTS: usize = 10;
const CONTROL_SPACE: usize = rustix::cmsg_space!(ScmRights(2 * MAX_SLOTS));
const HEADER: usize = size_of::<u32>();

/// The first message; the helper answers with its `Protection`.
#[derive(Serialize, Deserialize)]
pub struct Setup {
    pub isolation: Isolation,
    /// Where fork servers run, if they have a core of their own.
    pub core: Option<usize>,
    /// A folder for the helper to remove when it ends.
    pub scratch: CString,
}

/// The helper answers each with a `Result<Reply, String>`.
#[derive(Serialize, Deserialize)]
pub enum Request {
    Run(Launch),
    /// A solution and its partner. A descriptor after theirs gets the transcript as it grows.
    Interact {
        launches: [Launch; 2],
        final_statuses: Vec<i32>,
        route: Route,
    },
    /// Starts a fork server under a number, in place of any that has it.
    Serve(usize, Launch),
    /// One run by a fork server. The reply has no report if the server could not make it.
    Fork {
        server: usize,
        limits: Limits,
        variable: CString,
    },
}

/// The way that a conversation takes.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Route {
    /// Through the helper, which keeps a transcript.
    Relayed,
    /// The same, but given up, with no reports, if it soon proves to be of very many messages.
    RelayedIfShort,
    /// From one program straight to the other.
    Direct,
}

#[derive(Serialize, Deserialize)]
pub struct Launch {
    pub command: Vec<CString>,
    pub env: Vec<CString>,
    pub readable: Option<Vec<CString>>,
    pub folder: CString,
    pub limits: Limits,
    /// What each of the program's descriptors is, from 0 up.
    pub slots: Vec<Slot>,
}

/// The first four kinds each take the next descriptor that came with the request.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Slot {
    MemoryFile,
    /// A file on disk, which the program may also open again by its descriptor's name.
    DiskFile,
    Output,
    Pipe,
    Errors,
    FromPeer,
    ToPeer,
    /// A fork server's socket to the helper.
    Control,
}

#[derive(Default, Serialize, Deserialize)]
pub struct Reply {
    pub reports: Vec<Report>,
    pub partner_first: bool,
    pub transcript: Vec<u8>,
    /// Whether the fork server can make another run.
    pub is_serving: bool,
}

#[derive(Serialize, Deserialize)]
pub struct Report {
    pub end: End,
    pub cpu: Duration,
    pub memory: Memory,
    pub stderr: Vec<u8>,
}

pub fn send(socket: &UnixStream, message: &impl Serialize, files: &[BorrowedFd]) -> io::Result<()> {
    let mut bytes = Vec::with_capacity(1024);
    bytes.extend([0; HEADER]);
    let mut bytes = postcard::to_extend(message, bytes).map_err(io::Error::other)?;
    let length = u32::try_from(bytes.len() - HEADER).map_err(io::Error::other)?;
    bytes[..HEADER].copy_from_slice(&length.to_ne_bytes());

    let mut space = [MaybeUninit::uninit(); CONTROL_SPACE];
    let mut control = SendAncillaryBuffer::new(&mut space);
    if !files.is_empty() && !control.push(SendAncillaryMessage::ScmRights(files)) {
        return Err(io::Error::other("too many files for one run"));
    }
    let mut rest = &bytes[..];
    while !rest.is_empty() {
        let slices = [IoSlice::new(rest)];
        let sent = retry_on_intr(|| sendmsg(socket, &slices, &mut control, system::SEND_FLAGS))?;
        rest = &rest[sent..];
        control.clear();
    }
    Ok(())
}

/// The two sides take turns, so one read never runs into the next message.
pub fn receive<T: DeserializeOwned>(mut socket: &UnixStream) -> io::Result<(T, Vec<OwnedFd>)> {
    let mut bytes = vec![0; 2048];
    let mut space = [MaybeUninit::uninit(); CONTROL_SPACE];
    let mut control = RecvAncillaryBuffer::new(&mut space);
    let received = retry_on_intr(|| {
        let mut slices = [IoSliceMut::new(&mut bytes)];
        recvmsg(socket, &mut slices, &mut control, system::RECEIVE_FLAGS)
    })?;
    let mut files = Vec::new();
    for message in control.drain() {
        if let RecvAncillaryMessage::ScmRights(descriptors) = message {
            files.extend(descriptors);
        }
    }
    if system::RECEIVE_FLAGS.is_empty() {
        let close_on_exec = |file| fcntl_setfd(file, FdFlags::CLOEXEC);
        files.iter().try_for_each(close_on_exec)?;
    }
    let header = bytes[..received.bytes]
        .first_chunk()
        .ok_or(io::ErrorKind::UnexpectedEof)?;
    let length = HEADER + u32::from_ne_bytes(*header) as usize;
    bytes.resize(length.max(received.bytes), 0);
    socket.read_exact(&mut bytes[received.bytes..])?;
    let message = postcard::from_bytes(&bytes[HEADER..]).map_err(io::Error::other)?;
    Ok((message, files))
}
