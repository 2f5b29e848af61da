//! A study as a Slurm job array, and a job that gathers it.

use std::ffi::{OsStr, OsString};
use std::num::NonZero;
use std::path::{Path, PathBuf, absolute};
use std::process::{Command, Stdio};

use super::Plan;
use super::folder::{Folder, SLURM};
use crate::error::ensure;
use crate::text::shell_word;
use crate::{Error, Result};

/// How a study is submitted.
#[derive(Clone, Debug)]
pub struct Slurm {
    /// The number of jobs in the array, unless the study has fewer runs.
    pub shards: NonZero<usize>,
    /// The most of them that run at once.
    pub throttle: Option<NonZero<usize>>,
    /// The program that the jobs run: metasched, or your own build of it. The nodes must see it at this path.
    pub program: PathBuf,
    /// The cores that each job asks for. It makes as many runs at once as it is given cores.
    pub threads: Option<NonZero<usize>>,
    /// Whether the array makes failed runs again.
    pub retry_failed: bool,
    /// Options for `sbatch`, for both jobs.
    pub options: Vec<OsString>,
}

/// The ids of the jobs.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Submitted {
    /// The array's.
    pub array: String,
    /// The number of jobs in the array.
    pub shards: usize,
    /// That of the job that follows it, makes any runs that it left, and writes the results.
    pub gathering: String,
}

impl Slurm {
    /// Writes the jobs' scripts into the folder `out`, and submits them with `sbatch`.
    pub fn submit(&self, plan: &Plan<'_>, out: impl AsRef<Path>) -> Result<Submitted> {
        self.options.iter().try_for_each(|option| check_option(&option.to_string_lossy()))?;
        let shards = self.shards.get().min(plan.trials()?.len()).max(1);
        let study = plan.study.path().ok_or_else(|| Error::new("only a study that is in a file can be submitted"))?;
        let out = absolute(out).map_err(Error::caused_by)?;
        let folder = Folder::claim(&out, plan.inputs())?;
        let (program, study, out) = (quote(&self.program)?, quote(study)?, quote(&out)?);
        let command =
            format!("#!/bin/sh\nexec {program} compare {study} --out {out} --threads \"${{SLURM_CPUS_PER_TASK:-1}}\"");
        let script = |name: &str, text: String| {
            let destination = folder.destination(&format!("{SLURM}/{name}.sh"))?;
            let path = destination.path().to_owned();
            destination.write_all(text).map(|()| path)
        };
        let retry = if self.retry_failed { " --retry-failed" } else { "" };
        let share = script("shard", format!("{command} --shard \"$SLURM_ARRAY_TASK_ID/{shards}\"{retry}\n"))?;
        let gather = script("gather", format!("{command}\n"))?;

        let throttle = self.throttle.map(|most| format!("%{most}")).unwrap_or_default();
        let submitted = self.sbatch(&share, "%A-%a", &[format!("--array=0-{}{throttle}", shards - 1)]);
        let (array, cluster) = submitted.map_err(|error| match error.message().contains("Invalid job array") {
            true => error.about(format_args!(
                "{shards} jobs may be more than the cluster's MaxArraySize (see `scontrol show config`); ask for fewer"
            )),
            false => error,
        })?;
        // After any ending, so that a job that was lost does not leave this one waiting for ever.
        let mut essential = vec![format!("--dependency=afterany:{array}")];
        // Of several clusters sbatch picks one, and the id means nothing on the others.
        essential.extend(cluster.map(|cluster| format!("--clusters={cluster}")));
        let (gathering, _) = self.sbatch(&gather, "%j", &essential).map_err(|error| {
            error.about(format_args!("job array {array} is queued, but `compare` must be run by hand to gather it"))
        })?;
        Ok(Submitted { array, shards, gathering })
    }

    /// Submits a script, and gives its id and any cluster. The user's options override all but the `essential` ones.
    fn sbatch(&self, script: &Path, log_number: &str, essential: &[String]) -> Result<(String, Option<String>)> {
        let stem = script.with_extension("");
        let (job, stem) = (stem.file_name().unwrap_or(OsStr::new("")).to_string_lossy(), stem.to_string_lossy());
        let mut sbatch = Command::new("sbatch");
        sbatch.arg(format!("--job-name=metasched-{job}"));
        // Slurm reads a path with a backslash in a way of its own, so there the log goes to its default place.
        sbatch.args((!stem.contains('\\')).then(|| format!("--output={}-{log_number}.log", stem.replace('%', "%%"))));
        sbatch.args(self.threads.map(|threads| format!("--cpus-per-task={threads}")));
        sbatch.args(&self.options).arg("--parsable").args(essential).arg(script);
        let ended = sbatch.env_remove("SBATCH_ARRAY_INX").stdin(Stdio::null()).output();
        let ended = ended.map_err(|error| Error::caused_by(error).about("cannot run `sbatch`"))?;
        let answer = String::from_utf8_lossy(&ended.stdout);
        let line = answer.lines().last().unwrap_or("").trim();
        let (id, cluster) = line.split_once(';').map_or((line, None), |(id, cluster)| (id, Some(cluster.to_owned())));
        let refusal =
            format!("sbatch gave no job ({}): {}", ended.status, String::from_utf8_lossy(&ended.stderr).trim());
        ensure(id.parse::<u64>().is_ok(), refusal).map(|()| (id.to_owned(), cluster))
    }
}

/// Refuses an option that breaks the submission, however sbatch lets it be spelled: cut short, or as in `-vQ`.
fn check_option(option: &str) -> Result<()> {
    const OWN: &str = "the study makes its own array and script; `--throttle` limits the jobs that run at once";
    const NO_ID: &str = "it would give no job id, which the gathering job needs";
    const REFUSED: [(&str, &str, &str); 7] = [
        ("--array", "a", OWN),
        ("--wrap", "", OWN),
        ("--quiet", "Q", NO_ID),
        ("--test-only", "", NO_ID),
        ("--help", "h", NO_ID),
        ("--usage", "", NO_ID),
        ("--version", "V", NO_ID),
    ];
    let name = option.split('=').next().unwrap_or_default();
    let letters = option.strip_prefix('-').unwrap_or_default().trim_start_matches(['H', 'O', 's', 'v', 'W']);
    let is_it = |(long, short, _): &(&str, &str, &str)| {
        (name.len() > 3 && long.starts_with(name)) || (!short.is_empty() && letters.starts_with(short))
    };
    let refusal = |(_, _, cause)| Err(Error::new(format!("`{option}` cannot be passed to sbatch: {cause}")));
    REFUSED.into_iter().find(is_it).map_or(Ok(()), refusal)
}

/// A path from the root, as one word of a shell script.
fn quote(path: &Path) -> Result<String> {
    let path = absolute(path).map_err(Error::caused_by)?;
    let text = path.to_str().filter(|text| !text.contains(['\n', '\r']));
    let refusal = || Error::new(format!("a job's script cannot hold the path {path:?}"));
    text.map(shell_word).ok_or_else(refusal)
}
