//! Reading a widget's `map` into a [`Chart`] of what the seat may see.

use super::app_state::with_app_state;
use crate::{
    Vm,
    api::has_tag_or_id,
    context::{Access, with_world},
    convert::{Take, options},
};
use defs::{Colour, Layer};
use mlua::{Error, Result, Value};
use sim::{EntityId, LinePoint, World};
use space::Vec2;
use std::sync::Arc;
use view::{Anchor, Chart, Dot, MatchView, Rect, Widget};

const FLOOR: Colour = Colour([0x3c, 0x40, 0x54, 0xff]);
const WALL: Colour = Colour([0xb4, 0xb8, 0xcc, 0xff]);
const DOT_COLOUR: Colour = Colour([0xff; 4]);
const DOT_SIZE: f32 = 5.0;
/// The longer side of a map widget that is given no size.
const USUAL_SIDE: f32 = 200.0;
/// The most dots that one entry of `dots` draws.
const MAX_DOTS: usize = 5000;

options! {
    struct MapOptions { around: LinePoint, span: f32, floor: Colour, wall: Colour, dots: Vec<DotOptions> }
}

options! {
    struct DotOptions { of: Subject, colour: Colour, size: f32 }
}

/// What an entry of `dots` marks.
enum Subject {
    One(EntityId),
    /// All that have this tag or id, and the bodies of this team.
    Named(Arc<str>),
}

impl Take for Subject {
    fn take(vm: &Vm, value: Value) -> Result<Self> {
        if value.is_light_userdata() {
            Take::take(vm, value).map(Self::One)
        } else {
            Take::take(vm, value).map(Self::Named)
        }
    }
}

/// Reads the value of `map`. There is no chart outside a match.
pub(super) fn chart(vm: &Vm, value: Value) -> Result<Option<Box<Chart>>> {
    let options = MapOptions::field(vm, "map", value)?;
    if options.span.is_some_and(|span| span < 1.0) {
        return Err(Error::runtime("map: `span` must be at least 1"));
    }
    with_app_state(vm, |state| {
        let Some(view) = state.match_view else { return Ok(None) };
        with_world(vm, Access::Watch, |world| {
            let floor = options.floor.unwrap_or(FLOOR);
            let mut chart =
                Chart::new(world, view.seat(), crop(&options, view, world), floor, options.wall.unwrap_or(WALL));
            vm.meter.charge(chart.work / 8)?;
            for entry in options.dots.iter().flatten() {
                add_dots(vm, &mut chart, entry, view, world)?;
            }
            Ok(Some(Box::new(chart)))
        })
    })
}

/// The square that the options ask for, unless they ask for the whole map.
fn crop(options: &MapOptions, view: &MatchView, world: &World) -> Option<Rect> {
    let camera = view.camera.visible();
    let span = options.span.or(options.around.map(|_| camera.size.max_element() * 2.0))?;
    let centre = options.around.and_then(|around| match around {
        LinePoint::Place(at) => Some(at),
        LinePoint::Entity(id) => view.charted_position(world, id),
    });
    Some(Rect::around(centre.unwrap_or(camera.centre()), Vec2::splat(span)))
}

fn add_dots(vm: &Vm, chart: &mut Chart, entry: &DotOptions, view: &MatchView, world: &World) -> Result<()> {
    let marked: Vec<_> = match &entry.of {
        None => return Err(Error::runtime("map: each of `dots` needs `of`: an entity, a tag, an id or a team")),
        Some(Subject::One(id)) => vec![*id],
        Some(Subject::Named(name)) => {
            let team = world.teams.find(name);
            vm.meter.charge(world.entities().count() / 8)?;
            let named = world.entities().filter(|&(id, entity)| {
                let is_member = team.is_some() && entity.team() == team && entity.layer() == Layer::Body;
                is_member || has_tag_or_id(vm, world, id.into(), name)
            });
            named.map(|(id, _)| id).collect()
        }
    };
    vm.meter.charge(marked.len() / 4)?;
    let area = chart.area();
    let places = marked.into_iter().filter_map(|id| view.charted_position(world, id)).filter(|&at| area.contains(at));
    let colour = entry.colour.unwrap_or(DOT_COLOUR);
    chart.dots.extend(places.take(MAX_DOTS).map(|at| Dot { at, colour, size: entry.size.unwrap_or(DOT_SIZE) }));
    Ok(())
}

/// Gives a map widget the width or the height that it lacks, in the shape of what it shows.
pub(super) fn fill_in_size(widget: &mut Widget) {
    let Some(chart) = widget.map.as_ref().filter(|_| widget.anchor != Some(Anchor::Fill)) else { return };
    let shape = chart.area().size;
    let given = widget.width.map(|width| width / shape.x).or(widget.height.map(|height| height / shape.y));
    let size = shape * given.unwrap_or(USUAL_SIDE / shape.max_element());
    widget.width.get_or_insert(size.x);
    widget.height.get_or_insert(size.y);
}
