//! Precompiles the header that most C++ solutions begin with, which is most of their compile time.
//!
//! That costs as much as three compilations, so it waits until a few have been paid for. It only
//! saves time: whatever goes wrong, the solution is compiled without it.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use cairn_sandbox::{End, Lanes, Limits};
use sha2::{Digest, Sha256};

use crate::cache::{Cache, Entry, Product, hex, unwritable};
use crate::{Error, Sources, Tool};

/// The compilation that precompiles, and how many later it is tried again if the result is gone.
const WORTH_IT_AT: u64 = 4;
const RETRY_AFTER: u64 = 8;
const STAND_IN_FOLDER: &str = ".cairn/include";
const TIME: Duration = Duration::from_secs(120);

/// Shared by all problems, since each takes over 100 MiB.
pub struct Headers(Cache);

impl Headers {
    pub fn new(folder: PathBuf) -> Self {
        Self(Cache::new(folder))
    }

    /// An entry whose folder goes first on the include path.
    pub fn get(
        &self,
        sources: &Sources,
        tool: &Tool,
        flags: &[String],
        lanes: &Lanes,
    ) -> Option<Entry> {
        let header = sources.language.precompile.as_deref()?;
        let has_its_own = sources.files.keys().any(|file| file.ends_with(header));
        // Only GCC picks one up from the include path.
        if has_its_own || tool.is_clang() || !begins_with(&sources.main_text(), header) {
            return None;
        }
        let settings = (
            forwarding(header),
            &sources.language,
            tool.identity(),
            flags,
        );
        let settings = format!("{settings:?}");
        let key = hex(&Sha256::digest(settings)[..16]);
        if !self.0.holds(&key) && self.0.count_miss(&key).ok()? % RETRY_AFTER != WORTH_IT_AT {
            return None;
        }
        let entry = self.0.get_or_build(&key, |folder| {
            precompile(header, tool, flags, folder, lanes)
        });
        entry.ok().filter(|entry| entry.product.refusal.is_none())
    }
}

/// Writes a header of that name under `folder`, and gives the flags that make it the last resort.
pub fn stand_in(sources: &Sources, tool: &Tool, folder: &Path) -> Result<Vec<String>, Error> {
    let header = sources.language.precompile.as_deref();
    let Some(header) = header.filter(|it| *it == "bits/stdc++.h" && tool.is_clang()) else {
        return Ok(Vec::new());
    };
    let file = folder.join(STAND_IN_FOLDER).join(header);
    fs::create_dir_all(file.parent().unwrap_or(folder))
        .and_then(|()| fs::write(&file, include_str!("all_headers.hpp")))
        .map_err(|error| unwritable(folder, error))?;
    Ok(vec!["-idirafter".to_owned(), STAND_IN_FOLDER.to_owned()])
}

/// A macro or a pragma before the header could change what it means.
fn begins_with(mut text: &str, header: &str) -> bool {
    while let Some(close) = [("//", "\n"), ("/*", "*/")]
        .iter()
        .find(|(open, _)| text.trim_start().starts_with(open))
        .map(|it| it.1)
    {
        text = text.trim_start()[2..]
            .split_once(close)
            .map_or("", |(_, after)| after);
    }
    let line = text
        .trim_start()
        .lines()
        .next()
        .unwrap_or("")
        .replace([' ', '\t'], "");
    [
        format!("#include<{header}>"),
        format!("#include\"{header}\""),
    ]
    .iter()
    .any(|it| line.starts_with(it))
}

/// On a second `#include`, GCC opens the plain header beside the precompiled one, and looks no further.
fn forwarding(header: &str) -> String {
    format!("#pragma GCC system_header\n#include_next <{header}>\n")
}

fn precompile(
    header: &str,
    tool: &Tool,
    flags: &[String],
    folder: &Path,
    lanes: &Lanes,
) -> Result<Product, Error> {
    let output = folder.join(format!("{header}.gch"));
    fs::create_dir_all(output.parent().unwrap_or(folder))
        .and_then(|()| fs::write(folder.join(header), forwarding(header)))
        .and_then(|()| fs::write(folder.join("all.h"), format!("#include <{header}>\n")))
        .map_err(|error| unwritable(folder, error))?;
    let mut command = vec![tool.path.clone().into()];
    command.extend(flags.iter().map(Into::into));
    command.extend(["-pthread", "-c", "-xc++-header", "all.h", "-o"].map(Into::into));
    command.push(output.into());
    let mut job = tool.job(command, Limits::for_tool(TIME));
    job.folder = Some(folder);
    let failed = lanes.run(&job)?.end != End::Exited(0);
    Ok(Product {
        refusal: failed.then(String::new),
        ..Product::default()
    })
}

#[cfg(test)]
mod tests {
    use super::begins_with;

    #[test]
    fn only_comments_may_come_first() {
        assert!(begins_with(
            "// a\n\n/* b\n*/ # include <all.h> // c\n",
            "all.h"
        ));
        assert!(!begins_with("#define DEBUG\n#include <all.h>\n", "all.h"));
        assert!(!begins_with("/* #include <all.h>", "all.h"));
    }
}
