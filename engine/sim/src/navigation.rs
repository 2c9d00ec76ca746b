//! Bodies that find their own way: one by one along routes, or as a crowd down flow fields.

use crate::{Cue, EntityId, World};
use defs::{Barrier, Layer, Stat};
use rand::SeedableRng;
use rand_pcg::Pcg32;
use smallvec::SmallVec;
use space::nav::{FlowField, Follower, Neighbour, Planner, Progress, Stride, Walker};
use space::{TICK_RATE, Vec2};

/// Ticks between one body's turns to improve its route.
const REPLAN_EVERY: u32 = TICK_RATE as u32 / 2;

/// The most bodies that one steers round. In a thicker crowd it can only push.
const MAX_NEIGHBOURS: usize = 16;

/// One flow field serves each tag that is chased, for each terrain and width of its chasers. Chasers beyond that many
/// steer straight.
const MAX_FIELDS: usize = 16;

/// How near a body comes to the entity that it is after before it stops planning and just presses on.
const CLOSING_GAP: f32 = 2.0;

/// The share of their two radii by which it then tries to overlap: enough to stay in touch, and too little to bulldoze.
const PRESS: f32 = 0.1;

/// Where a body is sent.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Destination {
    /// A place.
    Point(Vec2),
    /// Wherever an entity is, for as long as it lives.
    Entity(EntityId),
}

/// An order to walk somewhere. It stands after the body arrives, so one that is pushed away walks back.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct MoveGoal {
    /// Where.
    pub to: Destination,
    /// How near is near enough, between centres. At zero a body keeps touching the entity that it is after.
    pub within: f32,
}

/// What a body keeps while it has somewhere to go.
#[derive(Clone, Default)]
pub(crate) struct PathState {
    follower: Follower,
    /// Where it was going in the last tick, and how that went.
    last: Option<(Vec2, Progress)>,
    /// Whether it is going round the dear tiles.
    avoiding: bool,
}

/// The world's own part of navigation.
#[derive(Clone)]
pub(crate) struct Navigation {
    /// For detours, which must not disturb the rules' streams.
    rng: Pcg32,
}

impl Navigation {
    pub fn new(seeds: &mut Pcg32) -> Self {
        Self { rng: Pcg32::from_rng(seeds) }
    }
}

impl World {
    /// Answers questions about routes over [`World::tiles`]. Asking never changes what the world does.
    pub fn planner(&self) -> &Planner {
        self.ground(None).1
    }

    /// Sends a body somewhere, in place of its heading, its target and the tag that it chases. `None` ends that.
    pub fn send(&mut self, id: EntityId, move_goal: Option<MoveGoal>) {
        let Some(extras) = self.extras_mut(id) else { return };
        let old = std::mem::replace(&mut extras.move_goal, move_goal);
        if let Some(path) = extras.path.as_mut().filter(|_| old != move_goal) {
            path.last = None;
        }
        if old.is_some() != move_goal.is_some() {
            self.sync_entity(id);
        }
    }

    /// How a body's walk stands, if it has somewhere to go.
    pub fn progress(&self, id: EntityId) -> Option<Progress> {
        self.move_goal(id)?;
        let last = self.entities.get(id)?.extras()?.path.as_ref().and_then(|path| path.last);
        Some(last.map_or(Progress::Walking, |last| last.1))
    }

    /// The waypoints that a body has yet to reach.
    pub fn waypoints(&self, id: EntityId) -> impl Iterator<Item = Vec2> {
        let path = self.entities.get(id).and_then(|entity| entity.extras()?.path.as_ref());
        path.into_iter().flat_map(|path| path.follower.waypoints())
    }

    /// Where a body is to go: what the rules sent it to, or else its target, or else its seat's destination.
    pub(crate) fn move_goal(&self, id: EntityId) -> Option<MoveGoal> {
        let entity = self.entities.get(id).filter(|entity| entity.layer == Layer::Body)?;
        let input = entity.seat().map(|seat| &self.seats[seat as usize].input);
        let asked = input.filter(|input| input.movement == Vec2::ZERO).and_then(|input| input.destination);
        let to = entity.target.map(Destination::Entity).or(asked.map(Destination::Point));
        entity.extras()?.move_goal.or(to.map(|to| MoveGoal { to, within: 0.0 }))
    }

