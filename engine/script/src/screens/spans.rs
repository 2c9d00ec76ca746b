//! Reading words with colours and icons, as `markup` gives them or a script writes them.

use crate::{
    Vm,
    api::of_kind,
    convert::{Take, options},
};
use defs::{Colour, DefId, SpriteDef, TextSpan};
use mlua::{Result, Table, Value};
use std::sync::Arc;

options! {
    struct SpanFields { text: Arc<str>, colour: Colour, icon: DefId }
}

/// Reads one span, or a list of spans and strings. An error starts with `name`.
pub(super) fn take_spans(vm: &Vm, name: &str, table: Table) -> Result<Vec<TextSpan>> {
    let is_list = table.raw_len() > 0;
    let value = Value::Table(table);
    if is_list { Vec::field(vm, name, value) } else { Ok(vec![TextSpan::field(vm, name, value)?]) }
}

impl Take for TextSpan {
    fn take(vm: &Vm, value: Value) -> Result<Self> {
        let SpanFields { text, colour, icon } = match value {
            Value::Table(_) => SpanFields::take(vm, value)?,
            _ => SpanFields { text: Some(Take::take(vm, value)?), colour: None, icon: None },
        };
        let words = text.as_deref().unwrap_or_default();
        vm.meter.charge(words.len() / 8 + 4)?;
        let icon = icon.map(|icon| of_kind::<SpriteDef>(vm, icon)).transpose()?;
        Ok(Self { icon, words: words.into(), colour })
    }
}
