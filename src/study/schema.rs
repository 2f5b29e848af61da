//! The JSON Schema of a study file.

use serde_json::{Value, json};

use crate::formats::Format;
use crate::run::{Registry, closed};
use crate::search::{Guide, Init};

impl Registry {
    /// The schema of a study file, with every registered problem, solver and parameter.
    pub fn study_schema(&self) -> Value {
        let mut schema = self.run_schema();
        let run = schema["properties"].take();
        let several = |one: &Value| json!({"anyOf": [one, {"type": "array", "items": one, "minItems": 1}]});
        let text = json!({"type": "string"});

        let mut inline = closed(run.clone(), json!({"required": ["name"]}));
        inline["properties"]["name"] = json!({"type": ["string", "number"]});
        let mut platform = schema["$defs"]["HardwareSpec"].clone();
        platform["properties"]["name"] = inline["properties"]["name"].clone();
        let words = json!({"type": "array", "items": {"type": ["string", "number", "boolean"]}, "minItems": 1});
        let command = json!({"command": words, "timeout": {"type": ["number", "string"]}, "files": several(&text)});
        let command = closed(command, json!({"required": ["command"]}));
        schema["$defs"]["Instance"] = json!({"anyOf": [text, inline]});
        schema["$defs"]["Platform"] = json!({"anyOf": [text, platform]});
        // Any parameter may be swept.
        let mut solver = run["solver"].clone();
        let solvers = solver["anyOf"][1]["properties"].as_object_mut().into_iter().flat_map(|all| all.values_mut());
        let parameters = solvers.filter_map(|own| own.get_mut("properties")?.as_object_mut());
        parameters.flat_map(|own| own.values_mut()).for_each(|parameter| *parameter = several(parameter));
        schema["$defs"]["Entrant"] = json!({"anyOf": [solver, command]});
        let [instance, platform, entrant] =
            ["Instance", "Platform", "Entrant"].map(|name| json!({"$ref": format!("#/$defs/{name}")}));

        schema["title"] = "A metasched study file".into();
        schema["required"] = json!(["instances"]);
        schema["properties"] = json!({
            "title": text,
            "instances": several(&instance),
            "solvers": {"type": ["array", "object", "string"], "items": entrant, "additionalProperties": entrant},
            "init": {"enum": [Init::Heuristic, Init::Random]},
            "guide": {"enum": [Guide::Problem, Guide::None]},
            "control": text,
            "runs": {"type": "integer", "minimum": 1},
            "tune": {"type": "object", "additionalProperties": {"type": ["object", "array"]}},
            "format": {"enum": Format::ALL},
            "hardware": several(&platform),
            "machines": several(&run["machines"]),
        });
        for key in ["sharing", "dispatch", "problem", "noise", "objective", "constraints", "stop", "seed"] {
            schema["properties"][key] = run[key].clone();
        }
        schema
    }
}
