//! Graphviz DOT: a node's `Weight` is its runtime, and an edge's its delay.

mod lexer;

use std::borrow::Cow;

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

/// The weights that `node [...]` and `edge [...]` set for the rest of a graph or subgraph.
#[derive(Clone, Copy, Default)]
struct Scope {
    node_weight: Option<f64>,
    edge_weight: Option<f64>,
    depth: usize,
}

struct Parser<'a> {
    token: Token<'a>,
    /// The text from the current token on, and after it.
    here: &'a str,
    rest: &'a str,
    /// Each node's weight, and the text from its first mention on.
    nodes: IndexMap<Cow<'a, str>, (Option<f64>, &'a str)>,
    edges: Vec<Edge>,
}

pub(super) fn read<'a>(text: &'a str, mut builder: Builder<'a>) -> Result<Workload> {
    let (lines, origin) = (LineIndex::new(text), builder.origin.clone());
    let mut parser = Parser { token: Token::End, here: text, rest: text, nodes: IndexMap::new(), edges: Vec::new() };
    parser.graph().map_err(|error| error.at(&origin.line(lines.of(parser.here))))?;
    for (name, (runtime, mention)) in parser.nodes {
        let length = runtime.map(|runtime| runtime * REFERENCE_MIPS);
        let task = Task { length, place: origin.line(lines.of(mention)), ..Task::new(name, 0.0) };
        if length.is_none() {
            return Err(task.error("has no `Weight` to give its runtime"));
        }
        builder.push(task)?;
    }
    builder.edges = parser.edges;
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
        self.eat("strict")?;
        ensure(!self.sees("graph"), "an undirected `graph` does not say which task is first; write a `digraph`")?;
        self.expect("digraph")?;
        self.block(Scope::default())?;
        self.eat(";")?;
        ensure(self.token == Token::End, format_args!("expected one graph, but {} follows it", self.token))
    }

    /// An optional name, and statements in braces. Gives the nodes that they mention.
    fn block(&mut self, outer: Scope) -> Result<Vec<u32>> {
        let mut scope = Scope { depth: outer.depth + 1, ..outer };
        check_depth(scope.depth, &Place::default())?;
        if !self.sees("{") {
            self.name()?;
        }
        self.expect("{")?;
        let mut mentioned = Vec::new();
        while !self.eat("}")? {
            if self.eat("node")? {
                scope.node_weight = self.weight()?.or(scope.node_weight);
            } else if self.eat("edge")? {
                scope.edge_weight = self.weight()?.or(scope.edge_weight);
            } else if self.eat("graph")? {
                self.weight()?;
            } else if !self.eat(";")? {
                ensure(self.token != Token::End, "the file ends before the closing `}`")?;
                self.statement(scope, &mut mentioned)?;
            }
        }
        Ok(mentioned.into_iter().sorted_unstable().dedup().collect())
    }

    /// Nodes, or a chain of edges, with their attributes.
    fn statement(&mut self, scope: Scope, mentioned: &mut Vec<u32>) -> Result<()> {
        let (first_node, mut chain_edges) = (mentioned.len(), Vec::new());
        let mut parents = first_node..first_node;
        self.endpoint(scope, mentioned)?;
        parents.end = mentioned.len();
        while self.eat("->")? {
            self.endpoint(scope, mentioned)?;
            let (from, to) = (&mentioned[parents.clone()], &mentioned[parents.end..]);
            check_room(self.edges.len() + chain_edges.len(), from.len() as u64 * to.len() as u64, MAX_EDGES, "edges")?;
            chain_edges.extend(from.iter().flat_map(|&from| to.iter().map(move |&to| Edge::new(from, to, 0.0))));
            parents = parents.end..mentioned.len();
        }
        ensure(!self.sees("--"), "an edge of a `digraph` is written `->`")?;
        let weight = self.weight()?;
        if parents.start == first_node && weight.is_some() {
            for &node in &mentioned[first_node..] {
                self.nodes[node as usize].0 = weight;
            }
        }
        self.edges.extend(chain_edges.into_iter().map(|edge| Edge { delay: weight.or(scope.edge_weight), ..edge }));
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
            node.or_insert((scope.node_weight, mention));
            // Ports only say where an edge is drawn.
            while self.eat(":")? {
                self.name()?;
            }
            if !self.eat(",")? {
                return Ok(());
            }
        }
    }

    /// Reads any lists of attributes. `Weight` wins over Graphviz's own `weight`.
    fn weight(&mut self) -> Result<Option<f64>> {
        let (mut weight, mut exact) = (None, false);
        while self.eat("[")? {
            while !self.eat("]")? {
                let key = self.name()?;
                self.expect("=").map_err(|error| error.about(format_args!("after `{key}`")))?;
                let (start, value) = (self.here, self.name()?);
                if key == "Weight" || (!exact && key.eq_ignore_ascii_case("weight")) {
                    let seconds = value.parse::<Seconds>().inspect_err(|_| self.here = start);
                    (weight, exact) = (Some(seconds.map_err(|error| error.about("`Weight`"))?.0), key == "Weight");
                }
                while self.eat(",")? || self.eat(";")? {}
            }
        }
        Ok(weight)
    }
}
