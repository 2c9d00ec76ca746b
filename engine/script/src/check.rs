//! Finding errors in scripts before any match is played.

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
    /// Runs the top level of every script in use. A function that looks like a misspelt handler is an error too.
    pub fn check(content: Arc<Content>) -> Vec<Diagnostic> {
        let vm = Self::open(content, 0, crate::screens::install);
        let mentioned = LazyCell::new(|| mentioned_words(&vm.content));
        let mut faults = Vec::new();
        let mut checked_files = HashSet::new();
        for id in vm.every_script() {
            let path = &vm.usage(id).path;
            if !checked_files.insert(path) {
                continue;
            }
            for (line, name) in vm.handlers_of(id).map(misspelt_handlers).unwrap_or_default() {
                // The name is meant if the file uses it again, or if a timer, another script or `params` names it.
                let is_used_in_file = vm.content.scripts[path].matches(&name).nth(1).is_some();
                if !is_used_in_file && !mentioned.contains(&name) {
                    let error = unknown("handler", &name, handler_names());
                    faults.push(Fault::new(&vm.content, &error, vm.pack_of(id), path, line));
                }
            }
            faults.extend(vm.take_faults());
            if faults.len() >= limits::DIAGNOSTICS {
                break;
            }
        }
        // Every script that requires a faulty file fails with the same error, which is reported only once.
        let mut errors: Vec<_> = faults.iter().map(|fault| fault.diagnostic(&vm.content)).collect();
        let mut reported = HashSet::new();
        errors.retain(|error| reported.insert(error.clone()));
        errors.extend(hidden_stats(&vm.content));
        errors
    }
}

/// An error for each stat that is named after a member of the API, and so can't be read as a property.
fn hidden_stats(content: &Content) -> impl Iterator<Item = Diagnostic> {
    content.stats.iter().filter(|stat| RESERVED.contains(&&*stat.name)).filter_map(|stat| {
        let name = &stat.name;
        let message =
            format!("scripts already mean something else by `.{name}`, so a stat can't have that name: rename it");
        Some(Diagnostic::error(stat.place.clone()?, message))
    })
}

fn handler_names<'a>() -> impl Iterator<Item = &'a str> {
    Handler::ALL.iter().map(|&(_, name)| name).chain(["draw"])
}

/// The line and the name of each function in `module` that is nearly, but not quite, a handler.
fn misspelt_handlers(module: &Table) -> Vec<(u32, String)> {
    let mut misspelt = Vec::new();
    for (name, function) in module.pairs::<String, Function>().flatten() {
        if nearest(&name, handler_names()).is_some_and(|handler| handler != name) {
            misspelt.push((first_line(&function), name));
        }
    }
    misspelt.sort();
    misspelt
}

/// Each word that a script or any `params` has in quotes, or that a script calls on a table.
fn mentioned_words(content: &Content) -> HashSet<String> {
    let sources = content.scripts.iter().filter(|(path, _)| !is_test(path)).map(|(_, source)| source.to_string());
    let params = content.defs().flat_map(|(_, def)| &def.scripts).map(|script| script.params.to_string());
    let mut words = HashSet::new();
    for text in sources.chain(params) {
        for line in text.lines().filter(|line| !line.starts_with("function ")) {
            for (at, opening) in line.match_indices(['"', '\'', '.']) {
                let rest = &line[at + 1..];
                let after = rest.trim_start_matches(|letter: char| letter.is_ascii_alphanumeric() || letter == '_');
                let closing = if opening == "." { "(" } else { opening };
                if after.starts_with(closing) {
                    words.insert(rest[..rest.len() - after.len()].to_owned());
                }
            }
        }
    }
    words
}
