//! Bodies that find their own way along routes, and the questions that scripts ask about routes.

use crate::{Cue, Destination, Entity, EntityId, MoveGoal, World, navigation::PathState};
use defs::{Barrier, Layer, Stat};
use smallvec::SmallVec;
use space::nav::{Effort, Planner, Progress, Stride, Surroundings, Terrain, Walker};
use space::{TICK_RATE, Vec2};

/// Ticks between one body's turns to improve its route.
const REPLAN_EVERY: u32 = TICK_RATE as u32 / 2;

/// How near a body comes to the entity that it is after before it stops planning and just presses on.
const CLOSING_GAP: f32 = 2.0;

/// The share of their two radii by which it then tries to overlap: enough to stay in touch, and too little to push.
const PRESS: f32 = 0.1;

impl World {
    /// The number of the terrain that the entity `of` walks on, or with none, that anyone does.
    #[inline]
    pub(crate) fn terrain_of(&self, of: Option<EntityId>) -> u8 {
        of.and_then(|id| self.entities.get(id)).map_or(0, |entity| entity.terrain)
    }

    /// The map as the entity `of` finds it, or anyone does, and what answers questions about routes over that.
    /// Asking never changes what the world does.
    #[inline]
    pub fn ground(&self, of: Option<EntityId>) -> (Terrain<'_>, &Planner) {
        let terrain = self.terrain_of(of);
        (self.map.for_routes(terrain), &self.map.terrain(terrain).planner)
    }

    /// Sends a body somewhere, in place of its heading, its target and the tag that it chases. `None` ends that.
    pub fn set_move_goal(&mut self, id: EntityId, move_goal: Option<MoveGoal>) {
        let Some(extras) = self.extras_mut(id) else { return };
        let old = std::mem::replace(&mut extras.move_goal, move_goal);
        if old != move_goal
            && let Some(path) = &mut extras.path
        {
            path.last = None;
        }
        if old.is_some() != move_goal.is_some() {
            self.sync_entity(id);
        }
    }

    /// How a body's walk stands, if it has somewhere to go.
    pub fn progress(&self, id: EntityId) -> Option<Progress> {
        self.move_goal(id)?;
        let last = self.path_of(id).and_then(|path| path.last);
        Some(last.map_or(Progress::Walking, |(_, progress)| progress))
    }

    /// The waypoints that a body has yet to reach.
    pub fn waypoints(&self, id: EntityId) -> impl Iterator<Item = Vec2> {
        self.path_of(id).into_iter().flat_map(|path| path.follower.waypoints())
    }

    pub(crate) fn path_of(&self, id: EntityId) -> Option<&PathState> {
        self.entities.get(id)?.extras()?.path.as_deref()
    }

    /// Where a body is to go: where the rules sent it, or else to its target, or else to its seat's destination.
    pub fn move_goal(&self, id: EntityId) -> Option<MoveGoal> {
        let entity = self.entities.get(id).filter(|entity| entity.layer == Layer::Body)?;
        let input = entity.seat().map(|seat| &self.seats[seat as usize].input);
        let asked = input.filter(|input| input.movement == Vec2::ZERO).and_then(|input| input.destination);
        let to = entity.target.map(Destination::Entity).or(asked.map(Destination::Point));
        entity.extras()?.move_goal.or(to.map(|to| MoveGoal { to, within: 0.0 }))
    }

    /// How hard a body that is free to move pushes, and whether it is slipping past another.
    pub(crate) fn pushing_of(&self, id: EntityId, entity: &Entity) -> (Effort, bool) {
        match entity.extras().and_then(|extras| extras.path.as_deref()) {
            Some(path) => (path.follower.effort(), path.follower.is_slipping()),
            None => (self.navigation.jams.get(&id).map_or(Effort::NONE, |jam| jam.effort), false),
        }
    }

