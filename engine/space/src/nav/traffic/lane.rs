//! The stretch of a route that leads through the next narrow place.

use super::Traveller;
use crate::Tiles;
use glam::{IVec2, Vec2, ivec2};

/// A lane begins this many tiles before a narrow place, or this many seconds if that is less.
const APPROACH: f32 = 4.0;
const APPROACH_SECONDS: f32 = 1.5;

/// For a body that is giving way it begins this many tiles before, so that stepping aside does not end its wait.
const WAITING_APPROACH: f32 = 12.0;

/// It ends this many tiles after one. Another narrow place within the first [`PASSING_PLACE`] of them continues it.
const WAY_OUT: f32 = 5.0;
const PASSING_PLACE: f32 = 2.5;

/// The most tiles in the length of a lane, and in the width of a narrow place.
const MAX_LENGTH: f32 = 128.0;
const MAX_WIDTH: i32 = 8;

/// One tile of a lane.
#[derive(Clone, Copy, Debug)]
pub struct Stretch {
    pub tile: IVec2,
    /// The way that the route goes there.
    pub heading: Vec2,
    pub narrows: Option<Narrows>,
}

/// The gap between walls that a tile lies in.
#[derive(Clone, Copy, Debug)]
pub struct Narrows {
    /// In pixels.
    pub width: f32,
    /// The unit vector that points forwards through it.
    forwards: Vec2,
}

impl Narrows {
    /// The narrowest gap across `tile`, if that is less than `room` pixels.
    fn at(tiles: &Tiles, tile: IVec2, room: f32) -> Option<Self> {
        let gaps = [IVec2::X, IVec2::Y, IVec2::ONE, ivec2(1, -1)].into_iter().filter_map(|across| {
            let (direction, length) = across.as_vec2().normalize_and_length();
            let most = ((room / (length * tiles.side())) as i32).min(MAX_WIDTH);
            let to_wall = |step: IVec2| (1..=most).find(|&steps| tiles.get(tile + step * steps).solid);
            let width = (to_wall(across)? + to_wall(-across)? - 1) as f32 * length * tiles.side();
            (width < room).then(|| Self { width, forwards: direction.perp() })
        });
        gaps.min_by(|a, b| a.width.total_cmp(&b.width))
    }

    /// 0 for a unit vector that leads forwards through it, 1 for one that leads backwards, and `None` for one across it.
    pub fn direction_of(&self, heading: Vec2) -> Option<usize> {
        let along = heading.dot(self.forwards);
        (along.abs() > 0.3).then_some(usize::from(along < 0.0))
    }
}

/// Fills `lane` with a traveller's lane, or empties it if no gap of less than `room` pixels is near on its route.
pub fn trace(traveller: &Traveller, room: f32, is_waiting: bool, lane: &mut Vec<Stretch>) {
    let tiles = traveller.terrain.tiles;
    let spacing = tiles.side() / 2.0;
    let overhang = (traveller.radius - spacing).clamp(0.0, MAX_WIDTH as f32 * spacing);
    let approach = (traveller.speed * APPROACH_SECONDS / tiles.side()).clamp(1.0, APPROACH);
    let first_narrow_within = if is_waiting { WAITING_APPROACH } else { approach };
    lane.clear();
    let mut last_narrow = None;
    // Distances are in tiles, and the route is sampled twice in each.
    let mut walked = 0.0;
    'route: for (from, to) in traveller.follower.legs(traveller.at) {
        let (heading, length) = (to - from).normalize_and_length();
        for sample in 0..=(length / spacing) as u32 {
            let since_narrow = last_narrow.map(|last| walked - last);
            if walked > MAX_LENGTH || since_narrow.map_or(walked > first_narrow_within, |since| since > WAY_OUT) {
                break 'route;
            }
            let at = from + heading * (sample as f32 * spacing);
            for tile in tiles.cells_under(at - overhang, at + overhang) {
                let is_repeat = lane.iter().rev().take(4 * MAX_WIDTH as usize).any(|stretch| stretch.tile == tile);
                if is_repeat || tiles.get(tile).solid {
                    continue;
                }
                let continues = walked <= approach || since_narrow.is_none_or(|since| since <= PASSING_PLACE);
                let narrows = if continues { Narrows::at(tiles, tile, room) } else { None };
                if narrows.is_some() {
                    last_narrow = Some(walked);
                }
                lane.push(Stretch { tile, heading, narrows });
            }
            walked += 0.5;
        }
    }
    if last_narrow.is_none() {
        lane.clear();
    }
}
