//! JSON Schemas, for editors that complete and check YAML.

use schemars::{JsonSchema, SchemaGenerator};
use serde_json::{Map, Value, json};

use super::{Constraints, Registry, StopRules};
use crate::formats::{HardwareSpec, WorkloadSpec};
use crate::model::units::Count;
use crate::schedule::Objective;
use crate::search::{Guide, Init};

impl Registry {
    /// The schema of a run file, with every registered problem, solver and parameter.
    pub fn run_schema(&self) -> Value {
        let mut generator = SchemaGenerator::default();
        let own_forms = self.problems().filter_map(|info| info.workload_key).chain(["generate"]);
        let own_forms = own_forms.map(|key| json!({"type": "object", "required": [key]}));
        let workloads = [json!({"type": "string"}), generator.subschema_for::<WorkloadSpec>().into()];
        let properties = json!({
            "problem": self.problem_schema(&mut generator),
            "hardware": {"anyOf": [{"type": "string"}, generator.subschema_for::<HardwareSpec>()]},
            "machines": {"type": "integer", "minimum": 1},
            "workload": {"anyOf": workloads.into_iter().chain(own_forms).collect::<Value>()},
            "objective": generator.subschema_for::<Objective>(),
            "constraints": generator.subschema_for::<Constraints>(),
            "solver": self.solver_schema(&mut generator),
            "stop": generator.subschema_for::<StopRules>(),
            "seed": {"type": "integer", "minimum": 0},
        });
        self.file_schema("A metasched run file", properties, generator)
    }

    /// The schema of a file with these `properties`, in which tasks and VMs may have any problem's own keys.
    pub(crate) fn file_schema(&self, title: &str, properties: Value, mut generator: SchemaGenerator) -> Value {
        let mut definitions = generator.take_definitions(true);
        for info in self.problems() {
            for (owner, keys) in [("TaskSpec", info.task_keys), ("VmSpec", info.vm_keys)] {
                let Some(owner) = definitions.get_mut(owner) else { continue };
                for key in keys {
                    owner["properties"][key] = json!({"description": format!("For problem `{}`.", info.name)});
                }
            }
        }
        json!({
            "$schema": generator.settings().meta_schema,
            "title": title,
            "type": "object",
            "properties": properties,
            "additionalProperties": false,
            "$defs": definitions,
        })
    }

    /// The schema of a problem's name, or its name with parameters.
    pub fn problem_schema(&self, generator: &mut SchemaGenerator) -> Value {
        choice(self.problems.iter().map(|kind| (kind.info().name.to_owned(), kind.schema(generator).into())).collect())
    }

    /// The same for a solver, heuristic or policy.
    pub fn solver_schema(&self, generator: &mut SchemaGenerator) -> Value {
        let heuristics = self.problems().flat_map(|info| info.heuristics).map(|&(name, _)| name);
        let heuristics = heuristics.chain(self.policies().map(|policy| policy.name));
        let mut options: Map<_, _> = heuristics.map(|name| (name.to_owned(), json!(true))).collect();
        for solver in &self.solvers {
            let mut schema: Value = (solver.schema)(generator).into();
            if schema["type"] == "object" {
                schema["properties"]["init"] = Init::json_schema(generator).into();
                schema["properties"]["guide"] = Guide::json_schema(generator).into();
                schema["properties"]["islands"] = json!({"type": "integer", "minimum": 1});
                schema["properties"]["window_evaluations"] = generator.subschema_for::<Count>().into();
            }
            options.insert(solver.name.to_owned(), schema);
        }
        choice(options)
    }
}

fn choice(options: Map<String, Value>) -> Value {
    let names: Vec<_> = options.keys().collect();
    json!({"anyOf": [
        {"enum": names},
        {"type": "object", "properties": options, "additionalProperties": false, "minProperties": 1, "maxProperties": 1},
    ]})
}
