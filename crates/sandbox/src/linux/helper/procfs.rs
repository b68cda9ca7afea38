//! What `/proc` says of running processes. Any of them may vanish at any moment.

use std::fs::{self, File};
use std::io::Read;
use std::time::Duration;

use libc::pid_t;
use rustix::param::{clock_ticks_per_second, page_size};

use crate::Memory;

/// One process at one moment.
pub struct Process {
    /// Its folder in `/proc`; that of a live thread if the main one has ended.
    folder: String,
    pub id: pid_t,
    parent: pid_t,
    state: char,
    pub threads: usize,
    /// Includes the children that it has waited for.
    pub cpu: Duration,
    pub resident: Memory,
}

impl Process {
    pub fn read(id: pid_t) -> Option<Self> {
        let mut process = Self::parse(id, format!("/proc/{id}"))?;
        if process.state == 'Z' && process.threads > 1 {
            let live = process.each_thread().find(|thread| thread.state != 'Z');
            if let Some(thread) = live {
                (process.folder, process.resident) = (thread.folder, thread.resident);
            }
        }
        Some(process)
    }

    fn parse(id: pid_t, folder: String) -> Option<Self> {
        let text = read(&format!("{folder}/stat"))?;
        // The name before these may hold anything. proc(5) calls the first of them field 3.
        let fields: Vec<&str> = text.rsplit_once(") ")?.1.split(' ').collect();
        let field = |number: usize| fields.get(number - 3)?.parse::<u64>().ok();
        let ticks = field(14)? + field(15)? + field(16)? + field(17)?;
        Some(Self {
            folder,
            id,
            parent: field(4)? as pid_t,
            state: fields[0].chars().next()?,
            threads: field(20)? as usize,
            cpu: Duration::from_millis(ticks * 1000 / clock_ticks_per_second()),
            resident: pages(field(24)?),
        })
    }

    fn each_thread(&self) -> impl Iterator<Item = Self> + use<> {
        let id = self.id;
        numbers_in(&format!("/proc/{id}/task"))
            .filter_map(move |thread| Self::parse(id, format!("/proc/{id}/task/{thread}")))
    }

    /// Whether any thread is running, or waiting for a core or a disk.
    pub fn is_busy(&self) -> bool {
        let busy = |task: &Self| matches!(task.state, 'R' | 'D');
        busy(self) || (self.threads > 1 && self.each_thread().any(|thread| busy(&thread)))
    }

    /// Whether it has ended and only waits to be reaped.
    pub fn has_ended(&self) -> bool {
        self.state == 'Z' && self.threads <= 1
    }

    /// Resident memory that no file backs.
    pub fn anonymous(&self) -> Option<Memory> {
        let text = read(&format!("{}/statm", self.folder))?;
        let mut fields = text.split(' ').skip(1).map(|it| it.parse::<u64>().ok());
        Some(pages(fields.next()??.saturating_sub(fields.next()??)))
    }

    /// Resident memory, each page divided among the processes that share it. Slow.
    pub fn proportional(&self) -> Option<Memory> {
        let text = read(&format!("{}/smaps_rollup", self.folder))?;
        let size = text.split_once("\nPss:")?.1.split_whitespace().next()?;
        Some(Memory::from_kib(size.parse().ok()?))
    }
}

pub fn bytes_written(process: pid_t) -> Option<u64> {
    let text = read(&format!("/proc/{process}/io"))?;
    text.split_once("wchar: ")?.1.lines().next()?.parse().ok()
}

pub fn group_of(process: pid_t) -> Option<pid_t> {
    // SAFETY: the call reads no memory. Unlike rustix's, it copes with kernel threads' group 0.
    let group = unsafe { libc::getpgid(process) };
    (group >= 0).then_some(group)
}

pub fn members_of(group: pid_t) -> Vec<Process> {
    let is_member = |id: &pid_t| group_of(*id) == Some(group);
    numbers_in("/proc")
        .filter(is_member)
        .filter_map(Process::read)
        .collect()
}

pub fn children_of(parent: pid_t) -> Vec<pid_t> {
    let all = numbers_in("/proc").filter_map(Process::read);
    all.filter(|it| it.parent == parent)
        .map(|it| it.id)
        .collect()
}

/// The entries of a folder whose names are numbers.
pub fn numbers_in(folder: &str) -> impl Iterator<Item = i32> + use<> {
    let entries = fs::read_dir(folder).into_iter().flatten();
    entries.filter_map(|entry| entry.ok()?.file_name().to_str()?.parse().ok())
}

fn read(path: &str) -> Option<String> {
    let mut bytes = [0; 1024];
    let length = File::open(path).ok()?.read(&mut bytes).ok()?;
    Some(String::from_utf8_lossy(&bytes[..length]).into_owned())
}

fn pages(count: u64) -> Memory {
    Memory::from_bytes(count * page_size() as u64)
}
