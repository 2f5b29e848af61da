//! Graphviz DOT: a node's `Weight` is its runtime, and an edge's its delay. As daggen and SimGrid write it,
//! a node's `size` is flops, and an edge's is bytes.

mod lexer;

use std::borrow::Cow;
use std::collections::HashMap;

use indexmap::IndexMap;
use itertools::Itertools;
use lexer::Token;
pub(super) use lexer::skip_blanks;

use super::builder::{Builder, MAX_EDGES, check_room};
use super::lines::LineIndex;
use crate::document::check_depth;
use crate::error::ensure;
use crate::model::units::Seconds;
use crate::model::{Edge, REFERENCE_MIPS, Task, Workload};
use crate::{Error, Place, Result};

/// The attributes that count, of a node or an edge.
#[derive(Clone, Copy, Default)]
struct Attributes {
    weight: Option<f64>,
    size: Option<f64>,
}

impl Attributes {
    fn or(self, other: Self) -> Self {
        Self { weight: self.weight.or(other.weight), size: self.size.or(other.size) }
    }
}

/// What `node [...]` and `edge [...]` set for the rest of a graph or subgraph.
#[derive(Clone, Copy, Default)]
struct Scope {
    node: Attributes,
    edge: Attributes,
    depth: usize,
    /// Tells the graph from all others.
    id: usize,
}

struct Parser<'a> {
    token: Token<'a>,
    /// The text from the current token on, and after it.
    here: &'a str,
    rest: &'a str,
    /// Each node's attributes, and the text from its first mention on.
    nodes: IndexMap<Cow<'a, str>, (Attributes, &'a str)>,
    edges: Vec<(u32, u32, Attributes)>,
    is_strict: bool,
    /// The edges that a later statement can change: all of a strict graph, and otherwise those with a `key`.
    known_edges: HashMap<(u32, u32, Cow<'a, str>), usize>,
    /// By its parent and its name, what a subgraph has set and its nodes. It can be opened again.
    subgraphs: HashMap<(usize, Cow<'a, str>), (Scope, Vec<u32>)>,
    /// The nodes that subgraphs have brought along on being opened again.
    recalled: usize,
}

pub(super) fn read<'a>(text: &'a str, mut builder: Builder<'a>) -> Result<Workload> {
    let (lines, origin) = (LineIndex::new(text), builder.origin.clone());
    let (nodes, edges, is_strict, known_edges, subgraphs, recalled) = Default::default();
    let mut parser =
        Parser { token: Token::End, here: text, rest: text, nodes, edges, is_strict, known_edges, subgraphs, recalled };
    parser.graph().map_err(|error| error.at(&origin.line(lines.of(parser.here))))?;
    for (name, (Attributes { weight, size }, mention)) in parser.nodes {
        let length = weight.map(|runtime| runtime * REFERENCE_MIPS).or(size.map(|flops| flops / 1e6));
        let task = Task { length, place: origin.line(lines.of(mention)), ..Task::new(name, 0.0) };
        if length.is_none() {
            return Err(task.error("has no `Weight` to give its runtime, and no `size` in flops"));
        }
        builder.push(task)?;
    }
    let edge = |(from, to, Attributes { weight, size })| Edge {
        delay: weight,
        ..Edge::new(from, to, size.unwrap_or(0.0) / 1e6)
    };
    builder.edges = parser.edges.into_iter().map(edge).collect();
    builder.finish()
}

