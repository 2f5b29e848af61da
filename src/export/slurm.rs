//! A plan as a shell script of `sbatch` calls.

use itertools::Itertools;

use super::steps::Step;
use crate::Result;
use crate::error::ensure;
use crate::model::units::Scale;
use crate::text::shell_word;

const HEAD: &str = r#"#!/bin/sh
# A plan from metasched, for Slurm. Its arguments go to every `sbatch`, as in `sh FILE --partition=short --time=30`.
set -eu

# A job whose parent has failed is cancelled, so that the jobs after it on its node go on.
submit() {
    answer=$(sbatch --parsable --kill-on-invalid-dep=yes "$@") || return
    job=${answer%%;*}
    case $job in '' | *[!0-9]*) echo "sbatch gave no job id: $answer" >&2; return 1 ;; esac
    echo "$job"
}
"#;

pub(super) fn script(steps: &[Step]) -> Result<String> {
    let mut lines = vec![HEAD.to_owned()];
    for (index, Step { task, command, vm, parents, holders, previous }) in steps.iter().enumerate() {
        // Slurm would take other characters for a list of nodes, or a file of them.
        let is_node = vm.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_.".contains(&byte));
        ensure(is_node, format_args!("VM `{vm}` cannot be a Slurm node: use only letters, digits, `-`, `_` and `.`"))?;
        let mut waits = Vec::new();
        for &(parent, lag) in parents {
            waits.push(if lag > 0.0 { format!("afterok:$lag{parent}") } else { format!("afterok:$job{parent}") });
            // Slurm counts delays only from a job's start, and in minutes.
            let sleeper = format!("--job-name=lag --output=/dev/null --dependency=afterok:$job{parent}");
            lines.extend((lag > 0.0).then(|| format!("lag{parent}=$(submit \"$@\" {sleeper} --wrap='sleep {lag}')")));
        }
        waits.extend(holders.iter().map(|holder| format!("afterany:$job{holder}")));
        waits.extend(previous.filter(|previous| !holders.contains(previous)).map(|step| format!("after:$job{step}")));
        let (mebibytes, gpus) = (task.ram / Scale::MEBIBYTES.apply(1.0), task.resources.get("gpu"));
        let (name, variables) = (shell_word(&task.name), format!("METASCHED_TASK={}", shell_word(&task.name)));
        let options = [
            Some(format!("--job-name={name} --nodelist={vm} --nodes=1 --ntasks=1 --cpus-per-task={}", task.cores)),
            // Rounded down, so that tasks which fill a node together still fit it.
            (task.ram > 0.0).then(|| format!("--mem={}M", (mebibytes + 1e-6).floor().max(1.0))),
            (gpus > 0.0).then(|| format!("--gres=gpu:{}", gpus.ceil())),
            (task.release > 0.0).then(|| format!("--begin=now+{}", task.release.ceil())),
            (!waits.is_empty()).then(|| format!("--dependency={}", waits.join(","))),
        ];
        let wrapped = shell_word(&format!("export {variables} METASCHED_VM={vm}\n{command}"));
        lines.push(format!(
            "job{index}=$(submit \"$@\" {} \\\n    --wrap={wrapped})",
            options.iter().flatten().join(" ")
        ));
        lines.push(format!("printf '%s\\t%s\\n' \"$job{index}\" {name}\n"));
    }
    Ok(lines.join("\n"))
}
