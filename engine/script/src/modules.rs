//! Compiling and loading script files, and `require`.

use crate::{
    Vm,
    context::{CallFrame, with_vm},
    fault::unknown,
    meter::CALL_WORK,
    sandbox,
    vm::numbering_keys_by,
};
use mlua::{Error, Result, Value};
use std::{
    collections::BTreeMap,
    sync::{Arc, Mutex, PoisonError},
};

struct Compiled {
    source: Arc<str>,
    bytecode: Arc<[u8]>,
}

/// The last version of each file, by path, shared by all VMs. A reload checks its scripts on another thread, which
/// fills this in, so the game's thread has nothing to compile.
static COMPILED: Mutex<BTreeMap<Arc<str>, Compiled>> = Mutex::new(BTreeMap::new());

fn compile(path: &Arc<str>, source: &Arc<str>) -> Result<Arc<[u8]>> {
    let cache = || COMPILED.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some(known) = cache().get(path)
        && known.source == *source
    {
        return Ok(known.bytecode.clone());
    }
    // Luau would take a NUL for the end of the file.
    if let Some((before, _)) = source.split_once('\0') {
        let line = before.split('\n').count();
        return Err(Error::runtime(format!("{path}:{line}: a script can't hold a NUL character")));
    }
    let bytecode: Arc<[u8]> = match sandbox::compile(source) {
        Ok(bytecode) => bytecode.into(),
        Err(Error::SyntaxError { message, .. }) => return Err(Error::runtime(format!("{path}:{message}"))),
        Err(other) => return Err(other),
    };
    cache().insert(path.clone(), Compiled { source: source.clone(), bytecode: bytecode.clone() });
    Ok(bytecode)
}

impl Vm {
    /// What the file `path` returns. Its top level runs only once, and all that it returns is then made read-only.
    pub(crate) fn module(&self, path: &Arc<str>) -> Result<Value> {
        if let Some(loaded) = self.modules.borrow().get(path) {
            return loaded.clone();
        }
        // Until the file has loaded, requiring it finds this error.
        let cycle = Error::runtime(format!("`{path}` requires itself, directly or through other files"));
        self.modules.borrow_mut().insert(path.clone(), Err(cycle));
        let outer = self.loading.replace(Some(path.clone()));
        // Loading has its own budget, so that a caller spends the same whether or not the file was already loaded.
        let (loaded, _) =
            self.run(CallFrame::default(), None, CALL_WORK, || numbering_keys_by(path, || self.load(path)));
        self.loading.replace(outer);
        self.modules.borrow_mut().insert(path.clone(), loaded.clone());
        loaded
    }

    fn load(&self, path: &Arc<str>) -> Result<Value> {
        let environment = self.lua.create_table()?;
        self.lua.globals().for_each(|name: Value, value: Value| environment.raw_set(name, value))?;
        let from = path.clone();
        let require = move |_: &_, name: String| with_vm(|vm| vm.require(&from, &name));
        environment.raw_set("require", self.lua.create_function(require)?)?;
        if defs::is_test(path) {
            // The content's hash leaves tests out, so a match must not depend on one.
            let Some(test) = self.test.get() else {
                return Err(Error::runtime(format!("`{path}` is a test, which only tests can use")));
            };
            environment.raw_set("test", test)?;
        }
        environment.set_readonly(true);
        environment.set_safeenv(true);

        let bytecode = compile(path, &self.content.scripts[path])?;
        let chunk = self.lua.load(&*bytecode).set_name(format!("@{path}"));
        let value: Value = chunk.set_environment(environment).eval()?;
        self.prelude.freeze.call::<()>(&value)?;
        Ok(value)
    }

    fn require(&self, from: &Arc<str>, name: &str) -> Result<Value> {
        let file = self.resolve_file(from, name)?;
        let value = self.module(&file)?;
        if self.frame.get().script.is_none() && self.loading.borrow().as_ref() == Some(from) {
            self.note_required(from, &file);
        }
        Ok(value)
    }

    /// The script that `require(name)` means in the file `from`.
    fn resolve_file(&self, from: &str, name: &str) -> Result<Arc<str>> {
        let stem = defs::composed(&required_path(from, name)?);
        for extension in ["", ".luau", ".lua"] {
            if let Some((path, _)) = self.content.scripts.get_key_value(&*format!("{stem}{extension}")) {
                return Ok(path.clone());
            }
        }
        let stems = self.content.scripts.keys().filter_map(|path| path.rsplit_once('.')).map(|(stem, _)| stem);
        Err(unknown("script", &stem, stems))
    }
}

/// The path that `require(name)` spells in the file `from`. It starts with a pack's id, and may lack its extension.
fn required_path(from: &str, name: &str) -> Result<String> {
    let mut parts = Vec::new();
    if name.starts_with("./") || name.starts_with("../") {
        let (folder, _) = from.rsplit_once('/').unwrap_or_default();
        parts.extend(folder.split('/'));
    } else if !name.starts_with('@') {
        return Err(Error::runtime(format!("write `./{name}`, `@scripts/{name}` or `@pack/{name}`")));
    }
    for part in name.strip_prefix('@').unwrap_or(name).split('/') {
        match part {
            "." => {}
            ".." if parts.len() > 1 => {
                parts.pop();
            }
            ".." => return Err(Error::runtime(format!("`{name}` leads out of the pack"))),
            _ => parts.push(part),
        }
    }
    Ok(parts.join("/"))
}
