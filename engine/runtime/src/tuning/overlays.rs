//! Debug overlays: shapes that are drawn over the world to show what is normally invisible.

use super::MatchMonitor;
use defs::{Colour, Layer, Stat};
use sim::{EntityId, World};
use space::{IVec2, Vec2, ivec2};
use std::f32::consts::TAU;
use view::Rect;

/// The most shapes of one sort. More would be unreadable, and slow to draw.
const MAX_MARKS: usize = 5000;
/// How many rays outline what an entity can see.
const RAYS: u32 = 180;
/// Seconds for which a stuck event shows.
const STUCK_SECONDS: f64 = 20.0;

const GREEN: Colour = Colour([110, 231, 160, 220]);
const RED: Colour = Colour([255, 107, 107, 230]);
const GOLD: Colour = Colour([246, 196, 83, 230]);
const BLUE: Colour = Colour([110, 190, 255, 230]);
const PINK: Colour = Colour([240, 130, 255, 230]);
const FAINT: Colour = Colour([255, 255, 255, 28]);
const WALL: Colour = Colour([255, 90, 90, 70]);
const NARROW: Colour = Colour([246, 196, 83, 45]);

/// An overlay that the panel can switch on.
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
pub struct OverlayMark(pub OverlayShape, pub Colour);

/// A shape.
pub enum OverlayShape {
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
    /// Every overlay, with its name.
    pub const ALL: [(Self, &str); 6] = [
        (Self::Hitboxes, "Hitboxes"),
        (Self::Grid, "Grid"),
        (Self::Paths, "Paths"),
        (Self::Sight, "Sight"),
        (Self::Intentions, "Intentions"),
        (Self::Stuck, "Stuck"),
    ];

    /// Its figures within `view`. The grid and sight are those of `subject`.
    pub fn marks(
        self,
        world: &World,
        monitor: &MatchMonitor,
        view: Rect,
        subject: Option<EntityId>,
    ) -> Vec<OverlayMark> {
        match self {
            Self::Hitboxes => hitboxes(world, view),
            Self::Grid => {
                let radius = position_and_stat(world, subject, Stat::RADIUS).map_or(0.0, |(_, radius)| radius);
                grid(world, view, radius)
            }
            Self::Paths => paths(world),
            Self::Sight => match position_and_stat(world, subject, Stat::SIGHT) {
                Some((eye, range)) => vec![sight(world, eye, range.min(view.size.length()))],
                None => Vec::new(),
            },
            Self::Intentions => intentions(world),
            Self::Stuck => stuck(world, monitor),
        }
    }
}

fn position_and_stat(world: &World, subject: Option<EntityId>, stat: Stat) -> Option<(Vec2, f32)> {
    let id = subject?;
    Some((world.position(id)?, world.stat_f32(world.entity(id)?, stat)))
}

fn hitboxes(world: &World, view: Rect) -> Vec<OverlayMark> {
    let in_view = |body: &space::Found| body.at.distance(body.at.max(view.min).min(view.max())) < body.radius;
    let mut marks = Vec::new();
    for (layer, colour) in [(Layer::Body, GREEN), (Layer::Shot, RED), (Layer::Pickup, GOLD)] {
        let bodies = world.layer(layer).iter().filter(|body| body.id != world.root.slot()).filter(in_view);
        marks.extend(bodies.take(MAX_MARKS).map(|body| OverlayMark(OverlayShape::Ring(body.at, body.radius), colour)));
    }
    marks
}

