//! Compiles sources in the sandbox, through the cache.

use std::collections::BTreeMap;
use std::fs;
use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

use cairn_sandbox::{DENIED_MOUNT, End, Lanes, Limits};
use sha2::{Digest, Sha256};

use crate::cache::{Cache, Entry, Product, hex, unwritable};
use crate::executable::{Build, STAGED_STEM};
use crate::precompiled::{self, Headers};
use crate::runtime::{self, Objects, Runtime, SourceLine};
use crate::warm_up::WarmCaches;
use crate::{Error, Executable, Sources, Tool, Tools, jvm, tool};

const COMPILE_SECONDS: u32 = 60;
const MESSAGE_LINES: usize = 30;
/// How compilers say that they cannot link statically, here or with these flags.
const NOT_STATIC: [&str; 4] = [
    "cannot find -l",
    "unable to find library",
    "-static with",
    "static linking",
];
/// How compilers say that the fault is the machine's.
const MACHINE_FAULTS: [&str; 3] = [
    "No space left on device",
    "Disk quota exceeded",
    "linker `cc` not found",
];

/// How compilers and interpreters say that they may not read the source, or write beside it.
const OWN_FILES_DENIED: [&str; 5] = [
    "cairn_main.c: Permission denied",
    "cairn_main.cpp: Permission denied",
    "`cairn_main.rs`: Permission denied",
    "Permission denied: 'cairn_main.py'",
    "Cannot create temporary file",
];

/// The compiler refused a program. This is a verdict, not a fault of the judge.
#[derive(Clone, Debug)]
pub struct CompileError {
    pub name: String,
    /// The start of what the compiler said.
    pub message: String,
}

pub type Compiled = Result<Executable, CompileError>;

/// What one build gets on top of its language's definition.
#[derive(Clone, Debug, Default)]
pub struct Extras {
    pub flags: Vec<String>,
    /// Set while it is compiled, and while it runs.
    pub env: BTreeMap<String, String>,
    /// Whether it counts its branches and comparisons, in a language that can.
    pub has_counters: bool,
}

impl Extras {
    /// A digest of a program that takes no process to make. It covers its files, its language's
    /// definition and the compiler's file on PATH, but not what a shim there leads to.
    pub fn fingerprint(&self, sources: &Sources) -> String {
        self.key(sources, &tool::quick_identity(&sources.language))
    }

    fn key(&self, sources: &Sources, tool: &str) -> String {
        let settings = (
            env!("CARGO_PKG_VERSION"),
            &sources.language,
            tool,
            self,
            &sources.main,
            &sources.units,
            sources.language.runtime.map(Runtime::source),
        );
        let mut hasher = Sha256::new_with_prefix(format!("{settings:?}"));
        for (path, bytes) in &sources.files {
            hasher.update(format!("{path:?} {}\n", bytes.len()));
            hasher.update(bytes);
        }
        hex(&hasher.finalize()[..16])
    }
}

pub struct Builder<'a> {
    lanes: &'a Lanes,
    tools: &'a Tools,
    warm_caches: Option<WarmCaches>,
    cache: Cache,
    headers: Option<Headers>,
    objects: Objects,
    is_serving: bool,
}

impl<'a> Builder<'a> {
    /// `cache` holds the builds and `shared` what all problems can use. Both are absolute paths,
    /// made on demand.
    pub fn new(
        lanes: &'a Lanes,
        tools: &'a Tools,
        cache: PathBuf,
        shared: Option<PathBuf>,
    ) -> Self {
        Self {
            lanes,
            tools,
            objects: Objects::new(
                shared
                    .as_deref()
                    .or(cache.parent())
                    .unwrap_or(&cache)
                    .join("runtime"),
            ),
            is_serving: false,
            cache: Cache::new(cache),
            warm_caches: (shared.as_ref()).map(|folder| WarmCaches::new(folder.join("warm"))),
            headers: shared.map(|folder| Headers::new(folder.join("headers"))),
        }
    }

    /// Makes every program that it builds [`Executable::served`].
    #[must_use]
    pub fn serving(self) -> Self {
        Self {
            is_serving: true,
            ..self
        }
    }

