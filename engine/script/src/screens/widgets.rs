//! From the tables that a screen returns to [`Widget`]s.

use super::app::around;
use crate::{
    Vm,
    api::of_kind,
    context::ScriptId,
    context::{Power, with_world},
    convert::{Take, kind_of, word},
    fault::unknown,
};
use defs::{ActionDef, DefId, Family, Shape, SoundDef, SpriteDef};
use mlua::{Error, Function, Result, Table, Value};
use sim::EntityId;
use space::Vec2;
use std::{
    hash::{DefaultHasher, Hash, Hasher},
    sync::Arc,
};
use view::{Align, Anchor, Handler, Highlight, Widget};

/// The most widgets, and bytes of their words, that one script may draw; and how deeply they may nest.
const MAX_WIDGETS: usize = 10_000;
const MAX_TEXT: usize = 100_000;
const DEEPEST: usize = 64;

/// Sets the field of `$target` that `$name` names, from those listed. `$others` are only offered as suggestions.
macro_rules! set_field {
    ($vm:expr, $target:ident.$name:ident = $value:expr; $($field:ident)*; $($others:literal)*) => {
        match $name {
            $(stringify!($field) => $target.$field = Take::field($vm, $name, $value)?,)*
            _ => return Err(unknown("field of a widget called", $name, [$(stringify!($field),)* $($others),*])),
        }
    };
}

pub(super) struct Reader<'a> {
    vm: &'a Vm,
    script: ScriptId,
    handlers: &'a mut Vec<(ScriptId, Function)>,
    widgets: usize,
    text: usize,
}

impl<'a> Reader<'a> {
    pub fn new(vm: &'a Vm, script: ScriptId, handlers: &'a mut Vec<(ScriptId, Function)>) -> Self {
        Self { vm, script, handlers, widgets: 0, text: 0 }
    }

    /// What `draw` returned.
    pub fn root(mut self, value: Value) -> Result<Option<Widget>> {
        self.widget(value, key(0, (&self.vm.content[self.script.def].id, self.script.index)), 0)
    }

    /// `false` is no widget, so that `shown and { … }` can stand in a list.
    fn widget(&mut self, value: Value, key_by_place: u64, depth: usize) -> Result<Option<Widget>> {
        if matches!(value, Value::Nil | Value::Boolean(false)) {
            return Ok(None);
        }
        let table = Table::field(self.vm, "a widget", value)?;
        self.widgets += 1;
        within(self.widgets, MAX_WIDGETS, "widgets")?;
        within(depth, DEEPEST, "widgets one inside another")?;

        let (mut widget, mut children) = (Widget { key: key_by_place, ..Widget::default() }, Vec::new());
        table.for_each(|name: Value, value: Value| {
            self.vm.meter.charge(4)?;
            match (name.as_u32(), name.as_string()) {
                (Some(place), _) => children.push((place, value)),
                (_, Some(name)) => self.field(&mut widget, &name.to_str()?, value)?,
                _ => return Err(Error::runtime(format!("a widget can't have {} as a key", kind_of(&name)))),
            }
            within(children.len(), MAX_WIDGETS, "widgets")
        })?;
        self.text += widget.text.as_ref().map_or(0, |text| text.len());
        within(self.text, MAX_TEXT, "bytes of text")?;

        children.sort_by_key(|&(place, _)| place);
        for (place, child) in children {
            let child = self.widget(child, key(widget.key, place), depth + 1)?;
            widget.children.extend(child);
        }
        Ok(Some(widget))
    }

    fn field(&mut self, widget: &mut Widget, name: &str, value: Value) -> Result<()> {
        let vm = self.vm;
        match name {
            "id" => {
                widget.key = key(
                    self.script.index as u64,
                    (&vm.content[self.script.def].id, Arc::<str>::field(vm, name, value)?),
                )
            }
            "press" => widget.press = Some(self.handler(name, value)?),
            "change" => widget.change = Some(self.handler(name, value)?),
            "capture" => widget.capture = Some(self.handler(name, value)?),
            "sprite" => widget.sprite = Some(link::<SpriteDef>(vm, name, value)?),
            "sound" => widget.sound = Some(link::<SoundDef>(vm, name, value)?),
            "shortcut" => widget.shortcut = Some(link::<ActionDef>(vm, name, value)?),
            "touch" => widget.touch = Some(link::<ActionDef>(vm, name, value)?),
            "world" if value.is_light_userdata() => {
                // Where it is drawn, which is between ticks, or a nameplate would shiver.
                let entity = EntityId::field(vm, name, value)?;
                let drawn = around(vm, |around| {
                    with_world(vm, Power::Watch, |world| {
                        Ok(around.stage.and_then(|stage| stage.position(world, entity)))
                    })
                })?;
                widget.world = drawn.or(Some(Vec2::splat(-1e9)));
            }
            _ => set_field! {
                vm, widget.name = value;
                row wrap scroll clip gap padding padding_x width height grow align justify anchor world x y
                shape fill fade outline line corner glow vignette angle sweep opacity scale
                frame text size bold shadow colour value step disabled autofocus focused;
                "id" "press" "change" "capture" "sprite" "sound" "shortcut" "touch"
            },
        }
        Ok(())
    }

    fn handler(&mut self, name: &str, value: Value) -> Result<Handler> {
        let Value::Function(function) = value else {
            return Err(Error::runtime(format!("{name}: expected a function, but got {}", kind_of(&value))));
        };
        self.handlers.push((self.script, function));
        Ok(self.handlers.len() as Handler - 1)
    }
}

fn key(parent: u64, own: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    (parent, own).hash(&mut hasher);
    hasher.finish()
}

fn within(count: usize, limit: usize, what: &str) -> Result<()> {
    (count <= limit)
        .then_some(())
        .ok_or_else(|| Error::runtime(format!("the screen passed the limit of {limit} {what}")))
}

fn link<T: Family>(vm: &Vm, name: &str, value: Value) -> Result<DefId> {
    of_kind::<T>(vm, DefId::field(vm, name, value)?)
}

impl Take for Highlight {
    fn take(vm: &Vm, value: Value) -> Result<Self> {
        let mut highlight = Self::default();
        Table::take(vm, value)?.for_each(|name: String, value: Value| {
            let name = name.as_str();
            set_field!(vm, highlight.name = value; fill outline glow colour lift;);
            Ok(())
        })?;
        Ok(highlight)
    }
}

macro_rules! words {
    ($($type:ident $what:literal: $($word:literal $variant:ident)*;)*) => {$(
        impl Take for $type {
            fn take(_: &Vm, value: Value) -> Result<Self> {
                word(&value, $what, &[$(($word, Self::$variant)),*])
            }
        }
    )*};
}

words! {
    Align "alignment": "start" Start "centre" Centre "end" End "stretch" Stretch;
    Anchor "anchor": "top_left" TopLeft "top" Top "top_right" TopRight "left" Left "centre" Centre "right" Right
        "bottom_left" BottomLeft "bottom" Bottom "bottom_right" BottomRight "fill" Fill;
    Shape "shape": "rect" Rect "circle" Circle "diamond" Diamond "triangle" Triangle;
}
