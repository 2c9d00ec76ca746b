//! Chooses the clip that one look plays, from what its entity is doing.

use defs::{ClipId, Clips, Content, DefId, Look, Role};
use sim::{Attachment, Ending, Playing};
use space::{DT, Vec2};

/// A facing is kept until the entity has turned by about six degrees, which has this cosine. One that walks along the
/// line between two facings would otherwise flicker.
const STEADY: f32 = 0.995;
/// A facing with less than this across is straight up or down, and keeps the side that it had.
const UPRIGHT: f32 = 0.15;
/// The pixels in a tick below which a body is only being nudged.
const SLOWEST_WALK: f32 = 0.05;
/// The ticks for which a walk outlasts the last stride.
const WALK_TICKS: u32 = 4;
/// The ticks for which an entity that was turned or hit does not face the way that it moves.
const TURNED_TICKS: u32 = 30;

/// What an entity is doing in one tick.
pub(crate) struct Activity<'a> {
    pub tick: u32,
    /// The way that the world has it face.
    pub aim: Vec2,
    /// Whether that is always the way to draw it. Others are drawn facing the way that they go, unless just turned.
    pub always_aims: bool,
    /// The way to what it steers at, for when it stands still.
    pub to_target: Option<Vec2>,
    pub stride: Vec2,
    /// An attachment that it is winding up.
    pub winding: Option<&'a Attachment>,
    /// The clip that a script has it play.
    pub playing: Option<&'a Playing>,
}

/// A clip under way.
#[derive(Clone, Copy, Debug)]
struct Run {
    clip: ClipId,
    /// The tick on which it began.
    since: u32,
    /// Multiplies its rate. At 0 it stays on its first frame.
    speed: f32,
    /// With none, it ends as the clip itself says.
    ending: Option<Ending>,
}

impl Run {
    fn new(clip: ClipId, since: u32, ending: Option<Ending>) -> Self {
        Self { clip, since, speed: 1.0, ending }
    }

    /// How far into the clip it is, `fraction` of the way through the step that led to `tick`.
    #[inline]
    fn seconds(self, tick: u32, fraction: f32) -> f32 {
        (tick.saturating_sub(self.since) as f32 - 1.0 + fraction).max(0.0) * DT * self.speed
    }
}

/// The animation of one look.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Animator {
    /// The definition whose look it animates.
    pub def: DefId,
    /// The clip that the look names, which takes the place of both idling and walking.
    named: Option<ClipId>,
    born: u32,
    facing: Vec2,
    /// The last [`Activity::aim`].
    aim: Vec2,
    turned_until: u32,
    walks_until: u32,
    /// The tick before which it does not flinch again, so that steady damage lets it be seen walking.
    flinches_from: u32,
    /// Its last cast or flinch.
    event: Option<Run>,
    /// `None` until its first update.
    run: Option<Run>,
}

impl Animator {
    pub fn new(def: DefId, look: &Look, clips: &Clips, born: u32, aim: Vec2) -> Self {
        Self {
            def,
            named: look.clip.as_deref().and_then(|name| clips.find(name)),
            born,
            facing: aim,
            aim,
            turned_until: 0,
            walks_until: 0,
            flinches_from: 0,
            event: None,
            run: None,
        }
    }

    /// Plays `clip` through once, from the step that led to `tick`.
    pub fn play(&mut self, clip: ClipId, tick: u32) {
        self.event = Some(Run::new(clip, tick.saturating_sub(1), Some(Ending::Once)));
    }

    pub fn flinch(&mut self, clips: &Clips, tick: u32) {
        self.turned_until = tick.saturating_add(TURNED_TICKS);
        if let Some(clip) = clips.role(Role::Hurt).filter(|_| tick >= self.flinches_from) {
            self.play(clip, tick);
            self.flinches_from = tick.saturating_add((self.length_of(clips, clip) * 2.0 / DT) as u32);
        }
    }

    pub fn facing(&self) -> Vec2 {
        self.facing
    }

    /// The seconds that `clip` takes for the way that it faces.
    pub fn length_of(&self, clips: &Clips, clip: ClipId) -> f32 {
        clips[clip].facing(self.facing.into()).0.length()
    }

    pub fn is_walking(&self, tick: u32) -> bool {
        tick < self.walks_until
    }

