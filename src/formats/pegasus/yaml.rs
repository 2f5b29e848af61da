//! Pegasus 5 YAML, by its schema `wf-5.0.yml`.

use super::profiles::Profiles;
use super::{Transformation, Workflow};
use crate::Result;
use crate::document::Node;
use crate::formats::builder::{Builder, Link};
use crate::model::{Task, Workload};

/// Whether it has the key that gives the version of Pegasus, at its top.
pub(in crate::formats) fn is_pegasus(text: &str) -> bool {
    text.match_indices("pegasus:").any(|(start, _)| start == 0 || text[..start].ends_with(['\n', '\r']))
}

pub(in crate::formats) fn read<'a>(root: &'a Node, builder: Builder<'a>) -> Result<Workload> {
    let mut workflow = Workflow::new(builder);
    let inline = |catalogue, key| root.get(catalogue).map_or(Ok(&[][..]), |catalogue| catalogue.list(key));
    add_profiles(root, &mut workflow.profiles)?;
    for entry in inline("transformationCatalog", "transformations")? {
        let mut transformation = transformation(entry)?;
        entry.list("sites")?.iter().try_for_each(|site| add_profiles(site, &mut transformation.profiles))?;
        workflow.catalogue.push(transformation);
    }
    for replica in inline("replicaCatalog", "replicas")? {
        add_file(replica, "none", &mut workflow)?;
    }
    for job in root.list("jobs")? {
        workflow
            .add_job(Task { place: job.place.clone(), ..Task::new(required(job, "id")?, 0.0) }, transformation(job)?);
        job.list("uses")?.iter().try_for_each(|file| add_file(file, required(file, "type")?, &mut workflow))?;
    }
    for parent in root.list("jobDependencies")? {
        for child in parent.list("children")? {
            let link = Link::new(required(parent, "id")?, child.decode::<&str>()?, child.place.line as usize);
            workflow.builder.link(link)?;
        }
    }
    workflow.finish()
}

fn text<'n>(node: &'n Node, key: &str) -> Option<&'n str> {
    node.get(key)?.text()
}

fn required<'n>(node: &'n Node, key: &str) -> Result<&'n str> {
    text(node, key).ok_or_else(|| node.place.error(format!("this needs `{key}`")))
}

fn transformation(node: &Node) -> Result<Transformation> {
    let [name, namespace, version] = ["name", "namespace", "version"].map(|key| text(node, key).map(String::from));
    let mut profiles = Profiles::default();
    add_profiles(node, &mut profiles)?;
    Ok(Transformation { name: name.unwrap_or_default(), namespace, version, profiles })
}

fn add_profiles(node: &Node, profiles: &mut Profiles) -> Result<()> {
    for (namespace, keys) in node.get("profiles").map_or(&[][..], Node::entries) {
        for (key, value) in keys.entries() {
            let [namespace, key, amount] = [namespace, key, value].map(|node| node.text().unwrap_or_default());
            let about = |error: crate::Error| error.about(format_args!("the profile `{key}`")).at(&value.place);
            profiles.set(namespace, key, amount).map_err(about)?;
        }
    }
    Ok(())
}

fn add_file(file: &Node, link: &str, workflow: &mut Workflow) -> Result<()> {
    let size = text(file, "size").or_else(|| text(file.get("metadata")?, "size"));
    workflow.add_file(required(file, "lfn")?, link, size).map_err(|error| error.at(&file.place))
}
