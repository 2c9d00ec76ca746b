//! Reading the tables that a screen returns into [`Widget`]s.

use super::{WidgetCallback, app_state::with_app_state, map_widget, spans::take_spans};
use crate::{
    Vm,
    api::of_kind,
    context::{Access, ScriptId, with_world},
    convert::{Take, kind_of, take_keyword},
    fault::unknown,
};
use defs::{ActionDef, DefId, Family, FontDef, Shape, SoundDef, SpriteDef};
use mlua::{Error, Result, Table, Value};
use sim::EntityId;
use space::Vec2;
use std::{
    hash::{DefaultHasher, Hash, Hasher},
    sync::Arc,
};
use view::{Align, Anchor, HandlerId, Highlight, Styling, Widget};

/// The most widgets that one script may draw.
const MAX_WIDGETS: usize = 10_000;
/// The most bytes of text in them.
const MAX_TEXT: usize = 100_000;
/// How deeply they may nest.
const MAX_DEPTH: usize = 64;

/// Where a widget goes if the entity that it follows is not drawn.
const OUT_OF_SIGHT: Vec2 = Vec2::splat(-1e9);

/// Sets the field of `$target` that `$name` names, from those listed. `$others` are only offered as suggestions.
macro_rules! set_field {
    ($vm:expr, $target:ident.$name:ident = $value:expr; $($field:ident)*; $($others:literal)*) => {
        match $name {
            $(stringify!($field) => $target.$field = Take::field($vm, $name, $value)?,)*
            _ => return Err(unknown("field of a widget called", $name, [$(stringify!($field),)* $($others),*])),
        }
    };
}

/// Reads what one script has drawn, and holds it to the limits.
pub(super) struct WidgetReader<'a> {
    vm: &'a Vm,
    script: ScriptId,
    callbacks: &'a mut Vec<WidgetCallback>,
    /// How many widgets have been read so far.
    widgets: usize,
    /// How many bytes of text they hold.
    text: usize,
    /// Whether the widget being read is inside a map.
    is_on_map: bool,
}

impl<'a> WidgetReader<'a> {
    pub fn new(vm: &'a Vm, script: ScriptId, callbacks: &'a mut Vec<WidgetCallback>) -> Self {
        Self { vm, script, callbacks, widgets: 0, text: 0, is_on_map: false }
    }

    /// Reads the value that `draw` returned.
    pub fn root(mut self, value: Value) -> Result<Option<Widget>> {
        self.widget(value, key(0, (&self.vm.content[self.script.def].id, self.script.index)), 0)
    }

    /// Reads a widget and its children. It has the key `key_by_place` unless it has an `id`.
    ///
    /// `false` counts as no widget, so that a list can hold `shown and { … }`.
    fn widget(&mut self, value: Value, key_by_place: u64, depth: usize) -> Result<Option<Widget>> {
        if matches!(value, Value::Nil | Value::Boolean(false)) {
            return Ok(None);
        }
        let table = Table::field(self.vm, "a widget", value)?;
        self.widgets += 1;
        check_limit(self.widgets, MAX_WIDGETS, "widgets")?;
        check_limit(depth, MAX_DEPTH, "widgets one inside another")?;

        let mut widget = Widget { key: key_by_place, ..Widget::default() };
        let mut children = Vec::new();
        table.for_each(|name: Value, value: Value| {
            self.vm.meter.charge(4)?;
            if let Some(place) = name.as_u32() {
                children.push((place, value));
            } else if let Some(name) = name.as_string() {
                self.field(&mut widget, &name.to_str()?, value)?;
            } else {
                return Err(Error::runtime(format!("a widget can't have {} as a key", kind_of(&name))));
            }
            check_limit(children.len(), MAX_WIDGETS, "widgets")
        })?;
        check_clip(self.vm, &widget)?;
        if widget.submit.is_some() && widget.edit.is_none() {
            return Err(Error::runtime("a widget with `submit` needs `edit` too, which makes it a text field"));
        }
        check_limit(widget.max_length as usize, Widget::LONGEST_FIELD as usize, "for a field's `max_length`")?;
        self.text += [&widget.text, &widget.placeholder].into_iter().flatten().map(|text| text.len()).sum::<usize>();
        check_limit(self.text, MAX_TEXT, "bytes of text")?;

        map_widget::fill_in_size(&mut widget);
        let was_on_map = self.is_on_map;
        self.is_on_map |= widget.map.is_some();
        children.sort_by_key(|&(place, _)| place);
        for (place, child) in children {
            let child = self.widget(child, key(widget.key, place), depth + 1)?;
            widget.children.extend(child);
        }
        self.is_on_map = was_on_map;
        Ok(Some(widget))
    }

