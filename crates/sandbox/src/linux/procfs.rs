//! What `/proc` says of running processes. Any of them may vanish at any moment.

use std::fs::File;
use std::io::Read;
use std::time::Duration;

use libc::pid_t;
use rustix::param::{clock_ticks_per_second, page_size};

use crate::Memory;
use crate::helper::{Group, Usage, numbers_in};

/// One process at one moment.
struct Process {
    /// Its folder in `/proc`; that of a live thread if the main one has ended.
    folder: String,
    id: pid_t,
    parent: pid_t,
    state: char,
    threads: usize,
    /// Includes the children that it has waited for.
    cpu: Duration,
    resident: Memory,
}

impl Process {
    fn read(id: pid_t) -> Option<Self> {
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
    fn is_busy(&self) -> bool {
        let busy = |task: &Self| matches!(task.state, 'R' | 'D');
        busy(self) || (self.threads > 1 && self.each_thread().any(|thread| busy(&thread)))
    }

    /// Whether it has ended and only waits to be reaped.
    fn has_ended(&self) -> bool {
        self.state == 'Z' && self.threads <= 1
    }

    /// Resident memory that no file backs.
    fn anonymous(&self) -> Option<Memory> {
        let text = read(&format!("{}/statm", self.folder))?;
        let mut fields = text.split(' ').skip(1).map(|it| it.parse::<u64>().ok());
        Some(pages(fields.next()??.saturating_sub(fields.next()??)))
    }

    /// Resident memory, each page divided among the processes that share it. Slow.
    fn proportional(&self) -> Option<Memory> {
        let text = read(&format!("{}/smaps_rollup", self.folder))?;
        let size = text.split_once("\nPss:")?.1.split_whitespace().next()?;
        Some(Memory::from_kib(size.parse().ok()?))
    }
}

pub fn measure(group: Group) -> Usage {
    let mut processes = match group.may_have_children {
        true => members_of(group.leader),
        false => Process::read(group.leader).into_iter().collect(),
    };
    // An end that the helper has yet to hear of is news, not a pause.
    let is_news = |it: &Process| it.id == group.leader && it.has_ended();
    let is_busy = processes.iter().any(|it| it.is_busy() || is_news(it));
    if group.is_served {
        processes.retain(|it| it.id != group.leader);
    }
    Usage {
        cpu: processes.iter().map(|it| it.cpu).sum(),
        memory: memory_of(group, &processes),
        tasks: processes.iter().map(|it| it.threads).sum(),
        is_busy,
    }
}

fn memory_of(group: Group, processes: &[Process]) -> Memory {
    let total = |sizes: &mut dyn Iterator<Item = Memory>| {
        Memory::from_bytes(sizes.map(Memory::bytes).sum())
    };
    let own = |process: &Process| match group.mapped_input.bytes() {
        0 => process.resident,
        _ => process.anonymous().unwrap_or_default(),
    };
    let largest = processes.iter().map(own).max().unwrap_or_default();
    if processes.len() < 2 || total(&mut processes.iter().map(own)) <= group.memory_limit {
        return largest;
    }
    // Forked processes share pages, so only the slow count can tell whether it is too much.
    let exact = total(&mut processes.iter().filter_map(Process::proportional));
    largest.max(exact.saturating_sub(group.mapped_input))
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

fn members_of(group: pid_t) -> Vec<Process> {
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

fn read(path: &str) -> Option<String> {
    let mut bytes = [0; 1024];
    let length = File::open(path).ok()?.read(&mut bytes).ok()?;
    Some(String::from_utf8_lossy(&bytes[..length]).into_owned())
}

fn pages(count: u64) -> Memory {
    Memory::from_bytes(count * page_size() as u64)
}