    /// This tick's step of a body on an errand.
    pub(crate) fn travel(&mut self, id: EntityId, move_goal: MoveGoal, stride: f32) -> Option<Vec2> {
        let (entity, at) = (self.entities.get(id)?, self.position(id)?);
        let (spec, radius) = (entity.spec(&self.content), self.stat(entity, Stat::RADIUS));
        let (mut goal, pursued) = match move_goal.to {
            Destination::Point(point) => (point, None),
            Destination::Entity(other) => match self.position(other) {
                Some(point) => (point, Some(other)),
                None => {
                    self.give_up(id, other);
                    return None;
                }
            },
        };
        if spec.edge != Barrier::Ignore {
            goal = goal.min(self.size - (radius - spec.margin)).max(Vec2::splat(radius - spec.margin));
        }
        let touch = pursued.filter(|_| move_goal.within == 0.0).and_then(|other| self.entities.get(other));
        let within = touch.map_or(move_goal.within, |other| radius + self.stat(other, Stat::RADIUS) + CLOSING_GAP);
        let (presses, walled) = (touch.is_some(), spec.walls != Barrier::Ignore);
        let may_replan = (self.tick + id.slot()).is_multiple_of(REPLAN_EVERY);
        let walker = Walker { at, radius, goal, within, step: stride, may_replan, neighbours: &[] };

        // Whatever only closes on its prey over open ground needs no plan, and may come in thousands.
        let recoveries = self.stuck.recoveries;
        let (decision, progress) = if !walled || (presses && self.is_open(id)) {
            beeline(walker)
        } else {
            let neighbours = if spec.solid { self.neighbours(id, pursued, &walker) } else { SmallVec::new() };
            let avoiding = self.avoids_costly_tiles(id, &walker);
            let entity = self.entities.get_mut(id)?;
            let (terrain, path) =
                (&self.terrains[usize::from(entity.terrain)], entity.extras.as_mut()?.path.get_or_insert_default());
            let (tiles, planner) = match &terrain.avoiding {
                Some((tiles, planner)) if avoiding => (tiles, planner),
                _ => (terrain.walls.as_ref().unwrap_or(&self.tiles), &terrain.planner),
            };
            path.avoiding = avoiding;
            let (walker, rng) = (Walker { neighbours: &neighbours, ..walker }, &mut self.navigation.rng);
            (path.follower.advance(tiles, planner, walker, rng, &mut self.stuck), path.follower.progress())
        };
        self.extras_mut(id)?.path.get_or_insert_default().last = Some((goal, progress));
        if self.stuck.recoveries > recoveries {
            self.cues.push(Cue::Stuck { at, moved: matches!(decision, Stride::Jump(_)) });
        }

        match decision {
            Stride::Stand if presses && progress == Progress::Arrived => {
                let gap = at.distance(goal) - (within - CLOSING_GAP) * (1.0 - PRESS);
                Some((goal - at).clamp_length_max(gap.max(0.0).min(stride)))
            }
            Stride::Stand => None,
            Stride::Walk(to) if !walled || self.ground(Some(id)).0.passable(at, to, radius) => Some(to - at),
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
        }
    }

    /// Whether nothing on the map could make `id` turn aside.
    fn is_open(&self, id: EntityId) -> bool {
        !self.terrain(Some(id)).avoiding.as_ref().map_or(self.ground(Some(id)).0, |avoiding| &avoiding.0).has_walls()
    }

    /// Whether a walker should keep off dear tiles. It weighs that up as it sets out, and at its turns to replan.
    fn avoids_costly_tiles(&self, id: EntityId, walker: &Walker) -> bool {
        let Some((avoiding, _)) = &self.terrain(Some(id)).avoiding else { return false };
        match self.entities.get(id).and_then(|entity| entity.extras()?.path.as_ref()) {
            Some(path) if path.last.is_some() && !walker.may_replan => {
                path.avoiding && avoiding.fits(walker.at, walker.radius)
            }
            _ => self.route(Some(id), walker.at, walker.goal, walker.radius).is_some_and(|(_, avoiding)| avoiding),
        }
    }

