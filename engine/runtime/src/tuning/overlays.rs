//! What the world knows and does not show, as figures to draw over it.

use super::Gauges;
use defs::{Colour, Layer, Stat};
use sim::{EntityId, World};
use space::{Vec2, ivec2};
use std::f32::consts::TAU;
use view::Rect;

/// More than this from one overlay would be a smear, and slow.
const MOST: usize = 5000;
const RAYS: u32 = 180;
/// Seconds for which a stuck event shows.
const SNAG_SECONDS: f32 = 20.0;

const GREEN: Colour = Colour([110, 231, 160, 220]);
const RED: Colour = Colour([255, 107, 107, 230]);
const GOLD: Colour = Colour([246, 196, 83, 230]);
const BLUE: Colour = Colour([110, 190, 255, 230]);
const PINK: Colour = Colour([240, 130, 255, 230]);
const FAINT: Colour = Colour([255, 255, 255, 28]);
const WALL: Colour = Colour([255, 90, 90, 70]);
const NARROW: Colour = Colour([246, 196, 83, 45]);

/// One thing that can be shown.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Overlay {
    /// Every circle that can touch.
    Hitboxes,
    /// The tiles, the walls, and where the subject does not fit.
    Grid,
    /// The way that each walker means to go.
    Paths,
    /// What the subject can see.
    Sight,
    /// Where each bot heads and aims, and what it holds down.
    Intentions,
    /// Where bodies were stuck lately.
    Stuck,
}

/// A figure in the world's pixels, and its colour.
pub struct Mark(pub Figure, pub Colour);

/// A shape.
pub enum Figure {
    /// A circle's outline, by centre and radius.
    Ring(Vec2, f32),
    /// A line through points.
    Line(Vec<Vec2>),
    /// A filled rectangle.
    Block(Rect),
    /// Words above a point.
    Label(Vec2, String),
}

impl Overlay {
    /// Each, with its name.
    pub const ALL: [(Self, &str); 6] = [
        (Self::Hitboxes, "Hitboxes"),
        (Self::Grid, "Grid"),
        (Self::Paths, "Paths"),
        (Self::Sight, "Sight"),
        (Self::Intentions, "Intentions"),
        (Self::Stuck, "Stuck"),
    ];

    /// Its figures within `view`. The grid and sight are those of `subject`.
    pub fn marks(self, world: &World, gauges: &Gauges, view: Rect, subject: Option<EntityId>) -> Vec<Mark> {
        let subject = subject.and_then(|id| Some((world.position(id)?, world.entity(id)?)));
        let stat = |stat| subject.map(|(at, entity)| (at, world.stat(entity, stat)));
        match self {
            Self::Hitboxes => hitboxes(world, view),
            Self::Grid => grid(world, view, stat(Stat::RADIUS).map_or(0.0, |it| it.1)),
            Self::Paths => paths(world),
            Self::Sight => {
                stat(Stat::SIGHT).map(|(at, far)| sight(world, at, far.min(view.size.length()))).into_iter().collect()
            }
            Self::Intentions => intentions(world),
            Self::Stuck => {
                let recent = gauges.snags.iter().filter(|it| it.1 <= world.tick && world.since(it.1) < SNAG_SECONDS);
                let marks = |&(at, _, moved): &(Vec2, u32, bool)| {
                    let words = if moved { "moved" } else { "stuck" };
                    [Mark(Figure::Ring(at, 14.0), RED), Mark(Figure::Label(at - Vec2::Y * 14.0, words.into()), RED)]
                };
                recent.flat_map(marks).collect()
            }
        }
    }
}

fn hitboxes(world: &World, view: Rect) -> Vec<Mark> {
    let mut marks = Vec::new();
    for (layer, colour) in [(Layer::Body, GREEN), (Layer::Shot, RED), (Layer::Pickup, GOLD)] {
        let near = |it: &space::Found| it.at.distance(it.at.max(view.min).min(view.max())) < it.radius;
        let found = world.layer(layer).iter().filter(|it| it.id != world.root.slot()).filter(near);
        marks.extend(found.take(MOST).map(|it| Mark(Figure::Ring(it.at, it.radius), colour)));
    }
    marks
}

fn grid(world: &World, view: Rect, radius: f32) -> Vec<Mark> {
    let (tiles, side) = (world.map.tiles(), world.map.tiles().side());
    let (first, last) = (tiles.cell_at(view.min.max(Vec2::ZERO)), tiles.cell_at(view.max()).min(tiles.size() - 1));
    let line = |from: space::IVec2, to: space::IVec2| {
        Mark(Figure::Line(vec![from.as_vec2() * side, to.as_vec2() * side]), FAINT)
    };
    let columns = (first.x..=last.x + 1).map(|x| line(ivec2(x, first.y), ivec2(x, last.y + 1)));
    let rows = (first.y..=last.y + 1).map(|y| line(ivec2(first.x, y), ivec2(last.x + 1, y)));
    let block = |cell| {
        let narrow = || (tiles.has_walls() && !tiles.fits(tiles.centre(cell), radius)).then_some(NARROW);
        let colour = tiles.get(cell).solid.then_some(WALL).or_else(narrow)?;
        Some(Mark(Figure::Block(Rect::around(tiles.centre(cell), Vec2::splat(side))), colour))
    };
    let cells = (first.y..=last.y).flat_map(|y| (first.x..=last.x).map(move |x| ivec2(x, y)));
    cells.filter_map(block).take(MOST).chain(columns).chain(rows).collect()
}

fn paths(world: &World) -> Vec<Mark> {
    let walkers = world.entities().filter(|&(id, _)| world.waypoints(id).next().is_some());
    let marks = |(id, _)| {
        let line = Mark(Figure::Line(world.position(id).into_iter().chain(world.waypoints(id)).collect()), BLUE);
        world.waypoints(id).map(|at| Mark(Figure::Ring(at, 3.0), BLUE)).chain([line])
    };
    walkers.flat_map(marks).take(MOST).collect()
}

fn sight(world: &World, eye: Vec2, far: f32) -> Mark {
    let end = |ray: u32| {
        let way = Vec2::from_angle(ray as f32 / RAYS as f32 * TAU);
        // Asking as the rules do, by halves, leaves no second idea of what blocks a view.
        let halve = |(seen, hidden): (f32, f32), _| {
            let middle = (seen + hidden) / 2.0;
            if world.map.tiles().sees(eye, eye + way * middle) { (middle, hidden) } else { (seen, middle) }
        };
        eye + way * (0..10).fold((0.0, far), halve).0
    };
    Mark(Figure::Line((0..=RAYS).map(end).collect()), GOLD)
}

fn intentions(world: &World) -> Vec<Mark> {
    let mut marks = Vec::new();
    for seat in world.seats.iter().filter(|seat| seat.bot.is_some()) {
        let Some(at) = seat.entity().and_then(|id| world.position(id)) else { continue };
        let input = &seat.input;
        let goal = input.destination.filter(|_| input.movement == Vec2::ZERO).unwrap_or(at + input.movement * 60.0);
        marks.extend([Mark(Figure::Line(vec![at, goal]), PINK), Mark(Figure::Ring(goal, 6.0), PINK)]);
        marks.extend(input.aim.map(|aim| Mark(Figure::Line(vec![at, aim]), RED)));
        let held: Vec<_> = input.held.iter().map(|&action| world.content[action].name.get("en")).collect();
        marks.extend((!held.is_empty()).then(|| Mark(Figure::Label(at + Vec2::Y * 36.0, held.join(", ")), PINK)));
    }
    marks
}
