//! All the state of a match.

use crate::{
    Attach, Attachment, Cue, Data, Entity, EntityId, Handle, Handlers, Hit, Hooks, Profile, Seat, Setup, Spawn, Tally,
    Team, movement::ChasedTag, navigation::Navigation, slots::SlotMap, team::Roster, terrain::Terrain, timer::Timers,
};
use defs::{AttachmentDef, Content, DefId, EntityDef, Family, Layer, MapDef, ModeDef};
use rand::SeedableRng;
use rand_pcg::Pcg32;
use space::{Crowd, DT, Goal, Simd, TICK_RATE, Tiles, Vec2, nav::Stuck};
use std::{collections::BTreeMap, sync::Arc};

/// The most entities that can live at once, and likewise attachments and timers.
pub const MAX_ENTITIES: usize = 250_000;

/// Why the world refused something.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum Error {
    /// There are as many of something as there can be.
    #[error("the limit of {0} {1} has been reached")]
    Limit(usize, &'static str),
    /// An id names nothing, or something of the wrong kind.
    #[error("`{0}` is not {1}")]
    Not(String, &'static str),
}

impl Error {
    pub(crate) fn check(count: usize, limit: usize, what: &'static str) -> Result<(), Self> {
        if count < limit { Ok(()) } else { Err(Self::Limit(limit, what)) }
    }
}

/// The whole ticks nearest to `seconds`.
pub fn ticks(seconds: f32) -> u32 {
    (seconds * TICK_RATE + 0.5) as u32
}

/// Independent random streams, so that a change to combat leaves the spawns of a seed as they were.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stream {
    /// What appears, and where.
    Spawns,
    /// What seats are offered.
    Offers,
    /// All else in the rules.
    Combat,
}

/// What the world works out once for each definition, and counts of it.
#[derive(Clone, Copy, Default)]
pub(crate) struct DefInfo {
    pub handlers: Handlers,
    pub team: Option<Team>,
    /// What sets an attachment off.
    pub automatic: bool,
    pub action: Option<DefId>,
    pub living: u32,
    pub tally: Tally,
}

/// A match at one moment. A clone is a snapshot of all but the scripts' own state.
#[derive(Clone)]
pub struct World {
    /// What it is made of.
    pub content: Arc<Content>,
    /// How it began.
    pub setup: Arc<Setup>,
    /// Ticks played. It stands still while an offer pauses the match.
    pub tick: u32,
    /// The entity that stands for the match. It runs the mode's scripts, and carries the map and the waves.
    pub root: EntityId,
    /// The `Map` being played.
    pub map: DefId,
    /// Its tiles as they are now. A tile's `kind` is 0 for bare ground, or 1 + its place in the legend.
    pub tiles: Tiles,
    /// Its width and height in pixels.
    pub size: Vec2,
    /// Whoever gives input. The first is the local player's.
    pub seats: Vec<Seat>,
    /// How it ended.
    pub outcome: Option<Arc<str>>,
    /// Figures that the rules keep, for screens and the lab.
    pub metrics: BTreeMap<Arc<str>, f64>,
    /// What the rules have changed in the player's saved data.
    pub saves: Profile,
    /// Navigation's troubles so far.
    pub stuck: Stuck,
    /// What happened in the last step.
    pub cues: Vec<Cue>,
    /// The instructions to compute with.
    pub simd: Simd,

    pub(crate) entities: SlotMap<Entity>,
    pub(crate) attachments: SlotMap<Attachment>,
    /// Where the entities are, by [`Layer`].
    pub(crate) layers: [Crowd; 3],
    pub(crate) kinds: Vec<DefInfo>,
    /// Every handler that any definition has.
    pub(crate) handled: Handlers,
    pub(crate) teams: Vec<Roster>,
    pub(crate) timers: Timers,
    /// Who has each tag that something chases, and beside it where they are.
    pub(crate) chased_tags: Vec<ChasedTag>,
    pub(crate) goals: Vec<Goal>,
    streams: [Pcg32; 3],
    pub(crate) navigation: Navigation,
    /// The teams and tags that the map treats differently, and the map as each mix of them finds it.
    pub(crate) exceptions: Vec<Arc<str>>,
    pub(crate) terrains: Vec<Terrain>,

