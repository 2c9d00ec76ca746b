//! What can be found wrong with scripts before any match is played.

use crate::{
    Fault, Vm,
    api::RESERVED,
    fault::{first_line, unknown},
};
use defs::{Content, Diagnostic, is_test, limits, nearest};
use mlua::{Function, Table};
use sim::Handler;
use std::{cell::LazyCell, collections::HashSet, sync::Arc};

impl Vm {
    /// Runs the top level of every script in use. A handler's name that looks like a slip is an error too.
    pub fn check(content: Arc<Content>) -> Vec<Diagnostic> {
        let vm = Self::open(content, 0, crate::screens::install);
        let mentioned = LazyCell::new(|| mentioned(&vm.content));
        let (mut faults, mut seen) = (Vec::new(), HashSet::new());
        for id in vm.every_script().filter(|&id| seen.insert(&vm.usage(id).path)) {
            let path = &vm.usage(id).path;
            for (line, name) in vm.handlers_of(id).map(near_handlers).unwrap_or_default() {
                // A function of the script's own is called in it, or named by a timer, another script or `params`.
                if vm.content.scripts[path].matches(&name).nth(1).is_none() && !mentioned.contains(&name) {
                    let error = unknown("handler", &name, handlers());
                    faults.push(Fault::new(&vm.content, &error, vm.pack_of(id), path, line));
                }
            }
            faults.extend(vm.take_faults());
            if faults.len() >= limits::DIAGNOSTICS {
                break;
            }
        }
        // Every script that requires a faulty file fails in the same words.
        let mut told = HashSet::new();
        let errors =
            faults.iter().map(|fault| fault.diagnostic(&vm.content)).filter(|error| told.insert(error.clone()));
        errors.chain(hidden_stats(&vm.content)).collect()
    }
}

/// An error for each stat that is named after a member of the API, and so is no property.
fn hidden_stats(content: &Content) -> impl Iterator<Item = Diagnostic> {
    content.stats.iter().filter(|stat| RESERVED.contains(&&*stat.name)).filter_map(|stat| {
        let name = &stat.name;
        let message =
            format!("scripts already mean something else by `.{name}`, so a stat can't have that name: rename it");
        Some(Diagnostic::error(stat.place.clone()?, message))
    })
}

fn handlers<'a>() -> impl Iterator<Item = &'a str> {
    Handler::ALL.iter().map(|handler| handler.1).chain(["draw"])
}

/// The line and the name of each function in `module` that is nearly, but not quite, a handler.
fn near_handlers(module: &Table) -> Vec<(u32, String)> {
    let functions = module.pairs::<String, Function>().flatten();
    let near = functions.filter(|(name, _)| nearest(name, handlers()).is_some_and(|near| near != name));
    let mut near: Vec<_> = near.map(|(name, function)| (first_line(&function), name)).collect();
    near.sort();
    near
}

/// Each word that a script or any `params` has in quotes, or that a script calls on a table.
fn mentioned(content: &Content) -> HashSet<String> {
    let sources = content.scripts.iter().filter(|(path, _)| !is_test(path)).map(|(_, source)| source.to_string());
    let params = content.defs().flat_map(|(_, def)| &def.scripts).map(|script| script.params.to_string());
    let mut words = HashSet::new();
    for text in sources.chain(params) {
        for line in text.lines().filter(|line| !line.starts_with("function ")) {
            let starts = line.match_indices(['"', '\'', '.']).map(|(at, mark)| (mark, &line[at + 1..]));
            for (mark, rest) in starts {
                let after = rest.trim_start_matches(|letter: char| letter.is_ascii_alphanumeric() || letter == '_');
                if after.starts_with(if mark == "." { "(" } else { mark }) {
                    words.insert(rest[..rest.len() - after.len()].to_owned());
                }
            }
        }
    }
    words
}
