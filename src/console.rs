//! All that is written to standard output and standard error.

use std::io::{self, IsTerminal, Write};
use std::process::ExitCode;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use anstream::ColorChoice;
use cairn_judge::{Progress, Stream, Viewer};
use cairn_problem::Diagnostic;
use indicatif::{MultiProgress, ProgressBar, ProgressDrawTarget, ProgressStyle};
use serde_json::Value;

use crate::outcome::{Outcome, Status};
use crate::render;

pub struct Console {
    json: bool,
    bars: MultiProgress,
    warnings: Mutex<Vec<Value>>,
}

impl Console {
    pub fn new(json: bool, color: clap::ColorChoice) -> Self {
        let choice = match color {
            clap::ColorChoice::Auto => ColorChoice::Auto,
            clap::ColorChoice::Always => ColorChoice::Always,
            clap::ColorChoice::Never => ColorChoice::Never,
        };
        choice.write_global();
        let target = match io::stderr().is_terminal() {
            true => ProgressDrawTarget::stderr(),
            false => ProgressDrawTarget::hidden(),
        };
        Self {
            json,
            bars: MultiProgress::with_draw_target(target),
            warnings: Mutex::default(),
        }
    }

    pub fn warn(&self, warning: &Diagnostic) {
        self.eprint(&render::warning(warning));
        let mut warnings = self.warnings.lock().unwrap_or_else(PoisonError::into_inner);
        warnings.push(render::diagnostic_json(warning));
    }

    pub fn note(&self, text: &str) {
        self.eprint(&format!("{} {text}", render::style::bold("note:")));
    }

    /// Makes room for a result that replaces the last one.
    pub fn clear(&self) {
        if io::stdout().is_terminal() && !self.json {
            let _ = io::stdout()
                .write_all(b"\x1b[H\x1b[2J")
                .and_then(|()| io::stdout().flush());
        }
    }

    fn eprint(&self, text: &str) {
        // With standard error gone there is nowhere left to complain.
        let _ = self.bars.suspend(|| write_lines(anstream::stderr(), text));
    }

    /// A progress bar whose phases start with `prefix`.
    pub fn bar(&self, prefix: String) -> Bar<'_> {
        Bar {
            console: self,
            prefix,
            bar: self.bars.add(ProgressBar::hidden()),
        }
    }

    /// Prints a command's result, and returns the status to exit with.
    pub fn finish(&self, outcome: Outcome) -> ExitCode {
        let errors: Vec<_> = outcome.errors.iter().map(render::diagnostic).collect();
        self.eprint(&errors.join("\n\n"));
        let written = if self.json {
            let mut document = outcome.document();
            let mut warnings = self.warnings.lock().unwrap_or_else(PoisonError::into_inner);
            document
                .entry("warnings")
                .or_insert(std::mem::take(&mut *warnings).into());
            write_lines(io::stdout(), &format!("{:#}", Value::from(document)))
        } else {
            if let Some(foreign) = &outcome.foreign {
                self.eprint(&foreign.stderr);
            }
            write_lines(anstream::stdout(), &outcome.text)
        };
        match written {
            Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
                let lost = Diagnostic::judge(format!("cannot write the result: {error}"));
                self.eprint(&render::diagnostic(&lost));
                ExitCode::from(Status::Judge as u8)
            }
            _ => outcome.exit_code().into(),
        }
    }
}

fn write_lines(mut stream: impl Write, text: &str) -> io::Result<()> {
    stream.write_all(text.as_bytes())?;
    if !text.is_empty() && !text.ends_with('\n') {
        stream.write_all(b"\n")?;
    }
    stream.flush()
}

/// For where the parsed command line is not at hand.
fn wants_json() -> bool {
    let mut flags = std::env::args_os().take_while(|arg| arg != "--");
    flags.any(|arg| arg == "--json")
}

/// Ends the process as any other failure of the machine does.
pub fn out_of_memory(wanted: usize) -> ! {
    // Held to the end, so that of several threads only one reports.
    let _first = io::stdout().lock();
    let size = render::size(wanted as u64);
    let error = Diagnostic::judge(format!(
        "Cairn itself is out of memory: it could not get another {size}"
    ))
    .named("out-of-memory")
    .help("each job holds a whole test; try a lower -j, or a higher `ulimit -v`");
    Console::new(wants_json(), clap::ColorChoice::Auto).finish(error.into());
    std::process::exit(Status::Judge as i32)
}

/// Prints help, the version, or why the command line cannot be read.
pub fn refuse(refusal: &clap::Error) -> ExitCode {
    if refusal.use_stderr() && wants_json() {
        let text = refusal.to_string();
        let reason = text.split("\n\n").next().unwrap_or_default();
        let error = Diagnostic::usage(reason.trim_start_matches("error: "));
        return Console::new(true, clap::ColorChoice::Auto).finish(error.into());
    }
    // A closed pipe is the reader's way of saying that it has seen enough.
    let _ = refusal.print();
    if refusal.use_stderr() {
        ExitCode::from(Status::Usage as u8)
    } else {
        ExitCode::SUCCESS
    }
}

/// Passes on what a program prints, byte for byte.
#[derive(Debug)]
pub struct Echo {
    is_silent: bool,
    /// Whether the last thing on the screen is a line without its end.
    is_in_line: AtomicBool,
}

impl Echo {
    pub fn new(is_silent: bool) -> Self {
        Self {
            is_silent,
            is_in_line: AtomicBool::new(false),
        }
    }

    /// Cairn's own last word, on standard error and on a line of its own.
    pub fn finish(&self, text: &str) {
        let start = if self.is_in_line.load(Ordering::Relaxed) {
            "\n"
        } else {
            ""
        };
        if !self.is_silent {
            let _ = write_lines(anstream::stderr(), &format!("{start}{text}"));
        }
    }
}

impl Viewer for Echo {
    fn show(&self, stream: Stream, bytes: &[u8]) {
        if self.is_silent {
            return;
        }
        if stream == Stream::Errors || io::stdout().is_terminal() {
            (self.is_in_line).store(!bytes.ends_with(b"\n"), Ordering::Relaxed);
        }
        // A closed pipe is the reader's way of saying that it has seen enough.
        let _ = match stream {
            Stream::Errors => io::stderr().write_all(bytes),
            Stream::Output | Stream::Dialogue => {
                (io::stdout().write_all(bytes)).and_then(|()| io::stdout().flush())
            }
        };
    }
}

/// A progress bar that is drawn only on a terminal, and erased when dropped.
pub struct Bar<'c> {
    console: &'c Console,
    prefix: String,
    bar: ProgressBar,
}

impl Progress for Bar<'_> {
    fn begin(&self, what: &str, total: u64) {
        if self.console.bars.is_hidden() {
            return;
        }
        let template = match total {
            0 => "{spinner} {msg} {elapsed}",
            _ => "{spinner} {msg} [{bar:30}] {pos}/{len}",
        };
        let style = ProgressStyle::with_template(template).expect("the templates are well formed");
        self.bar.set_style(style.progress_chars("=> "));
        self.bar.update(|state| {
            state.set_pos(0);
            state.set_len(total);
        });
        self.bar.set_message(format!("{}{what}", self.prefix));
        self.bar.enable_steady_tick(Duration::from_millis(100));
    }

    fn advance(&self, steps: u64) {
        self.bar.inc(steps);
    }

    fn waiting(&self, reason: &str) {
        self.console.note(&format!("{}{reason}", self.prefix));
    }
}

impl Drop for Bar<'_> {
    fn drop(&mut self) {
        self.bar.finish_and_clear();
        self.console.bars.remove(&self.bar);
    }
}