    /// This tick's step of a body towards `move_goal`, at most `stride` long. There is none if it stands still, or has
    /// been put where it is going.
    pub(crate) fn walk(&mut self, id: EntityId, move_goal: MoveGoal, stride: f32) -> Option<Vec2> {
        let (goal, pursued) = match move_goal.to {
            Destination::Point(point) => (point, None),
            Destination::Entity(other) => match self.position(other) {
                Some(point) => (point, Some(other)),
                None => {
                    self.stop_pursuing(id, other);
                    return None;
                }
            },
        };
        let entity = self.entities.get(id)?;
        let spec = entity.spec(&self.content);
        let at = self.position(id)?;
        let radius = self.stat_f32(entity, Stat::RADIUS);
        let goal = self.within_edge(entity, goal);
        let to_touch = pursued.filter(|_| move_goal.within == 0.0).and_then(|other| self.entities.get(other));
        let within =
            to_touch.map_or(move_goal.within, |other| radius + self.stat_f32(other, Stat::RADIUS) + CLOSING_GAP);
        let presses = to_touch.is_some();
        let heeds_walls = spec.walls != Barrier::Ignore;
        let may_replan = (self.tick + id.slot()).is_multiple_of(REPLAN_EVERY);
        let walker = Walker { at, radius, goal, within, step: stride, may_replan, neighbours: &[] };

        // Whatever only closes on its prey over open ground needs no plan, and may come in thousands.
        let pushing = self.pushing_of(id, entity);
        let (decision, progress) = if !heeds_walls || (presses && self.ground(Some(id)).0.is_open()) {
            if self.waypoints(id).next().is_some() {
                self.extras_mut(id)?.path = None;
            }
            walk_straight(walker)
        } else {
            let neighbours = if spec.solid { self.neighbours(id, pursued, &walker) } else { SmallVec::new() };
            self.follow_route(id, Walker { neighbours: &neighbours, ..walker })?
        };
        self.extras_mut(id)?.path.get_or_insert_default().last = Some((goal, progress));
        if self.pushing_of(id, self.entities.get(id)?) != pushing {
            self.sync_entity(id);
        }

        match decision {
            Stride::Stand if presses && progress == Progress::Arrived => {
                let gap = at.distance(goal) - (within - CLOSING_GAP) * (1.0 - PRESS);
                Some((goal - at).clamp_length_max(gap.max(0.0).min(stride)))
            }
            Stride::Stand => None,
            Stride::Walk(to) if !heeds_walls || self.ground(Some(id)).0.tiles.passable(at, to, radius) => Some(to - at),
            // The step bends round a corner, and the crowd only moves in straight lines.
            Stride::Walk(to) => {
                self.layers[Layer::Body as usize].place(id.slot(), to);
                None
            }
            Stride::Jump(to) => {
                self.layers[Layer::Body as usize].place(id.slot(), to);
                self.cues.push(Cue::Jump { id });
                None
            }
            Stride::Cross(link, exit) => {
                self.cross(id, link, exit);
                None
            }
        }
    }

    /// Has the follower of `id` decide one tick.
    fn follow_route(&mut self, id: EntityId, walker: Walker) -> Option<(Stride, Progress)> {
        // The follower and what it changes are lent out, so that it can ask about the rest of the world.
        let mut path = self.extras_mut(id)?.path.take().unwrap_or_default();
        let mut rng = self.random.navigation.clone();
        let mut budget = self.navigation.budget;
        let mut stuck = self.navigation.stuck;

        let number = self.terrain_of(Some(id));
        if std::mem::replace(&mut path.terrain, number) != number {
            path.follower.outdate();
        }
        if !self.entities.get(id)?.spec(&self.content).solid {
            path.follower.leave_traffic();
        }
        let (terrain, planner) = self.ground(Some(id));
        let surroundings = Surroundings { terrain, planner, obstacles_near: &|place| self.obstacles_near(id, place) };
        let decision = path.follower.advance(surroundings, walker, &mut budget, &mut rng, &mut stuck);
        let progress = path.follower.progress();

        if stuck.recoveries > self.navigation.stuck.recoveries {
            self.cues.push(Cue::Stuck { at: walker.at, moved: matches!(decision, Stride::Jump(_)) });
        }
        self.navigation.stuck = stuck;
        self.navigation.budget = budget;
        self.random.navigation = rng;
        self.extras_mut(id)?.path = Some(path);
        Some((decision, progress))
    }

    /// Forgets an entity that a body was after, now that it has gone.
    fn stop_pursuing(&mut self, id: EntityId, gone: EntityId) {
        match self.extras_mut(id).and_then(|extras| extras.move_goal) {
            Some(move_goal) if move_goal.to == Destination::Entity(gone) => self.set_move_goal(id, None),
            _ => self.set_target(id, None),
        }
    }
}

/// The walk of a body that nothing can stand in the way of.
fn walk_straight(Walker { at, goal, within, step, .. }: Walker) -> (Stride, Progress) {
    if at.distance(goal) <= within {
        return (Stride::Stand, Progress::Arrived);
    }
    (Stride::Walk(at.move_towards(goal, step)), Progress::Walking)
}
