//! What a walker is told of the bodies in its way.

use crate::{Destination, Entity, EntityId, World, navigation::PathState, team::on_side};
use defs::{Layer, Side, Stat};
use smallvec::SmallVec;
use space::nav::{Bearing, Effort, Neighbour, Obstacle, Progress, Walker};
use space::{Found, Vec2};

/// The most bodies that one steers round. In a thicker crowd it can only push.
const MAX_NEIGHBOURS: usize = 16;

/// A body that stands still and is more than this many times as heavy as another is an obstacle to it.
pub(crate) const OBSTACLE_MASS: f32 = 4.0;

/// A body that an obstacle has stopped plans round those within this many tiles, of at most so many bodies.
const OBSTACLE_RANGE: f32 = 24.0;
const MAX_OBSTACLE_SEARCH: usize = 4096;

impl World {
    /// The solid bodies that a walker may have to go round.
    pub(crate) fn neighbours(
        &self,
        id: EntityId,
        pursued: Option<EntityId>,
        walker: &Walker,
    ) -> SmallVec<[Neighbour; 8]> {
        let mut neighbours = SmallVec::new();
        let Some(entity) = self.entities.get(id) else { return neighbours };
        self.layer(Layer::Body).each_in_circle(walker.at, walker.radius + walker.lookahead(), |found| {
            if neighbours.len() < MAX_NEIGHBOURS
                && found.id != id.slot()
                && let Some((other, body)) = self.entities.in_slot(found.id)
                && Some(other) != pursued
                && !body.is_airborne()
                && body.spec(&self.content).solid
            {
                let bearing = self.bearing_of(other, found.at);
                let is_foe = on_side(Side::Foes, entity.team, body.team);
                let obstacle = self.as_obstacle(entity, body, found).filter(|_| bearing.is_idle());
                neighbours.push(Neighbour { at: found.at, radius: found.radius, is_foe, obstacle, bearing });
            }
        });
        neighbours
    }

    /// What a walker can tell of the walk of another body, which is at `at`.
    fn bearing_of(&self, id: EntityId, at: Vec2) -> Bearing {
        let Some(extras) = self.entities.get(id).and_then(Entity::extras) else { return Bearing::default() };
        match extras.path.as_deref() {
            Some(&PathState { last: Some((goal, Progress::Arrived)), .. }) => Bearing::arrived(goal),
            _ if !self.is_free_to_walk(id) => Bearing::default(),
            Some(path) => path.follower.bearing(at),
            None => Bearing::steered(extras.heading),
        }
    }

    /// What a body that has been `found` is to a walker while it stands still, if it is heavy enough to be an obstacle.
    fn as_obstacle(&self, walker: &Entity, body: &Entity, found: Found) -> Option<Obstacle> {
        let times_heavier = self.stat_f32(body, Stat::MASS) / self.stat_f32(walker, Stat::MASS);
        // Only a body that could have stepped aside by itself, and would have, is pushed with all of the walker's might.
        let holds_ground = on_side(Side::Foes, walker.team, body.team) || self.stat(body, Stat::SPEED) == 0.0;
        let effort = if holds_ground { Effort::NUDGE } else { Effort::UTMOST };
        let obstacle =
            Obstacle { at: found.at, radius: found.radius, is_immovable: times_heavier > effort.factor() / 2.0 };
        (times_heavier > OBSTACLE_MASS).then_some(obstacle)
    }

    /// What is an obstacle to the walker `id` in the neighbourhood of `place`.
    pub(crate) fn obstacles_near(&self, id: EntityId, place: Vec2) -> Vec<Obstacle> {
        let mut obstacles = Vec::new();
        let pursued = self.move_goal(id).map(|goal| goal.to);
        let range = OBSTACLE_RANGE * self.map.tiles().side();
        self.layer(Layer::Body).some_in_circle(place, range, MAX_OBSTACLE_SEARCH, |found| {
            if let (Some(walker), Some((other, body))) = (self.entities.get(id), self.entities.in_slot(found.id))
                && pursued != Some(Destination::Entity(other))
                && body.spec(&self.content).solid
                && let Some(obstacle) = self.as_obstacle(walker, body, found)
                && self.bearing_of(other, found.at).is_idle()
            {
                obstacles.push(obstacle);
            }
        });
        obstacles
    }
}