    fn field(&mut self, widget: &mut Widget, name: &str, value: Value) -> Result<()> {
        let vm = self.vm;
        match name {
            "id" => {
                let id = Arc::<str>::field(vm, name, value)?;
                widget.key = key(self.script.index as u64, (&vm.content[self.script.def].id, id));
            }
            "press" => widget.press = Some(self.handler(name, value)?),
            "change" => widget.change = Some(self.handler(name, value)?),
            "edit" => widget.edit = Some(self.handler(name, value)?),
            "submit" => widget.submit = Some(self.handler(name, value)?),
            "font" => widget.font = Some(take_def::<FontDef>(vm, name, value)?),
            "text" if value.is_table() => {
                let (text, styling) = Styling::join(take_spans(vm, name, Table::take(vm, value)?)?);
                widget.text = Some(text.into());
                widget.styling = styling;
            }
            "capture" => widget.capture = Some(self.handler(name, value)?),
            "sprite" => widget.sprite = Some(take_def::<SpriteDef>(vm, name, value)?),
            "map" => widget.map = map_widget::chart(vm, value)?,
            "clip" if value.is_string() => {
                return Err(Error::runtime(
                    "`clip` cuts off what overflows: a sprite's clip is named by `sprite_clip`",
                ));
            }
            "sound" => widget.sound = Some(take_def::<SoundDef>(vm, name, value)?),
            "shortcut" => widget.shortcut = Some(take_def::<ActionDef>(vm, name, value)?),
            "touch" => widget.touch = Some(take_def::<ActionDef>(vm, name, value)?),
            "world" if value.is_light_userdata() => {
                let entity = EntityId::field(vm, name, value)?;
                widget.world = Some(drawn_position(vm, entity, self.is_on_map)?.unwrap_or(OUT_OF_SIGHT));
            }
            _ => set_field! {
                vm, widget.name = value;
                row wrap scroll clip gap padding padding_x width height grow align justify anchor world x y
                shape fill fade outline line corner glow vignette angle sweep opacity scale
                sprite_clip sprite_time frame text size bold shadow colour value step disabled autofocus focused max_length placeholder;
                "id" "map" "press" "change" "edit" "submit" "font" "capture" "sprite" "sound" "shortcut" "touch"
            },
        }
        Ok(())
    }

    fn handler(&mut self, name: &str, value: Value) -> Result<HandlerId> {
        let Value::Function(function) = value else {
            return Err(Error::runtime(format!("{name}: expected a function, but got {}", kind_of(&value))));
        };
        self.callbacks.push(WidgetCallback { script: self.script, function });
        Ok(self.callbacks.len() as HandlerId - 1)
    }
}

/// Fails if `widget` names a clip that its sprite does not have.
fn check_clip(vm: &Vm, widget: &Widget) -> Result<()> {
    let Some(name) = &widget.sprite_clip else { return Ok(()) };
    vm.meter.charge(name.len())?;
    let sprite = widget.sprite.and_then(|id| Some((&vm.content[id].id, vm.content.get::<SpriteDef>(id)?)));
    let (id, sprite) = sprite.ok_or_else(|| Error::runtime("a `sprite_clip` needs a `sprite`"))?;
    sprite.sheet.clips.require(id, name).map(drop).map_err(Error::runtime)
}

/// Where `entity` is drawn, which is between its positions at two ticks. A widget that followed its position in the
/// world would jitter. On a map, only what the seat may see is anywhere.
fn drawn_position(vm: &Vm, entity: EntityId, is_on_map: bool) -> Result<Option<Vec2>> {
    with_app_state(vm, |state| {
        with_world(vm, Access::Watch, |world| {
            let position = if is_on_map { view::MatchView::charted_position } else { view::MatchView::position };
            Ok(state.match_view.and_then(|match_view| position(match_view, world, entity)))
        })
    })
}

/// A key that identifies a widget from one frame to the next.
fn key(parent: u64, own: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    (parent, own).hash(&mut hasher);
    hasher.finish()
}

fn check_limit(count: usize, limit: usize, what: &str) -> Result<()> {
    if count > limit {
        return Err(Error::runtime(format!("the screen passed the limit of {limit} {what}")));
    }
    Ok(())
}

/// Reads the id of a definition, which must be of the kind `T`.
fn take_def<T: Family>(vm: &Vm, name: &str, value: Value) -> Result<DefId> {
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

/// Implements [`Take`] for enums, from the word that scripts use for each variant.
macro_rules! words {
    ($($type:ident $what:literal: $($word:literal $variant:ident)*;)*) => {$(
        impl Take for $type {
            fn take(_: &Vm, value: Value) -> Result<Self> {
                take_keyword(&value, $what, &[$(($word, Self::$variant)),*])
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
