//! A study as a Slurm job array, and a job that gathers it.

use std::ffi::{OsStr, OsString};
use std::num::NonZero;
use std::path::{Path, PathBuf, absolute};
use std::process::{Command, Stdio};

use super::Plan;
use super::folder::{Folder, SLURM};
use crate::error::ensure;
use crate::{Error, Result};

/// How a study is submitted.
#[derive(Clone, Debug)]
pub struct Slurm {
    /// The number of jobs in the array.
    pub shards: NonZero<usize>,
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
    /// That of the job that follows it, makes any runs that it left, and writes the results.
    pub gathering: String,
}

impl Slurm {
    /// Writes the jobs' scripts into the folder `out`, and submits them with `sbatch`.
    pub fn submit(&self, plan: &Plan<'_>, out: impl AsRef<Path>) -> Result<Submitted> {
        for option in self.options.iter().map(|option| option.to_string_lossy()) {
            let clashes = ["-a", "--ar", "--wr"].iter().any(|start| option.starts_with(start));
            let cause = "cannot be passed to sbatch: the study makes its own array and script";
            ensure(!clashes, format_args!("`{option}` {cause}"))?;
        }
        plan.trials()?;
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
        let (shards, retry) = (self.shards.get(), if self.retry_failed { " --retry-failed" } else { "" });
        let share = script("shard", format!("{command} --shard \"$SLURM_ARRAY_TASK_ID/{shards}\"{retry}\n"))?;
        let gather = script("gather", format!("{command}\n"))?;

        let array = self.sbatch(&share, "%A-%a", &format!("--array=0-{}", shards - 1))?;
        // After any ending, so that a job that was lost does not leave this one waiting for ever.
        let gathering = self.sbatch(&gather, "%j", &format!("--dependency=afterany:{array}")).map_err(|error| {
            error.about(format_args!("job array {array} is queued, but `compare` must be run by hand to gather it"))
        })?;
        Ok(Submitted { array, gathering })
    }

    /// Submits a script. The user's options override our defaults, but not the `essential` one.
    fn sbatch(&self, script: &Path, log_number: &str, essential: &str) -> Result<String> {
        let stem = script.with_extension("");
        let (job, stem) = (stem.file_name().unwrap_or(OsStr::new("")).to_string_lossy(), stem.to_string_lossy());
        let mut sbatch = Command::new("sbatch");
        sbatch.arg(format!("--job-name=metasched-{job}"));
        // Slurm reads a path with a backslash in a way of its own, so there the log goes to its default place.
        sbatch.args((!stem.contains('\\')).then(|| format!("--output={}-{log_number}.log", stem.replace('%', "%%"))));
        sbatch.args(self.threads.map(|threads| format!("--cpus-per-task={threads}")));
        sbatch.args(&self.options).args(["--parsable", essential]).arg(script);
        let ended = sbatch.env_remove("SBATCH_ARRAY_INX").stdin(Stdio::null()).output();
        let ended = ended.map_err(|error| Error::caused_by(error).about("cannot run `sbatch`"))?;
        let answer = String::from_utf8_lossy(&ended.stdout);
        let id = answer.lines().last().and_then(|line| line.split(';').next()).unwrap_or("").trim();
        let refusal =
            format!("sbatch gave no job ({}): {}", ended.status, String::from_utf8_lossy(&ended.stderr).trim());
        ensure(id.parse::<u64>().is_ok(), refusal).map(|()| id.to_owned())
    }
}

/// A path from the root, as one word of a shell script.
fn quote(path: &Path) -> Result<String> {
    let path = absolute(path).map_err(Error::caused_by)?;
    let text = path.to_str().filter(|text| !text.contains(['\n', '\r']));
    let refusal = || Error::new(format!("a job's script cannot hold the path {path:?}"));
    text.map(|text| format!("'{}'", text.replace('\'', r"'\''"))).ok_or_else(refusal)
}
