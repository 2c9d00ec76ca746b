//! The sticks of one player's gamepads.

use space::{Vec2, vec2};
use std::collections::BTreeMap;

/// How far from its middle a stick may come to rest. It is the figure that XInput advises, since the drivers of Linux
/// give next to none.
const DEAD_ZONE: f32 = 0.24;
/// How far the aiming stick must lean before it aims.
const AIM_LEAN: f32 = 0.3;
/// How far a stick must lean to press a direction in a menu.
const MENU_PRESS: f32 = 0.6;
/// How far back it must come to let go. The gap keeps a trembling stick from pressing again and again.
const MENU_RELEASE: f32 = 0.4;

/// The walking stick of each pad, by the pad's number.
#[derive(Debug, Default)]
pub(super) struct WalkingSticks(BTreeMap<u32, Stick>);

#[derive(Debug, Default)]
struct Stick {
    /// The way that it walks, at most 1 long.
    walk: Vec2,
    /// The direction that it holds down in a menu.
    menu: Option<Vec2>,
}

impl WalkingSticks {
    /// Moves the stick of `pad`.
    pub fn lean(&mut self, pad: u32, lean: Vec2) {
        let stick = self.0.entry(pad).or_default();
        stick.walk = walk(lean);
        let still_held = stick.menu.filter(|direction| direction.dot(lean) > MENU_RELEASE);
        stick.menu = still_held.or_else(|| menu_direction(lean));
    }

    pub fn forget(&mut self, pad: u32) {
        self.0.remove(&pad);
    }

    /// The direction that the stick of `pad` holds down in a menu.
    pub fn menu_direction(&self, pad: u32) -> Option<Vec2> {
        self.0.get(&pad)?.menu
    }

    /// The way to walk, which is that of the stick that leans furthest.
    pub fn movement(&self) -> Vec2 {
        let walks = self.0.values().map(|stick| stick.walk);
        walks.max_by(|a, b| a.length().total_cmp(&b.length())).unwrap_or_default()
    }
}

/// Whether either stick is pushed further than one that is left alone can be.
pub(super) fn are_pushed(left: Vec2, right: Vec2) -> bool {
    walk(left) != Vec2::ZERO || aim(right).is_some()
}

/// The direction that the aiming stick points in, if it is pushed.
pub(super) fn aim(lean: Vec2) -> Option<Vec2> {
    lean.try_normalize().filter(|_| lean.length() > AIM_LEAN)
}

/// Takes the round dead zone out of `lean`. The direction is kept, and the speed rises from nothing at the zone's edge.
fn walk(lean: Vec2) -> Vec2 {
    let speed = (lean.length().min(1.0) - DEAD_ZONE) / (1.0 - DEAD_ZONE);
    if speed > 0.0 { lean.normalize_or_zero() * speed } else { Vec2::ZERO }
}

fn menu_direction(lean: Vec2) -> Option<Vec2> {
    let direction = if lean.x.abs() > lean.y.abs() { vec2(lean.x.signum(), 0.0) } else { vec2(0.0, lean.y.signum()) };
    (lean.length() > MENU_PRESS).then_some(direction)
}
