//! The `text` global: words in the player's language.

use super::app_state::with_app_state;
use crate::{Vm, api::ApiTable, convert::Take};
use defs::{Text, for_display};
use mlua::{Error, Lua, Result, Table, Value};
use std::{collections::BTreeMap, sync::Arc};

pub(super) fn install(lua: &Lua) -> Result<()> {
    ApiTable::from_table(lua, lua.globals()).plain("text", |vm, (source, args): (Value, Option<Table>)| {
        let text = translations(vm, source)?;
        with_app_state(vm, |state| fill(vm, text.get(&state.settings.language), args))
    })
}

/// Reads the first argument of `text`. It is a table of words by language, the id of a `Text`, the id of any other
/// definition (which means its name), or else the words themselves.
fn translations(vm: &Vm, source: Value) -> Result<Text> {
    let string = |value| Arc::<str>::take(vm, value).map(|text| text.to_string());
    let named = source.as_string().and_then(|id| vm.find(&id.to_str().ok()?));
    let table = match named {
        Some(def) if &*vm.content[def].kind != "Text" => return Ok(vm.content[def].name.clone()),
        Some(def) => Table::take(vm, vm.def_table(def)?)?.raw_get("text")?,
        None => source,
    };
    let Value::Table(table) = table else { return Ok(string(table)?.as_str().into()) };
    vm.meter.charge(8)?;
    let mut by_language = BTreeMap::new();
    for pair in table.pairs() {
        let (language, words) = pair?;
        by_language.insert(string(language)?, string(words)?);
    }
    Ok(Text(by_language))
}

/// Replaces each `{name}` that `args` has a value for.
fn fill(vm: &Vm, words: &str, args: Option<Table>) -> Result<String> {
    let Some(args) = args else { return Ok(words.into()) };
    let mut pieces = words.split('{');
    let mut filled = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let (name, rest) = piece.split_once('}').unwrap_or_default();
        let value = match args.raw_get(name)? {
            Value::Nil => format!("{{{piece}"),
            Value::Number(number) => Value::Number(for_display(number)).to_string()? + rest,
            value @ (Value::String(_) | Value::Integer(_)) => value.to_string()? + rest,
            _ => return Err(Error::runtime(format!("`{name}` must be a string or a number"))),
        };
        vm.meter.charge(value.len())?;
        filled += &value;
    }
    Ok(filled)
}