    /// Forgets an entity that a body was after, now that it has gone.
    fn give_up(&mut self, id: EntityId, gone: EntityId) {
        match self.extras_mut(id).and_then(|extras| extras.move_goal) {
            Some(move_goal) if move_goal.to == Destination::Entity(gone) => self.send(id, None),
            _ => self.set_target(id, None),
        }
    }

    /// The solid bodies that a walker may have to go round.
    fn neighbours(&self, id: EntityId, pursued: Option<EntityId>, walker: &Walker) -> SmallVec<[Neighbour; 8]> {
        let mut neighbours = SmallVec::new();
        self.layer(Layer::Body).each_in_circle(walker.at, walker.radius + walker.lookahead(), |found| {
            if neighbours.len() < MAX_NEIGHBOURS
                && let Some((other, body)) = self.entities.in_slot(found.id)
                && other != id
                && Some(other) != pursued
                && body.spec(&self.content).solid
            {
                let last = body.extras().and_then(|extras| extras.path.as_ref()?.last);
                let arrived_at = last.filter(|last| last.1 == Progress::Arrived).map(|last| last.0);
                let walks = body.extras().filter(|extras| !extras.cannot_move && arrived_at.is_none());
                let way =
                    walks.map(|extras| self.waypoints(other).next().map_or(extras.heading, |next| next - found.at));
                let heading = way.unwrap_or_default().normalize_or_zero();
                neighbours.push(Neighbour { at: found.at, radius: found.radius, heading, arrived_at });
            }
        });
        neighbours
    }

    /// Keeps a flow field for each kind of chaser, on a map with walls.
    pub(crate) fn update_fields(&mut self) {
        let walls = |ground: u8| self.terrains[usize::from(ground)].walls.as_ref().unwrap_or(&self.tiles);
        if (0..self.terrains.len() as u8).all(|ground| !walls(ground).has_walls()) {
            return self.goals.iter_mut().for_each(|goal| goal.fields.clear());
        }
        let chasers = self.layers[Layer::Body as usize].kinds();
        let mut wanted: SmallVec<[(usize, u8, i32); MAX_FIELDS]> = SmallVec::new();
        for kind in chasers
            .filter_map(|traits| Some((usize::from(traits.goal?), traits.ground?, self.tiles.width_of(traits.radius))))
        {
            if wanted.len() < MAX_FIELDS && !wanted.contains(&kind) {
                wanted.push(kind);
            }
        }
        for &(chased_tag, ground, width) in &wanted {
            let serves = |(own, field): &(u8, FlowField)| (*own, field.width()) == (ground, width);
            if !self.goals[chased_tag].fields.iter().any(serves) {
                // An idle field is kept while there is room, since its chasers may only be stunned.
                if self.goals.iter().map(|goal| goal.fields.len()).sum::<usize>() == MAX_FIELDS {
                    for (other, goal) in self.goals.iter_mut().enumerate() {
                        goal.fields.retain(|(ground, field)| wanted.contains(&(other, *ground, field.width())));
                    }
                }
                self.goals[chased_tag].fields.push((ground, FlowField::new(walls(ground), width)));
            }
            let goal = &mut self.goals[chased_tag];
            let keys = self.chased_tags[chased_tag].members.iter().map(|id| id.bits());
            let targets: SmallVec<[(u64, Vec2); 8]> = keys.zip(goal.points.iter().copied()).collect();
            for (_, field) in goal.fields.iter_mut().filter(|field| serves(field)) {
                field.update(walls(ground), &targets);
            }
        }
    }
}

/// The walk of a body that nothing can stand in the way of.
fn beeline(Walker { at, goal, within, step, .. }: Walker) -> (Stride, Progress) {
    let to = at.move_towards(goal, step);
    if at.distance(goal) <= within { (Stride::Stand, Progress::Arrived) } else { (Stride::Walk(to), Progress::Walking) }
}
