//! Loading a file once, and `require`.

use crate::{
    Vm,
    context::{Frame, with_vm},
    fault::unknown,
    meter::CALL_WORK,
    sandbox::COMPILER,
};
use mlua::{Error, Result, Value};
use std::{
    collections::BTreeMap,
    sync::{Arc, Mutex, PoisonError},
};

/// A file's source, and its bytecode.
type Compiled = (Arc<str>, Arc<[u8]>);

/// The last version of each file. A reload checks its scripts off the game's thread, so the swap compiles nothing.
static COMPILED: Mutex<BTreeMap<Arc<str>, Compiled>> = Mutex::new(BTreeMap::new());

fn compile(path: &Arc<str>, source: &Arc<str>) -> Result<Arc<[u8]>> {
    let compiled = || COMPILED.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some((_, bytecode)) = compiled().get(path).filter(|known| known.0 == *source) {
        return Ok(bytecode.clone());
    }
    // Luau would take it for the end of the file.
    if let Some((before, _)) = source.split_once('\0') {
        return Err(Error::runtime(format!(
            "{path}:{}: a script can't hold a NUL character",
            before.split('\n').count()
        )));
    }
    let bytecode: Arc<[u8]> = COMPILER.compile(source.as_bytes()).map(Arc::from).map_err(|error| match error {
        Error::SyntaxError { message, .. } => Error::runtime(format!("{path}:{message}")),
        other => other,
    })?;
    compiled().insert(path.clone(), (source.clone(), bytecode.clone()));
    Ok(bytecode)
}

impl Vm {
    /// What the file `path` returns. Its top level runs once, and can leave nothing behind that changes.
    pub(crate) fn module(&self, path: &Arc<str>) -> Result<Value> {
        if let Some(loaded) = self.modules.borrow().get(path) {
            return loaded.clone();
        }
        let circle = Error::runtime(format!("`{path}` requires itself, directly or through other files"));
        self.modules.borrow_mut().insert(path.clone(), Err(circle));
        // On a meter of its own, since whether a caller finds it loaded must not change what the caller spends.
        let outer = self.loading.replace(Some(path.clone()));
        let (loaded, _) = self.run(Frame::default(), None, CALL_WORK, || self.load(path));
        self.loading.replace(outer);
        self.modules.borrow_mut().insert(path.clone(), loaded.clone());
        loaded
    }

    fn load(&self, path: &Arc<str>) -> Result<Value> {
        let environment = self.lua.create_table()?;
        self.lua.globals().for_each(|name: Value, value: Value| environment.raw_set(name, value))?;
        let from = path.clone();
        let require = move |_: &_, name: String| with_vm(|vm| vm.module(&vm.resolve_file(&from, &name)?));
        environment.raw_set("require", self.lua.create_function(require)?)?;
        if defs::is_test(path) {
            // The content's hash leaves tests out, so a match must not depend on one.
            let test =
                self.test.get().ok_or_else(|| Error::runtime(format!("`{path}` is a test, which only tests can use")));
            environment.raw_set("test", test?)?;
        }
        environment.set_readonly(true);
        environment.set_safeenv(true);

        let bytecode = compile(path, &self.content.scripts[path])?;
        let chunk = self.lua.load(&*bytecode).set_name(format!("@{path}"));
        let value: Value = chunk.set_environment(environment).eval()?;
        self.prelude.freeze.call::<()>(&value)?;
        Ok(value)
    }

    /// The script that `require(name)` means in the file `from`.
    fn resolve_file(&self, from: &str, name: &str) -> Result<Arc<str>> {
        let (mut parts, rest): (Vec<&str>, _) = match name.strip_prefix('@') {
            Some(rest) => (Vec::new(), rest),
            None if name.starts_with("./") || name.starts_with("../") => {
                (from.rsplit_once('/').map_or("", |it| it.0).split('/').collect(), name)
            }
            None => return Err(Error::runtime(format!("write `./{name}`, `@scripts/{name}` or `@pack/{name}`"))),
        };
        for part in rest.split('/') {
            match part {
                "." => {}
                ".." if parts.len() > 1 => drop(parts.pop()),
                ".." => return Err(Error::runtime(format!("`{name}` leads out of the pack"))),
                _ => parts.push(part),
            }
        }
        let (stem, scripts) = (parts.join("/"), &self.content.scripts);
        let found = ["", ".luau", ".lua"].into_iter().find_map(|end| scripts.get_key_value(&*format!("{stem}{end}")));
        let stems = scripts.keys().filter_map(|path| Some(path.rsplit_once('.')?.0));
        found.map(|(path, _)| path.clone()).ok_or_else(|| unknown("script", &stem, stems))
    }
}
