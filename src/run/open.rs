//! Reads what a run file points to, and picks its problem.

use std::path::PathBuf;

use super::{Registry, Run, RunFile};
use crate::document::Node;
use crate::error::ensure;
use crate::formats::{ReadOptions, skips_unfit, workload_file};
use crate::model::{Hardware, MAX_VMS, Rules, Times, Workload};
use crate::problems::batch::Batch;
use crate::scenario::{Choice, Generate, Info, Input};
use crate::schedule::Objective;
use crate::{Error, ErrorKind, Result};

impl Registry {
    /// Reads a run's workload and hardware, and works out its constraints.
    pub fn open(&self, file: RunFile) -> Result<Run<'_>> {
        let solver = file.solver.clone();
        self.open_for(file, solver.as_slice())
    }

    /// The same, for these solvers: where the file names no problem, their names help to pick it.
    pub fn open_for(&self, mut file: RunFile, solvers: &[Choice]) -> Result<Run<'_>> {
        let mut files = files(&file);
        let declared = file.problem.take().or_else(|| self.implied(file.workload.as_ref()?).map(Choice::named));
        self.expand_generated(&mut file, declared.as_ref())?;
        let info = declared.as_ref().map(|problem| self.find(problem)).transpose()?.map(|named| named.info);
        let mut input = read_input(&mut file, info).map_err(|error| self.name_owner(error).at(&file.place))?;
        files.extend(
            info.zip(input.own_workload.as_ref()).into_iter().flat_map(|(info, node)| (info.workload_files)(node)),
        );
        // A type remembers its file, which may be a price list.
        let list = input.hardware().ok().and_then(|hardware| hardware.rent.first()?.vm.place.file.as_deref());
        files.extend(list.filter(|&list| !files.contains(list)).cloned());
        (input.goal.noise, input.goal.confidence) = (file.noise, file.constraints.confidence()?);
        if let Some(node) = &file.objective {
            (input.goal.objective, input.goal.place) = (Some(Objective::from_node(node)?), node.place.clone());
        }
        input.goal.dispatch = file.dispatch.unwrap_or_default();
        let solvers: Vec<_> = solvers.iter().cloned().chain(file.constraints.heuristics()).collect();
        let problem = declared.map_or_else(|| self.pick(&input, &solvers).map(Choice::named), Ok)?;
        Run::new(self, problem, input, &file.constraints, files)
    }

    /// A key that is unknown to this problem may be another's, and is then no misspelling.
    fn name_owner(&self, error: Error) -> Error {
        let ErrorKind::Unknown { what, name } = error.kind().clone() else { return error };
        match self
            .problems()
            .find(|info| what == "key" && info.task_keys.iter().chain(info.vm_keys).any(|&key| key == name))
        {
            Some(owner) => error.reworded(format!("unknown key `{name}`: it needs `problem: {}`", owner.name)),
            None => error,
        }
    }

    /// The problem whose own keys an inline workload uses.
    fn implied(&self, workload: &Node) -> Option<&'static str> {
        let first_task = workload.get("tasks").and_then(|tasks| tasks.items().first());
        let uses = |info: &Info| {
            info.workload_key.is_some_and(|key| workload.get(key).is_some())
                || first_task.is_some_and(|task| info.task_keys.iter().any(|key| task.get(key).is_some()))
        };
        self.problems().find(uses).map(|info| info.name)
    }

    /// `smpia` for an online policy; else `batch` where tasks are independent and it has the solvers; else `workflow`.
    fn pick(&self, input: &Input, solvers: &[Choice]) -> Result<&'static str> {
        let instance = input.instance()?;
        let independent = Batch::accepts(instance);
        let has =
            |problem: &str, name: &str| self.problems().any(|info| info.name == problem && info.has_heuristic(name));
        let needs_workflow = |solver: &Choice| has("workflow", &solver.name) && !has("batch", &solver.name);
        let is_online =
            |Choice { name, .. }: &Choice| has("smpia", name) && !has("batch", name) && !has("workflow", name);
        if solvers.iter().any(is_online) {
            return Ok("smpia");
        }
        Ok(if independent && !solvers.iter().any(needs_workflow) { "batch" } else { "workflow" })
    }

    /// Replaces `workload: {generate: ...}` by what it generates, hardware too if the file has none.
    fn expand_generated(&self, file: &mut RunFile, problem: Option<&Choice>) -> Result<()> {
        let Some(workload) = file.workload.take_if(|workload| workload.get("generate").is_some()) else {
            return Ok(());
        };
        workload.check_keys(&["generate"])?;
        let mut request = Generate::from_node(&workload.entries()[0].1)?;
        request.machines = file.machines.or(request.machines);
        let generated = self.generate(problem.unwrap_or(&Choice::named("batch")), &request);
        let generated = generated.map_err(|error| error.at(&workload.place))?;
        let mut generated = Node::from_json(generated);
        file.workload = generated.take("workload");
        if file.hardware.is_none() {
            (file.hardware, file.machines) = (generated.take("hardware"), None);
        }
        Ok(())
    }
}

/// The files that a run reads.
fn files(file: &RunFile) -> Vec<PathBuf> {
    let hardware = file.hardware.as_ref().and_then(|node| Some(node.place.resolve(node.text()?)));
    let mut files = Vec::from_iter(file.place.file.as_deref().cloned().into_iter().chain(hardware));
    files.extend(file.workload.as_ref().and_then(workload_file));
    files.dedup();
    files
}

fn read_input(file: &mut RunFile, info: Option<Info>) -> Result<Input> {
    let info = info.unwrap_or(Info::new("", ""));
    ensure(
        file.machines.is_none_or(|machines| (1..=MAX_VMS).contains(&machines)),
        format_args!("the machines must number from 1 to {MAX_VMS}"),
    )?;
    let stated = file.hardware.take().filter(|_| file.machines.is_none());
    let stated = stated.map(|node| Hardware::from_node(&node, info.vm_keys)).transpose()?;
    let options = ReadOptions {
        format: file.format,
        machines: file.machines,
        vms: stated.as_ref().map(|hardware| hardware.vms.len() + hardware.rent.len()),
        limits_ram: stated.as_ref().is_some_and(|hardware| {
            hardware.vms.iter().chain(hardware.rent.iter().map(|offer| &offer.vm)).any(|vm| vm.ram.is_finite())
        }),
        task_keys: info.task_keys.to_vec(),
    };
    let own_workload = file.workload.take_if(|node| info.workload_key.is_some_and(|key| node.get(key).is_some()));
    let skips_unfit = file.workload.as_ref().is_some_and(skips_unfit);
    let mut workload = file.workload.take().map(|node| Workload::from_node(&node, &options)).transpose()?;
    let columns = workload.as_ref().and_then(|workload| match &workload.tasks.first()?.times {
        Some(Times::Row(row)) => Some(row.len()),
        _ => None,
    });
    let mut hardware = stated.or_else(|| file.machines.or(columns).map(Hardware::uniform));
    if let Some((hardware, sharing)) = hardware.as_mut().zip(file.sharing) {
        hardware.network.sharing = sharing;
    }
    if let Some((workload, hardware)) = workload.as_mut().zip(hardware.as_ref()).filter(|_| skips_unfit) {
        workload.skip_unfit(hardware)?;
    }
    let rules = if file.result_format == Some(1) { Rules::Format1 } else { Rules::Current };
    let mut input = Input::new(workload, hardware, file.place.clone())?.under(rules);
    input.own_workload = own_workload;
    Ok(input)
}