    /// Follows one tick. A script's clip comes first, then a windup, then the last cast or flinch.
    pub fn update(&mut self, content: &Content, look: &Look, clips: &Clips, activity: &Activity) {
        let tick = activity.tick;
        let moves = activity.stride.length_squared() > SLOWEST_WALK * SLOWEST_WALK;
        if moves {
            self.walks_until = tick.saturating_add(WALK_TICKS);
        }
        self.turn(activity, moves);

        let goes_on =
            |run: &Run| run.ending != Some(Ending::Once) || run.seconds(tick, 0.0) < self.length_of(clips, run.clip);
        let scripted =
            |playing: &Playing| Some(Run::new(clips.find(&playing.clip)?, playing.since, Some(playing.ending)));
        let run = activity.playing.and_then(scripted).filter(goes_on);
        let run = run.or_else(|| self.windup(content, clips, activity.winding?, tick));
        let run = run.or(self.event.filter(goes_on));
        self.run = Some(run.unwrap_or_else(|| self.walk_or_rest(look, clips, tick)));
    }

    fn turn(&mut self, activity: &Activity, moves: bool) {
        let was_turned = activity.aim != self.aim;
        if was_turned {
            self.aim = activity.aim;
            self.turned_until = activity.tick.saturating_add(TURNED_TICKS);
        }
        let wanted = if activity.always_aims || was_turned {
            Some(activity.aim)
        } else if activity.tick < self.turned_until {
            None
        } else if moves {
            activity.stride.try_normalize()
        } else {
            activity.to_target.and_then(Vec2::try_normalize)
        };
        if let Some(mut wanted) = wanted.filter(|wanted| wanted.dot(self.facing) < STEADY) {
            if wanted.x.abs() < UPRIGHT {
                wanted.x = wanted.x.abs().max(f32::EPSILON).copysign(self.facing.x);
            }
            self.facing = wanted;
        }
    }

    /// The windup's clip, stretched to end as the cast goes off. With none, the cast's first frame is held.
    fn windup(&self, content: &Content, clips: &Clips, winding: &Attachment, tick: u32) -> Option<Run> {
        let left = winding.winding?;
        let whole = sim::ticks(winding.stats()[defs::Stat::WINDUP]).max(left).max(1);
        let since = tick.saturating_sub(whole - left + 1);
        let name = defs::local_name(&content[winding.def].id);
        let Some(clip) = clips.find(&format!("{name}windup")).or(clips.role(Role::Windup)) else {
            return Some(Run { speed: 0.0, ..Run::new(clips.find(name).or(clips.role(Role::Cast))?, since, None) });
        };
        let speed = self.length_of(clips, clip) / (whole as f32 * DT);
        Some(Run { speed, ..Run::new(clip, since, Some(Ending::Hold)) })
    }

    fn walk_or_rest(&self, look: &Look, clips: &Clips, tick: u32) -> Run {
        let is_walking = self.is_walking(tick);
        let walk = clips.role(Role::Walk);
        let clip = self.named.or(walk.filter(|_| is_walking)).unwrap_or(clips.resting);
        let stands_still = !is_walking && (look.walks || (self.named.is_none() && walk == Some(clip)));
        let speed = if stands_still { 0.0 } else { 1.0 };
        let since = match self.run {
            None => self.born,
            Some(run) if run.clip == clip && run.speed == speed && run.ending.is_none() => run.since,
            Some(_) => tick.saturating_sub(1),
        };
        Run { clip, since, speed, ending: None }
    }

    /// The frame to draw `fraction` of the way through the step that led to `tick`, and whether it is mirrored.
    #[inline]
    pub fn frame(&self, look: &Look, clips: &Clips, tick: u32, fraction: f32) -> (u32, bool) {
        let run = self.run.unwrap_or(Run::new(clips.resting, self.born, None));
        self.frame_of(look, clips, run.clip, run.ending, run.seconds(tick, fraction))
    }

    /// The frame that `clip` has `seconds` in for the way that it faces, and whether that is mirrored.
    #[inline]
    pub fn frame_of(
        &self,
        look: &Look,
        clips: &Clips,
        clip: ClipId,
        ending: Option<Ending>,
        seconds: f32,
    ) -> (u32, bool) {
        let clip = &clips[clip];
        let (sequence, is_mirrored) = clip.facing(self.facing.into());
        let frame = match ending {
            None => sequence.frame(seconds),
            Some(Ending::Loop) => sequence.frame_looped(seconds),
            Some(Ending::Once | Ending::Hold) => sequence.frame_once(seconds),
        };
        let flips = look.flips.unwrap_or(!look.turns && clips.role(Role::Walk).is_some());
        (frame, if clip.has_facings { is_mirrored } else { flips && self.facing.x < 0.0 })
    }
}
