//! The `text` and `markup` globals: words in the player's language.

use super::{app_state::with_app_state, spans::take_spans};
use crate::{
    Vm,
    api::ApiTable,
    convert::{Give, Take},
};
use defs::{DefId, SpriteDef, Template, Text, TextArguments, TextSpan, TextValue, for_display};
use mlua::{Error, Lua, Result, Table, Value};
use std::{collections::BTreeMap, sync::Arc};

/// The work that a placeholder, a span or a language counts as, beside its length.
const ITEM_WORK: usize = 4;

pub(super) fn install(lua: &Lua) -> Result<()> {
    let globals = ApiTable::from_table(lua, lua.globals());
    globals.plain("text", |vm, (source, args): (Value, Option<Table>)| {
        Ok(fill(vm, source, args, false)?.into_iter().map(|span| span.words).collect::<String>())
    })?;
    globals.plain("markup", |vm, (source, args): (Value, Option<Table>)| {
        let spans = fill(vm, source, args, true)?;
        vm.meter.charge(spans.len() * ITEM_WORK)?;
        spans.iter().map(|span| give_span(vm, span)).collect::<Result<Vec<_>>>()
    })
}

fn give_span(vm: &Vm, span: &TextSpan) -> Result<Value> {
    let record = [
        ("text", span.words.as_str().give(vm)?),
        ("colour", span.colour.map(|colour| colour.to_string()).give(vm)?),
        ("icon", span.icon.map(|icon| &*vm.content[icon].id).give(vm)?),
    ];
    record.give(vm)
}

/// `source` in the player's language, with `values` in its placeholders.
fn fill(vm: &Vm, source: Value, values: Option<Table>, is_markup: bool) -> Result<Vec<TextSpan>> {
    let owner = source.as_string().and_then(|id| vm.find(&id.to_str().ok()?));
    let text = translations(vm, source, owner)?;
    let (language, words) = with_app_state(vm, |state| Ok(text.translation(&state.settings.language)))?;
    vm.meter.charge(words.matches(['{', '[', '#']).count() + words.len() / 64)?;
    let template = if is_markup { Template::markup(words) } else { Template::plain(words) };
    template.fill(language, &Arguments { vm, values, owner, is_markup })
}

/// Reads the first argument of `text`. It is a table of words by language, the id of a `Text`, the id of any other
/// definition (which means its name), or else the words themselves. `named` is the definition, if it is an id.
fn translations(vm: &Vm, source: Value, named: Option<DefId>) -> Result<Text> {
    let string = |value| Arc::<str>::take(vm, value).map(|text| text.to_string());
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
        vm.meter.charge(ITEM_WORK)?;
        by_language.insert(string(language)?, string(words)?);
    }
    Ok(Text(by_language))
}

/// What a script gave for a text's placeholders.
struct Arguments<'a> {
    vm: &'a Vm,
    values: Option<Table>,
    /// The definition that the text belongs to. With none, an icon is the script's own.
    owner: Option<DefId>,
    /// Whether a value may have colours and icons.
    is_markup: bool,
}

impl TextArguments for Arguments<'_> {
    type Error = Error;

    fn value(&self, name: &str) -> Result<Option<TextValue>> {
        let Some(values) = &self.values else { return Ok(None) };
        self.vm.meter.charge(ITEM_WORK)?;
        Ok(Some(match values.raw_get(name)? {
            Value::Nil => return Ok(None),
            Value::Number(number) => TextValue::Number(Value::Number(for_display(number)).to_string()?),
            Value::Integer(number) => TextValue::Number(number.to_string()),
            Value::String(words) => {
                self.vm.meter.charge(words.as_bytes().len())?;
                TextValue::from(&*words.to_str()?)
            }
            Value::Table(spans) if self.is_markup => TextValue::Spans(take_spans(self.vm, name, spans)?),
            _ if self.is_markup => return Err(Error::runtime(format!("`{name}` must be a string, a number or spans"))),
            _ => return Err(Error::runtime(format!("`{name}` must be a string or a number"))),
        }))
    }

    fn icon(&self, name: &str) -> Option<DefId> {
        match self.owner {
            Some(owner) => self.vm.content.sprite_beside(owner, name),
            None => self.vm.find(name).filter(|&id| self.vm.content.get::<SpriteDef>(id).is_some()),
        }
    }
}
