//! The files that make up a command. An edit to any of them makes its runs out of date.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use indexmap::IndexSet;
use itertools::Itertools;

use super::Command;
use crate::Result;
use crate::study::sources::matches;

/// A larger file is not read for the names of others.
const LARGEST_SCRIPT: u64 = 1 << 20;
/// An argument with one of these endings must exist.
const SCRIPTS: [&str; 8] = ["py", "sh", "js", "jl", "rb", "pl", "R", "jar"];

impl Command {
    /// Where it runs.
    pub(super) fn folder(&self) -> PathBuf {
        self.place.resolve(".")
    }

    /// The executable: on the `PATH`, or else relative to the study file.
    pub(super) fn program(&self) -> Result<PathBuf> {
        let name = self.words.first().map_or("", String::as_str);
        let path = std::env::var_os("PATH").filter(|_| !name.contains(std::path::is_separator));
        let folders = path.iter().flat_map(std::env::split_paths).chain([self.folder()]);
        let names = |folder: PathBuf| {
            [name.to_owned(), format!("{name}{}", std::env::consts::EXE_SUFFIX)].map(|name| folder.join(name))
        };
        let found =
            folders.flat_map(names).find(|path| is_executable(path)).and_then(|path| std::path::absolute(path).ok());
        found.ok_or_else(|| self.place.error(format!("the program `{name}` is not found, or is not executable")))
    }

    /// The executable, and the stated `files`; or else those that the arguments name, with their modules.
    pub(in crate::study) fn files(&self) -> Result<Vec<PathBuf>> {
        let mut files = IndexSet::from([self.program()?]);
        if let Some(patterns) = &self.files {
            for pattern in patterns {
                files.extend(matches(pattern, &pattern.decode::<String>()?)?);
            }
            return Ok(files.into_iter().collect());
        }
        for (before, word) in self.words.iter().zip(&self.words[1..]) {
            let named = word.split_once('=').filter(|_| word.starts_with('-')).map_or(&**word, |(_, value)| value);
            let module = (before == "-m").then(|| format!("{}.py", word.replace('.', "/")));
            let path = self.place.resolve(module.as_deref().unwrap_or(named));
            let ending = path.extension().unwrap_or_default().to_string_lossy();
            if path.is_file() && ending != "log" {
                files.insert(path);
            } else if module.is_none() && SCRIPTS.contains(&&*ending) && !word.contains(char::is_whitespace) {
                return Err(self.place.error(format!("the script `{}` is not found", path.display())));
            }
        }
        let mut read = 0;
        while let Some(script) = files.get_index(read) {
            files.extend(modules(script).unwrap_or_default());
            read += 1;
        }
        Ok(files.into_iter().collect())
    }
}

/// The files beside a script that it may import: those of its kind whose names it mentions, and all of its kind
/// in a folder that it mentions.
fn modules(script: &Path) -> Option<Vec<PathBuf>> {
    let ending = script.extension().filter(|ending| SCRIPTS.iter().any(|known| known == ending))?;
    fs::metadata(script).ok().filter(|found| found.len() <= LARGEST_SCRIPT)?;
    let text = fs::read_to_string(script).ok()?;
    let words: HashSet<&str> =
        text.split(|letter: char| !(letter.is_alphanumeric() || "_-".contains(letter))).collect();
    let listed = |folder: &Path| {
        let entries = fs::read_dir(Path::new(".").join(folder)).into_iter().flatten().flatten();
        entries.map(|entry| folder.join(entry.file_name())).collect_vec()
    };
    let is_mentioned =
        |path: &PathBuf| path.file_stem().and_then(|stem| stem.to_str()).is_some_and(|stem| words.contains(stem));
    let mentioned = listed(script.parent()?).into_iter().filter(is_mentioned);
    let found = mentioned.flat_map(|path| if path.is_dir() { listed(&path) } else { vec![path] });
    Some(found.filter(|path| path.extension() == Some(ending) && path.is_file()).sorted_unstable().collect())
}

fn is_executable(path: &Path) -> bool {
    #[cfg(unix)]
    let may_run = |found: &fs::Metadata| std::os::unix::fs::MetadataExt::mode(found) & 0o111 != 0;
    #[cfg(not(unix))]
    let may_run = |_: &fs::Metadata| true;
    fs::metadata(path).is_ok_and(|found| found.is_file() && may_run(&found))
}