    // So that a tick visits only what needs it. These only grow until `sweep` drops the departed, which
    // lets a phase walk one by index while scripts add and remove.
    pub(crate) thinkers: Vec<Handle>,
    pub(crate) listeners: Vec<Handle>,
    pub(crate) with_extras: Vec<EntityId>,
    pub(crate) flights: Vec<EntityId>,
    pub(crate) collectors: Vec<EntityId>,
    pub(crate) has_removed: bool,

    pub(crate) shoves: Vec<(EntityId, Vec2)>,
    pub(crate) dying: Vec<Hit>,
    pub(crate) offers_made: u32,
}

fn find<T: Family>(content: &Content, id: &str, what: &'static str) -> Result<DefId, Error> {
    content.find(id).filter(|&def| content.get::<T>(def).is_some()).ok_or_else(|| Error::Not(id.into(), what))
}

/// The mode, the map and the first seat's character that `setup` means in `content`.
pub(crate) fn choices(content: &Content, setup: &Setup) -> Result<(DefId, DefId, Option<DefId>), Error> {
    let mode = find::<ModeDef>(content, &setup.mode, "a mode")?;
    let rules: &ModeDef = content.get(mode).expect("just found");
    let map = setup.map.as_ref().map(|id| find::<MapDef>(content, id, "a map")).transpose()?;
    let character = setup.character.as_ref().map(|id| find::<EntityDef>(content, id, "a character")).transpose()?;
    Ok((mode, map.unwrap_or(rules.map.id), character.or(rules.character.map(|link| link.id))))
}

impl World {
    /// Begins a match: lays the map, then starts the scripts of the map, the mode and the waves, in that order.
    pub fn new(content: Arc<Content>, setup: Setup, hooks: &dyn Hooks) -> Result<Self, Error> {
        let (mode, map, character) = choices(&content, &setup)?;
        let rules: &ModeDef = content.get(mode).expect("checked by `choices`");
        let mut seeds = Pcg32::seed_from_u64(setup.seed);
        let mut world = Self {
            content: content.clone(),
            tick: 0,
            root: EntityId::from_bits(1).expect("the first id that an arena gives"),
            map,
            tiles: Tiles::new(1, 1, 1.0),
            size: Vec2::ZERO,
            seats: vec![Seat::new(character, rules.bot.filter(|_| setup.bot).map(|link| link.id))],
            setup: Arc::new(setup),
            outcome: None,
            metrics: BTreeMap::new(),
            saves: Profile::new(),
            stuck: Stuck::default(),
            cues: Vec::new(),
            simd: Simd::best(),
            entities: SlotMap::default(),
            attachments: SlotMap::default(),
            layers: Default::default(),
            kinds: Vec::new(),
            handled: Handlers::default(),
            teams: Vec::new(),
            timers: Timers::default(),
            chased_tags: Vec::new(),
            goals: Vec::new(),
            streams: std::array::from_fn(|_| Pcg32::from_rng(&mut seeds)),
            navigation: Navigation::new(&mut seeds),
            exceptions: Vec::new(),
            terrains: Vec::new(),
            thinkers: Vec::new(),
            listeners: Vec::new(),
            with_extras: Vec::new(),
            flights: Vec::new(),
            collectors: Vec::new(),
            has_removed: false,
            shoves: Vec::new(),
            dying: Vec::new(),
            offers_made: 0,
        };
        world.index_definitions(hooks)?;
        world.lay_map();
        world.root = world.insert(mode, &Spawn::default())?;
        world.attach(hooks, world.root, map, Attach::default())?;
        world.begin(hooks, world.root)?;
        if let Some(waves) = rules.waves {
            world.attach(hooks, world.root, waves.id, Attach::default())?;
        }
        Ok(world)
    }

