//! What is done for all walkers at once, before any of them steps.

use crate::{Destination, EntityId, World, navigation::PathState, team::on_side};
use defs::{Side, Stat};
use space::Vec2;
use space::nav::{Change, Follower, Progress, TRAFFIC_TICKS, Traveller, direct_traffic};

impl World {
    /// Has every walker plan again at its next turn, and every crowd at once.
    pub(crate) fn outdate_routes(&mut self) {
        self.navigation.clear_fields();
        for entity in self.entities.values_mut() {
            if let Some(path) = entity.extras.as_mut().and_then(|extras| extras.path.as_mut()) {
                path.follower.outdate();
            }
        }
    }

    /// Begins a tick's walking: tells the walkers what has changed on the map, and decides who has the right of way.
    pub(crate) fn prepare_walkers(&mut self) {
        self.navigation.budget.renew();
        let changes = self.map.take_changes();
        if !changes.is_empty() {
            self.tell_of_changes(&changes);
        }
        if self.tick.is_multiple_of(TRAFFIC_TICKS) {
            self.direct_traffic();
        }
    }

    fn tell_of_changes(&mut self, changes: &[Vec<Change>]) {
        for index in 0..self.index.with_extras().len() {
            let id = self.index.with_extras()[index];
            let Some((at, radius)) = self.path_of(id).and(self.circle_of(id)) else { continue };
            let Some(entity) = self.entities.get_mut(id) else { continue };
            if let Some(path) = entity.extras.as_mut().and_then(|extras| extras.path.as_mut()) {
                path.follower.notice(
                    self.map.for_routes(entity.terrain),
                    at,
                    radius,
                    &changes[usize::from(entity.terrain)],
                );
            }
        }
    }

    fn direct_traffic(&mut self) {
        let takes_part = |&id: &EntityId| {
            let is_solid = self.entities.get(id).is_some_and(|entity| entity.spec(&self.content).solid);
            is_solid && self.is_free_to_walk(id) && self.waypoints(id).next().is_some()
        };
        let ids: Vec<EntityId> = self.index.with_extras().iter().copied().filter(takes_part).collect();
        // The followers are lent out, so that the rest of the world can be read beside them.
        let mut paths: Vec<_> =
            ids.into_iter().filter_map(|id| Some((id, self.extras_mut(id)?.path.take()?))).collect();
        let mut travellers: Vec<_> =
            paths.iter_mut().filter_map(|(id, path)| self.traveller(*id, &mut path.follower)).collect();
        direct_traffic(&mut travellers);
        for (id, path) in paths {
            self.extras_mut(id).expect("it was there a moment ago").path = Some(path);
        }
    }

    fn traveller<'a>(&'a self, id: EntityId, follower: &'a mut Follower) -> Option<Traveller<'a>> {
        let (at, radius) = self.circle_of(id)?;
        let (terrain, planner) = self.ground(Some(id));
        let team = self.entities.get(id)?.team;
        let is_hunting = match self.move_goal(id)?.to {
            Destination::Entity(prey) => on_side(Side::Foes, team, self.entities.get(prey)?.team),
            Destination::Point(_) => false,
        };
        Some(Traveller {
            follower,
            terrain,
            planner,
            at,
            radius,
            speed: self.stat_f32(self.entities.get(id)?, Stat::SPEED),
            team: team.map(|team| team.number().into()),
            is_hunting,
        })
    }

    /// Whether a body has speed, is neither held nor dashing, and has not arrived.
    pub(crate) fn is_free_to_walk(&self, id: EntityId) -> bool {
        let Some(entity) = self.entities.get(id).filter(|entity| self.stat(entity, Stat::SPEED) > 0.0) else {
            return false;
        };
        let has_arrived = |path: &PathState| matches!(path.last, Some((_, Progress::Arrived)));
        entity.extras().is_some_and(|extras| {
            !extras.cannot_move && extras.dash.is_none() && !extras.path.as_deref().is_some_and(has_arrived)
        })
    }

    /// The position and the radius of `id`.
    fn circle_of(&self, id: EntityId) -> Option<(Vec2, f32)> {
        Some((self.position(id)?, self.stat_f32(self.entities.get(id)?, Stat::RADIUS)))
    }
}