    /// `name` is what messages call the program.
    pub fn build(
        &self,
        name: &str,
        mut sources: Sources,
        extras: &Extras,
    ) -> Result<Compiled, Error> {
        let tool = self.tools.get(&sources.language, self.lanes)?;
        let original = sources.main.clone();
        rename_main(&mut sources);
        sources.join_grader();
        let key = extras.key(&sources, &tool.identity());
        let entry = self.cache.get_or_build(&key, |folder| {
            stage(&sources, folder).map_err(|error| unwritable(folder, error))?;
            if let Some(caches) = &self.warm_caches {
                caches.copy_to(folder, (&sources, &tool), |ordinary, folder| {
                    self.compile(ordinary, &tool, &Extras::default(), folder)
                });
            }
            self.compile(&sources, &tool, extras, folder)
        })?;
        let refusal = entry.product.refusal.clone();
        let Sources {
            language,
            main,
            graded,
            ..
        } = sources;
        let build = Build {
            name: name.to_owned(),
            key,
            language,
            tool,
            renamed: graded.unwrap_or_else(|| main.clone()),
            main,
            original,
            entry,
        };
        let program = Executable::new(build, extras);
        Ok(match refusal {
            Some(message) => Err(CompileError {
                name: name.to_owned(),
                message: program.in_users_terms(&message),
            }),
            None if self.is_serving => Ok(program.served()),
            None => Ok(program),
        })
    }

    /// Where the sites of a program's counters are.
    pub fn source_lines(
        &self,
        program: &Executable,
        sites: &[u32],
    ) -> Option<Vec<Option<SourceLine>>> {
        runtime::source_lines(&program.build, sites, self.lanes)
    }

    fn compile(
        &self,
        sources: &Sources,
        tool: &Tool,
        extras: &Extras,
        folder: &Path,
    ) -> Result<Product, Error> {
        let runtime = sources.language.runtime;
        let object = runtime.and_then(|it| self.objects.get(it, tool, self.lanes));
        let run = |object: Option<&Entry>, is_static: bool| {
            let mut link_flags = Vec::from_iter(
                runtime
                    .zip(object)
                    .into_iter()
                    .flat_map(|(it, object)| it.link_flag(object)),
            );
            if is_static {
                link_flags.extend_from_slice(sources.language.static_flags.words());
            }
            self.run_compiler(sources, tool, extras, (&link_flags, object), folder)
        };
        let mut is_static = !sources.language.static_flags.words().is_empty();
        let mut product = run(object.as_ref(), is_static)?;
        let says = |product: &Product, signs: &[&'static str]| {
            signs
                .iter()
                .copied()
                .find(|sign| product.refusal.as_ref().is_some_and(|it| it.contains(sign)))
        };
        if is_static && says(&product, &NOT_STATIC).is_some() {
            is_static = false;
            product = run(object.as_ref(), is_static)?;
        }
        // The runtime must never be why a program does not compile.
        if object.is_some()
            && says(
                &product,
                &[runtime::OBJECT, "multiple definition", "duplicate symbol"],
            )
            .is_some()
        {
            product = run(None, is_static)?;
        }
        if says(&product, &OWN_FILES_DENIED).is_some() {
            let message = format!(
                "the compiler may not use its own folder {}",
                folder.display()
            );
            return Err(Error::machine(message).help(DENIED_MOUNT));
        }
        if let Some(fault) = says(&product, &MACHINE_FAULTS) {
            return Err(Error::machine(format!(
                "cannot compile in {}: {fault}",
                folder.display()
            )));
        }
        if product.refusal.is_none() && sources.language.needs_main_class() {
            let preferred = sources
                .main
                .file_stem()
                .unwrap_or_default()
                .to_string_lossy();
            match jvm::main_class(&folder.join("classes"), &preferred) {
                Some(class) => product.main_class = class,
                None => product.refusal = Some("no class has a `main` method".to_owned()),
            }
        }
        product.refusal = product.refusal.map(|message| shorten(&message));
        Ok(product)
    }

