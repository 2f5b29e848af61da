//! JSON Schemas, for editors that complete and check YAML.

use schemars::{JsonSchema, SchemaGenerator};
use serde_json::{Map, Value, json};

use super::Registry;
use crate::formats::{HardwareSpec, WorkloadSpec};
use crate::model::Fleet;
use crate::model::Sharing;
use crate::model::units::{Count, Seconds};
use crate::schedule::Dispatch;
use crate::search::{Guide, Init};

impl Registry {
    /// The schema of a run file, with every registered problem, solver and parameter.
    pub fn run_schema(&self) -> Value {
        let mut generator = SchemaGenerator::default();
        let own_forms = self.problems().filter_map(|info| info.workload_key).chain(["generate"]);
        let own_forms = own_forms.map(|key| json!({"type": "object", "required": [key]}));
        let workloads = [json!({"type": "string"}), generator.subschema_for::<WorkloadSpec>().into()];
        let objectives = json!({
            "weights": {"type": "object", "additionalProperties": {"type": "number", "minimum": 0}},
            "pareto": {"type": "array", "items": {"type": "string"}, "minItems": 2, "maxItems": 3},
        });
        let objective =
            closed(objectives, json!({"type": ["string", "object"], "minProperties": 1, "maxProperties": 1}));
        let relative = json!({"times": {"type": "number"}, "of": {"type": ["string", "object"]}});
        let limit =
            closed(relative, json!({"type": ["number", "string", "object", "null"], "required": ["times", "of"]}));
        let (fleet, most) =
            (generator.subschema_for::<Option<Fleet>>(), json!({"type": ["integer", "null"], "minimum": 1}));
        let confidence = json!({"type": ["number", "string", "null"], "exclusiveMinimum": 0, "exclusiveMaximum": 1});
        let constraints = json!({"deadline": limit, "budget": limit, "fleet": fleet, "max_types": most, "max_vms": most, "confidence": confidence});
        let (time, count) = (generator.subschema_for::<Option<Seconds>>(), generator.subschema_for::<Option<Count>>());
        let stop = json!({"time": time, "evaluations": count, "target": {"type": ["number", "null"]}, "stall": time});
        let problems =
            self.problems.iter().map(|named| (named.info.name.to_owned(), (named.schema)(&mut generator).into()));
        let problem = choice(problems.collect());
        let properties = json!({
            "problem": problem,
            "hardware": {"anyOf": [{"type": "string"}, generator.subschema_for::<HardwareSpec>()]},
            "machines": {"type": "integer", "minimum": 1},
            "sharing": Sharing::json_schema(&mut generator),
            "dispatch": Dispatch::json_schema(&mut generator),
            "workload": {"anyOf": workloads.into_iter().chain(own_forms).collect::<Value>()},
            "noise": generator.subschema_for::<Option<crate::model::Noise>>(),
            "objective": objective,
            "constraints": closed(constraints, json!({})),
            "solver": self.solver_schema(&mut generator),
            "stop": closed(stop, json!({})),
            "seed": {"type": "integer", "minimum": 0},
        });
        // Tasks and VMs may have any problem's own keys.
        let mut definitions = generator.take_definitions(true);
        for info in self.problems() {
            for (owner, keys) in [("TaskSpec", info.task_keys), ("VmSpec", info.vm_keys)] {
                let Some(owner) = definitions.get_mut(owner) else { continue };
                for key in keys {
                    owner["properties"][key] = json!({"description": format!("For problem `{}`.", info.name)});
                }
            }
        }
        let meta_schema = &generator.settings().meta_schema;
        closed(properties, json!({"$schema": meta_schema, "title": "A metasched run file", "$defs": definitions}))
    }

    fn solver_schema(&self, generator: &mut SchemaGenerator) -> Value {
        let heuristics = self.problems().flat_map(|info| info.heuristic_names());
        let mut options: Map<_, _> = heuristics.map(|name| (name.to_owned(), json!(true))).collect();
        for solver in self.solvers() {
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

/// The schema of a map with only these `properties`, which has `more` keywords too.
pub(crate) fn closed(properties: Value, mut more: Value) -> Value {
    more["type"] = more.get("type").cloned().unwrap_or_else(|| json!("object"));
    (more["properties"], more["additionalProperties"]) = (properties, json!(false));
    more
}

/// The schema of one of these names, alone or with its parameters.
fn choice(options: Map<String, Value>) -> Value {
    let names = json!({"enum": Vec::from_iter(options.keys())});
    json!({"anyOf": [names, closed(options.into(), json!({"minProperties": 1, "maxProperties": 1}))]})
}