/// The tiles in `view` that are walls or are too narrow for a body of `radius`, and then the lines between all tiles.
fn grid(world: &World, view: Rect, radius: f32) -> Vec<OverlayMark> {
    let tiles = world.map.tiles();
    let side = tiles.side();
    let first = tiles.cell_at(view.min.max(Vec2::ZERO));
    let last = tiles.cell_at(view.max()).min(tiles.size() - 1);

    let mut marks = Vec::new();
    let cells = (first.y..=last.y).flat_map(|y| (first.x..=last.x).map(move |x| ivec2(x, y)));
    for cell in cells {
        let centre = tiles.centre(cell);
        let colour = if tiles.get(cell).solid {
            WALL
        } else if tiles.has_walls() && !tiles.fits(centre, radius) {
            NARROW
        } else {
            continue;
        };
        marks.push(OverlayMark(OverlayShape::Block(Rect::around(centre, Vec2::splat(side))), colour));
        if marks.len() == MAX_MARKS {
            break;
        }
    }

    let line = |from: IVec2, to: IVec2| {
        OverlayMark(OverlayShape::Line(vec![from.as_vec2() * side, to.as_vec2() * side]), FAINT)
    };
    for x in first.x..=last.x + 1 {
        marks.push(line(ivec2(x, first.y), ivec2(x, last.y + 1)));
    }
    for y in first.y..=last.y + 1 {
        marks.push(line(ivec2(first.x, y), ivec2(last.x + 1, y)));
    }
    marks
}

fn paths(world: &World) -> Vec<OverlayMark> {
    let mut marks = Vec::new();
    for (id, _) in world.entities() {
        if world.waypoints(id).next().is_none() {
            continue;
        }
        marks.extend(world.waypoints(id).map(|at| OverlayMark(OverlayShape::Ring(at, 3.0), BLUE)));
        let points = world.position(id).into_iter().chain(world.waypoints(id)).collect();
        marks.push(OverlayMark(OverlayShape::Line(points), BLUE));
        if marks.len() >= MAX_MARKS {
            marks.truncate(MAX_MARKS);
            break;
        }
    }
    marks
}

/// The outline of what can be seen from `eye`.
fn sight(world: &World, eye: Vec2, range: f32) -> OverlayMark {
    let directions = (0..=RAYS).map(|ray| Vec2::from_angle(ray as f32 / RAYS as f32 * TAU));
    let outline = directions.map(|direction| eye + direction * visible_distance(world, eye, direction, range));
    OverlayMark(OverlayShape::Line(outline.collect()), GOLD)
}

/// How far `eye` sees in `direction`. It is a binary search with the test that the rules use, so the two always agree.
fn visible_distance(world: &World, eye: Vec2, direction: Vec2, range: f32) -> f32 {
    let mut seen = 0.0;
    let mut hidden = range;
    for _ in 0..10 {
        let middle = (seen + hidden) / 2.0;
        if world.map.tiles().sees(eye, eye + direction * middle) {
            seen = middle;
        } else {
            hidden = middle;
        }
    }
    seen
}

fn intentions(world: &World) -> Vec<OverlayMark> {
    let mut marks = Vec::new();
    for seat in world.seats.iter().filter(|seat| seat.bot.is_some()) {
        let Some(at) = seat.entity().and_then(|id| world.position(id)) else { continue };
        let input = &seat.input;
        let goal = match input.destination {
            Some(destination) if input.movement == Vec2::ZERO => destination,
            _ => at + input.movement * 60.0,
        };
        marks.push(OverlayMark(OverlayShape::Line(vec![at, goal]), PINK));
        marks.push(OverlayMark(OverlayShape::Ring(goal, 6.0), PINK));
        if let Some(aim) = input.aim {
            marks.push(OverlayMark(OverlayShape::Line(vec![at, aim]), RED));
        }
        if !input.held.is_empty() {
            let held: Vec<_> = input.held.iter().map(|&action| world.content[action].name.get("en")).collect();
            marks.push(OverlayMark(OverlayShape::Label(at + Vec2::Y * 36.0, held.join(", ")), PINK));
        }
    }
    marks
}

fn stuck(world: &World, monitor: &MatchMonitor) -> Vec<OverlayMark> {
    let mut marks = Vec::new();
    for event in &monitor.stuck_events {
        if event.tick <= world.tick && world.since(event.tick) < STUCK_SECONDS {
            let label = if event.moved { "moved" } else { "stuck" };
            marks.push(OverlayMark(OverlayShape::Ring(event.at, 14.0), RED));
            marks.push(OverlayMark(OverlayShape::Label(event.at - Vec2::Y * 14.0, label.into()), RED));
        }
    }
    marks
}