    fn run_compiler(
        &self,
        sources: &Sources,
        tool: &Tool,
        extras: &Extras,
        (link_flags, object): (&[String], Option<&Entry>),
        folder: &Path,
    ) -> Result<Product, Error> {
        let language = &sources.language;
        let Some(command) = &language.compile else {
            return Ok(Product::default());
        };
        let mut flags = [language.flags.words(), &extras.flags].concat();
        if let Some(runtime) = language.runtime
            && extras.has_counters
        {
            flags.extend(runtime.counter_flags().iter().map(|it| it.to_string()));
        }
        let header =
            (self.headers.as_ref()).and_then(|it| it.get(sources, tool, &flags, self.lanes));
        flags.extend(header.iter().map(|it| format!("-I{}", it.folder.display())));
        flags.extend(precompiled::stand_in(sources, tool, folder)?);
        flags.extend_from_slice(link_flags);
        let units: Vec<_> = sources.units.iter().map(|unit| as_argument(unit)).collect();
        let main = as_argument(sources.compiled_main());
        let source_dir = sources.main.with_file_name(".");
        let values = (tool
            .values()
            .with_list("flags", &flags)
            .with_list("sources", &units))
        .with("main", &main)
        .with("source_dir", &source_dir)
        .with("dir", folder);
        let seconds = language.compile_time.unwrap_or(COMPILE_SECONDS);
        let limits = Limits::for_tool(Duration::from_secs(seconds.into()));
        let mut job = tool.job(command.expand(&values), limits);
        if extras.has_counters {
            job.command
                .retain(|word| !runtime::STRIPPING.iter().any(|it| word == it));
        }
        for (name, value) in &extras.env {
            job.env.entry(name.into()).or_insert(value.into());
        }
        job.readable
            .get_or_insert_default()
            .extend(header.iter().chain(object).map(|it| it.folder.clone()));
        job.folder = Some(folder);
        job.merge_output = true;
        let outcome = self.lanes.run(&job)?;
        let said = String::from_utf8_lossy(&outcome.stderr).trim().to_owned();
        let refusal = match outcome.end {
            End::Exited(0) => None,
            End::Exited(status) if said.is_empty() => {
                Some(format!("the compiler exited with status {status}"))
            }
            End::Exited(_) => Some(said),
            end => Some(format!("the compiler {}\n{said}", end.describe(&limits))),
        };
        // A compiler's driver reports the kernel's killing of its child as a plain failure.
        let was_killed = refusal.as_ref().is_some_and(|it| it.contains("Killed"));
        let doubtful = was_killed || !matches!(outcome.end, End::Exited(_));
        Ok(Product {
            refusal,
            doubtful,
            ..Product::default()
        })
    }
}

/// Gives a lone file a name that suits every compiler, and that shadows no library.
fn rename_main(sources: &mut Sources) {
    if sources.is_folder {
        return;
    }
    let (language, text) = (&sources.language, sources.main_text());
    let class = jvm::public_type(&text).filter(|_| language.needs_main_class());
    let own = sources
        .main
        .extension()
        .unwrap_or_default()
        .to_string_lossy()
        .to_lowercase();
    let extension = language
        .extensions
        .first()
        .filter(|_| !language.extensions.contains(&own));
    let name = format!(
        "{}.{}",
        class.unwrap_or(STAGED_STEM),
        extension.unwrap_or(&own)
    );
    let renamed = sources.main.with_file_name(name);
    let bytes = sources.files.remove(&sources.main).unwrap_or_default();
    sources.files.insert(renamed.clone(), bytes);
    sources.units = vec![renamed.clone()];
    sources.main = renamed;
}

fn stage(sources: &Sources, folder: &Path) -> io::Result<()> {
    let script = sources.language.runtime.filter(|it| *it == Runtime::Python);
    let script = script.map(|it| (Path::new(runtime::SCRIPT), it.source().as_bytes()));
    for (name, bytes) in sources
        .files
        .iter()
        .map(|(name, bytes)| (&**name, &bytes[..]))
        .chain(script)
    {
        let path = folder.join(name);
        fs::create_dir_all(path.parent().unwrap_or(folder))?;
        fs::write(&path, bytes)?;
        cairn_os::make_executable(&path)?;
    }
    Ok(())
}

/// Keeps a file's name from being taken for an option.
fn as_argument(path: &Path) -> PathBuf {
    let is_odd = matches!(
        path.as_os_str().as_encoded_bytes().first(),
        Some(b'-' | b'@')
    );
    Path::new(if is_odd { "." } else { "" }).join(path)
}

fn shorten(message: &str) -> String {
    let mut lines: Vec<_> = message.trim().lines().take(MESSAGE_LINES + 1).collect();
    if let Some(last) = lines.get_mut(MESSAGE_LINES) {
        *last = "...";
    }
    lines.join("\n")
}