impl<'a> Parser<'a> {
    fn advance(&mut self) -> Result<Token<'a>> {
        self.here = skip_blanks(self.rest);
        let (token, rest) = lexer::token(self.here)?;
        self.rest = rest;
        Ok(std::mem::replace(&mut self.token, token))
    }

    /// Whether the current token is this mark or keyword.
    fn sees(&self, expected: &str) -> bool {
        matches!(self.token, Token::Mark(text) | Token::Word(text) if text.eq_ignore_ascii_case(expected))
    }

    fn eat(&mut self, expected: &str) -> Result<bool> {
        if self.sees(expected) { self.advance().map(|_| true) } else { Ok(false) }
    }

    fn expect(&mut self, expected: &str) -> Result<()> {
        ensure(self.eat(expected)?, format_args!("expected `{expected}`, found {}", self.token))
    }

    fn name(&mut self) -> Result<Cow<'a, str>> {
        let mut name = Cow::Borrowed("");
        loop {
            name += match &self.token {
                Token::Word(word) => Cow::Borrowed(*word),
                Token::Quoted(text) => text.clone(),
                other => return Err(Error::new(format!("expected a name or a value, found {other}"))),
            };
            self.advance()?;
            if !self.eat("+")? {
                return Ok(name);
            }
        }
    }

    fn graph(&mut self) -> Result<()> {
        self.advance()?;
        self.is_strict = self.eat("strict")?;
        ensure(!self.sees("graph"), "an undirected `graph` does not say which task is first; write a `digraph`")?;
        self.expect("digraph")?;
        self.block(Scope::default())?;
        self.eat(";")?;
        ensure(self.token == Token::End, format_args!("expected one graph, but {} follows it", self.token))
    }

    /// An optional name, and statements in braces. Gives the nodes of that graph or subgraph.
    fn block(&mut self, outer: Scope) -> Result<Vec<u32>> {
        let fresh = Scope { depth: outer.depth + 1, id: self.here.len(), ..Scope::default() };
        check_depth(fresh.depth, &Place::default())?;
        let name = if self.sees("{") { None } else { Some((outer.id, self.name()?)) };
        let (mut own, mut members) =
            name.as_ref().and_then(|name| self.subgraphs.remove(name)).unwrap_or((fresh, Vec::new()));
        self.recalled += members.len();
        check_room(self.recalled, 0, MAX_EDGES, "nodes in subgraphs that are opened again")?;
        self.expect("{")?;
        while !self.eat("}")? {
            if self.eat("node")? {
                own.node = self.attributes()?.0.or(own.node);
            } else if self.eat("edge")? {
                own.edge = self.attributes()?.0.or(own.edge);
            } else if self.eat("graph")? {
                self.attributes()?;
            } else if !self.eat(";")? {
                ensure(self.token != Token::End, "the file ends before the closing `}`")?;
                self.statement(
                    Scope { node: own.node.or(outer.node), edge: own.edge.or(outer.edge), ..own },
                    &mut members,
                )?;
            }
        }
        let members = members.into_iter().sorted_unstable().dedup().collect_vec();
        self.subgraphs.extend(name.map(|name| (name, (own, members.clone()))));
        Ok(members)
    }

    /// Nodes, or a chain of edges, with their attributes. Those after a lone subgraph apply to nothing.
    fn statement(&mut self, scope: Scope, mentioned: &mut Vec<u32>) -> Result<()> {
        let (first_node, mut pairs) = (mentioned.len(), Vec::new());
        let (mut parents, is_subgraph) = (first_node..first_node, self.sees("subgraph") || self.sees("{"));
        self.endpoint(scope, mentioned)?;
        parents.end = mentioned.len();
        let is_chain = self.sees("->");
        while self.eat("->")? {
            self.endpoint(scope, mentioned)?;
            let (from, to) = (&mentioned[parents.clone()], &mentioned[parents.end..]);
            check_room(self.edges.len() + pairs.len(), from.len() as u64 * to.len() as u64, MAX_EDGES, "edges")?;
            pairs.extend(from.iter().copied().cartesian_product(to.iter().copied()));
            parents = parents.end..mentioned.len();
        }
        ensure(!self.sees("--"), "an edge of a `digraph` is written `->`")?;
        let (stated, key) = self.attributes()?;
        for &node in mentioned[first_node..].iter().filter(|_| !is_chain && !is_subgraph) {
            let (attributes, _) = &mut self.nodes[node as usize];
            *attributes = stated.or(*attributes);
        }
        let key = if self.is_strict { Some(Cow::Borrowed("")) } else { key };
        for (from, to) in pairs {
            let new = self.edges.len();
            let edge = key.clone().map_or(new, |key| *self.known_edges.entry((from, to, key)).or_insert(new));
            self.edges.extend((edge == new).then_some((from, to, scope.edge)));
            self.edges[edge].2 = stated.or(self.edges[edge].2);
        }
        Ok(())
    }

    /// A subgraph, or nodes with commas between. A graph's `name = value` mentions none.
    fn endpoint(&mut self, scope: Scope, mentioned: &mut Vec<u32>) -> Result<()> {
        if self.eat("subgraph")? || self.sees("{") {
            mentioned.extend(self.block(scope)?);
            return Ok(());
        }
        loop {
            let (mention, name) = (self.here, self.name()?);
            if self.eat("=")? {
                return self.name().map(drop);
            }
            let node = self.nodes.entry(name);
            mentioned.push(node.index() as u32);
            node.or_insert((scope.node, mention));
            // Ports only say where an edge is drawn.
            while self.eat(":")? {
                self.name()?;
            }
            if !self.eat(",")? {
                return Ok(());
            }
        }
    }

    /// Reads any lists of attributes, with an edge's `key`. `Weight` wins over Graphviz's own `weight`.
    fn attributes(&mut self) -> Result<(Attributes, Option<Cow<'a, str>>)> {
        let (mut found, mut edge_key, mut exact) = (Attributes::default(), None, false);
        while self.eat("[")? {
            while !self.eat("]")? {
                let key = self.name()?;
                self.expect("=").map_err(|error| error.about(format_args!("after `{key}`")))?;
                let (start, value) = (self.here, self.name()?);
                if key == "Weight" || (!exact && key.eq_ignore_ascii_case("weight")) {
                    let seconds = value.parse::<Seconds>().inspect_err(|_| self.here = start);
                    (found.weight, exact) =
                        (Some(seconds.map_err(|error| error.about("`Weight`"))?.0), key == "Weight");
                } else if key == "size" {
                    // Graphviz's own, such as `7,7`, is that of a drawing.
                    found.size = value.trim().parse().ok();
                } else if key == "key" {
                    edge_key = Some(value);
                }
                while self.eat(",")? || self.eat(";")? {}
            }
        }
        Ok((found, edge_key))
    }
}