    pub(crate) fn index_definitions(&mut self, hooks: &dyn Hooks) -> Result<(), Error> {
        let content = self.content.clone();
        self.kinds.resize(content.defs().len(), DefInfo::default());
        for (def, _) in content.defs() {
            let spec = content.get::<EntityDef>(def);
            spec.and_then(|spec| spec.chase.as_ref()).map(|tag| self.chased_tag(tag)).transpose()?;
            let team = spec.and_then(|spec| spec.team.as_ref());
            let (team, carried) = (team.map(|name| self.team(name)).transpose()?, content.get::<AttachmentDef>(def));
            let kind = &mut self.kinds[def.0 as usize];
            (kind.team, kind.handlers) = (team, hooks.handlers(def));
            kind.automatic = carried.is_some_and(|spec| spec.automatic);
            kind.action = carried.and_then(|spec| spec.action).map(|link| link.id);
        }
        self.handled = self.kinds.iter().fold(Handlers::default(), |all, kind| all.union(kind.handlers));
        Ok(())
    }

    /// Seconds played.
    pub fn time(&self) -> f64 {
        f64::from(self.tick) / f64::from(TICK_RATE)
    }

    /// Seconds since `tick`.
    pub fn since(&self, tick: u32) -> f32 {
        (self.tick - tick) as f32 * DT
    }

    /// The `Mode` being played.
    pub fn mode(&self) -> DefId {
        self.entities.get(self.root).expect("the match is never removed").def
    }

    /// The mode's own fields.
    pub fn rules(&self) -> &ModeDef {
        self.content.get(self.mode()).expect("the match is made from a mode")
    }

    /// Ends the match after this tick. The first outcome stands.
    pub fn finish(&mut self, outcome: &str) -> Result<(), Error> {
        if !self.rules().outcomes.iter().any(|known| known == outcome) {
            return Err(Error::Not(outcome.into(), "one of the mode's `outcomes`"));
        }
        self.outcome.get_or_insert_with(|| outcome.into());
        Ok(())
    }

    /// The generator behind `stream`.
    pub fn rng(&mut self, stream: Stream) -> &mut Pcg32 {
        &mut self.streams[stream as usize]
    }

    pub(crate) fn streams(&self) -> &[Pcg32] {
        &self.streams
    }

    /// What `pack` has saved under `key`, counting changes made in this match.
    pub fn saved(&self, pack: &str, key: &str) -> Option<&Data> {
        [&self.saves, &self.setup.profile].into_iter().find_map(|profile| profile.get(pack)?.get(key))
    }

    /// What `who` is made from, if it lives. A seat's definition is its bot.
    #[inline]
    pub fn def_of(&self, who: Handle) -> Option<DefId> {
        match who {
            Handle::Entity(id) => self.entities.get(id).map(|entity| entity.def),
            Handle::Attachment(id) => self.attachments.get(id).map(|attachment| attachment.def),
            Handle::Seat(seat) => self.seats.get(seat as usize)?.bot,
        }
    }

    /// Every entity and then every attachment, with what it is made from.
    pub fn everything(&self) -> impl Iterator<Item = (Handle, DefId)> {
        let attachments = self.attachments.iter().map(|(id, attachment)| (id.into(), attachment.def));
        self.entities.iter().map(|(id, entity)| (id.into(), entity.def)).chain(attachments)
    }

    /// How many entities of `def` live.
    pub fn count(&self, def: DefId) -> u32 {
        self.kind(def).living
    }

    /// The places of the entities of one layer, each named by its id's slot.
    #[inline]
    pub fn layer(&self, layer: Layer) -> &Crowd {
        &self.layers[layer as usize]
    }

    #[inline]
    pub(crate) fn kind(&self, def: DefId) -> &DefInfo {
        &self.kinds[def.0 as usize]
    }
}
