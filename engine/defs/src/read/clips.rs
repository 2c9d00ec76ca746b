//! Makes a sprite's clips of its file's tags and its own `clips`.

use super::sheet::{Frames, SheetReader};
use crate::{
    common::limits,
    deserialize::LoadError,
    types::{
        SpriteDef,
        kinds::{ClipDef, Playback},
        sprite::{
            Bounds, ImageCache, Repeat, Tag, Take, Timeline,
            names::{ClipName, is_same},
            no_such,
        },
    },
};
use std::ops::Range;

/// The pixels whose decoding is counted as one value.
const PIXELS_TO_A_VALUE: usize = 64;
/// The values that one facing of a clip is counted as, beside its frames.
const VALUES_TO_A_TAKE: usize = 32;

/// How many frames the sprite has without the empty end of its grid, and every facing of every clip.
pub fn read_takes(reader: &SheetReader, sprite: &SpriteDef, frames: &Frames) -> Result<(usize, Vec<Take>), LoadError> {
    let too_many = format!("it has more than the limit of {} clips", limits::CLIPS);
    reader.require(sprite.clips.len() <= limits::CLIPS, &["clips"], &too_many)?;
    let mut maker = TakeMaker { reader, sprite, frames, tags: Vec::new(), images: ImageCache::default(), counted: 0 };
    maker.read_tags()?;

    let mut takes = maker.tags.clone();
    for (written, clip) in &sprite.clips {
        let name = ClipName::new(written);
        let made = maker.clip(written, &name, clip)?;
        reader.reporter.charge(takes.len(), &reader.node.span);
        // Only a tag is replaced by its base, so that `walk` and `walk_up` can both be written here.
        let is_tag = |take: &Take| maker.tags.iter().any(|tag| tag.name == take.name);
        takes.retain(|take| {
            let is_same_facing =
                name.facing.is_some() && take.name.facing == name.facing && take.name.base == name.base;
            let is_replaced = is_same_facing || (answers_to(take, &name.whole) && is_tag(take));
            !is_replaced
        });
        takes.extend(made);
    }
    let all = 0..frames.timeline.durations.len() as u32;
    let shown = if takes.is_empty() && sprite.frame_size.is_some() { maker.without_empty_end(all)? } else { all };
    Ok((shown.len(), takes))
}

/// Whether `take` is the clip called `wanted`, or one of its facings.
fn answers_to(take: &Take, wanted: &str) -> bool {
    is_same(&take.name.base, wanted) || is_same(&take.name.whole, wanted)
}

struct TakeMaker<'a> {
    reader: &'a SheetReader<'a>,
    sprite: &'a SpriteDef,
    frames: &'a Frames,
    tags: Vec<Take>,
    images: ImageCache,
    /// The frames in all the takes so far.
    counted: usize,
}

impl TakeMaker<'_> {
    fn read_tags(&mut self) -> Result<(), LoadError> {
        let Timeline { tags, durations, .. } = &self.frames.timeline;
        let last_frame = durations.len() as u32 - 1;
        self.reader.reporter.charge(tags.len().pow(2) / 64, &self.reader.node.span);
        for (tag, name) in tags.iter().zip(names_of(tags)) {
            let Some(name) = name else { continue };
            let mut take = self.take(name, tag.first.min(last_frame)..tag.last.max(tag.first).min(last_frame) + 1);
            if tag.is_reversed {
                take.frames.reverse();
            }
            take.is_ping_pong = tag.is_ping_pong;
            take.repeat = if tag.repeat == 0 { Repeat::Unsaid } else { Repeat::Passes(tag.repeat) };
            self.count(&take, &["file"])?;
            self.tags.push(take);
        }
        Ok(())
    }

    fn take(&self, name: ClipName, frames: Range<u32>) -> Take {
        let frames = frames.map(|frame| (frame, self.frames.timeline.durations[frame as usize])).collect();
        Take { name, frames, is_ping_pong: false, repeat: Repeat::Unsaid }
    }

    /// Holds the frames of all clips together to their limit.
    fn count(&mut self, take: &Take, path: &[&str]) -> Result<(), LoadError> {
        self.counted += take.frames.len();
        self.reader.reporter.charge(VALUES_TO_A_TAKE + take.frames.len(), self.reader.at(path));
        let too_many =
            format!("the clips of `{}` pass the limit of {} frames in all", self.reader.id, limits::CLIP_FRAMES);
        self.reader.require(self.counted <= limits::CLIP_FRAMES, path, &too_many)
    }

    /// The facings of the clip that is `written` in RON.
    fn clip(&mut self, written: &str, name: &ClipName, clip: &ClipDef) -> Result<Vec<Take>, LoadError> {
        let reader = self.reader;
        let require = |holds, field, message: &str| reader.require(holds, &["clips", written, field], message);
        let longest = written.len().max(clip.tag.as_ref().map_or(0, String::len));
        require(
            longest <= limits::CLIP_NAME,
            "tag",
            &format!("this name passes the limit of {} bytes", limits::CLIP_NAME),
        )?;
        require(clip.facings.len() <= 8, "facings", "there are only eight facings")?;
        require(clip.row.is_none() || clip.tag.is_none(), "row", "a clip is made from a `row` or a `tag`, not both")?;
        require(clip.facings.is_empty() || clip.row.is_some(), "facings", "`facings` needs the `row` of the first")?;
        require(clip.rate.is_none_or(|rate| rate > 0.0), "rate", "`rate` must be more than 0")?;
        require(clip.durations.iter().all(|&seconds| seconds > 0.0), "durations", "each must be more than 0")?;

        let mut takes = match clip.row {
            Some(row) => self.rows(written, name, clip, row)?,
            None if clip.tag.is_some() || (clip.frames.is_empty() && !self.tags.is_empty()) => {
                self.copies_of_tag(written, name, clip)?
            }
            None => vec![self.take(name.clone(), 0..self.frames.timeline.durations.len() as u32)],
        };
        for take in &mut takes {
            let had = take.frames.len();
            if !clip.frames.is_empty() {
                let picked =
                    clip.frames.iter().map(|&number| take.frames.get(usize::from(number).checked_sub(1)?).copied());
                take.frames = picked.collect::<Option<_>>().unwrap_or_default();
                require(!take.frames.is_empty(), "frames", &format!("the frames to choose from are 1 to {had}"))?;
            }
            let count = take.frames.len();
            let mismatch = format!("it has {count} frames, so it needs as many `durations`");
            require(clip.durations.is_empty() || clip.durations.len() == count, "durations", &mismatch)?;
            for (index, (_, seconds)) in take.frames.iter_mut().enumerate() {
                *seconds = clip.durations.get(index).copied().or(clip.rate.map(f32::recip)).unwrap_or(*seconds);
            }
            if let Some(play) = clip.play {
                take.is_ping_pong = play == Playback::PingPong;
                take.repeat = if play == Playback::Once { Repeat::Passes(1) } else { Repeat::Forever };
            }
            self.count(take, &["clips", written])?;
        }
        Ok(takes)
    }

    /// The facings of a clip that starts in the row `first` of a grid.
    fn rows(&mut self, written: &str, name: &ClipName, clip: &ClipDef, first: u16) -> Result<Vec<Take>, LoadError> {
        let span = self.reader.at(&["clips", written, "row"]);
        let columns = self.frames.columns.ok_or_else(|| span.error("only a grid has rows: name a `tag` instead"))?;
        let rows = self.frames.timeline.durations.len() as u32 / columns;
        let mut names: Vec<_> = clip.facings.iter().map(|&facing| ClipName::facing(&name.whole, facing)).collect();
        if names.is_empty() {
            names.push(name.clone());
        }
        let mut takes = Vec::new();
        for (row, name) in (u32::from(first)..).zip(names) {
            if !(1..=rows).contains(&row) {
                return Err(span.error(format!("there is no row {row}: the grid has rows 1 to {rows}")).into());
            }
            let whole = (row - 1) * columns..row * columns;
            let frames = if clip.frames.is_empty() { self.without_empty_end(whole)? } else { whole };
            takes.push(self.take(name, frames));
        }
        Ok(takes)
    }

    /// The facings of the tag that a clip names, or else of the one that has the clip's own name.
    fn copies_of_tag(&self, written: &str, name: &ClipName, clip: &ClipDef) -> Result<Vec<Take>, LoadError> {
        let tag = clip.tag.as_deref().unwrap_or(written);
        let copy = |take: &Take| match take.name.facing {
            _ if clip.tag.is_none() => take.clone(),
            Some(facing) if is_same(&take.name.base, tag) => {
                Take { name: ClipName::facing(&name.whole, facing), ..take.clone() }
            }
            _ => Take { name: name.clone(), ..take.clone() },
        };
        let copies: Vec<_> = self.tags.iter().filter(|take| answers_to(take, tag)).map(copy).collect();
        if copies.is_empty() {
            let mut names: Vec<_> = self.tags.iter().flat_map(|take| [&*take.name.base, &*take.name.whole]).collect();
            names.sort_unstable();
            names.dedup();
            return Err(self
                .reader
                .at(&["clips", written, "tag"])
                .error(no_such("tag", self.reader.id, tag, &names))
                .into());
        }
        Ok(copies)
    }

    /// Drops the empty frames from the end of `frames`, but never the first.
    fn without_empty_end(&mut self, mut frames: Range<u32>) -> Result<Range<u32>, LoadError> {
        let span = self.reader.at(&["file"]);
        let [width, height] = self.frames.timeline.canvas;
        if self.images.is_empty() {
            let pixels = self.frames.timeline.durations.len() * (width * height) as usize;
            self.reader.reporter.charge(pixels / PIXELS_TO_A_VALUE, span);
        }
        while frames.len() > 1 && !self.reader.reporter.halted() {
            self.reader.reporter.charge(1 + (width * height) as usize / PIXELS_TO_A_VALUE, span);
            let picture = self.sprite.picture(frames.end - 1, &mut self.images).map_err(|why| span.error(why))?;
            if Bounds::of(&picture).is_some() {
                break;
            }
            frames.end -= 1;
        }
        Ok(frames)
    }
}

/// The name of each tag, or `None` for one that only holds others.
///
/// A tag that is only a facing, and one that has none, name a clip together if one lies within the other. A facing
/// that is alone is a walk.
fn names_of(tags: &[Tag]) -> Vec<Option<ClipName>> {
    let own: Vec<_> = tags.iter().map(|tag| ClipName::new(&tag.name)).collect();
    let mut names: Vec<_> = own.iter().cloned().map(Some).collect();
    let mut holders = Vec::new();
    for (inner, tag) in tags.iter().enumerate() {
        let joined = |outer: usize| match (&own[inner], &own[outer]) {
            (ClipName { base, facing: None, .. }, ClipName { base: rest, facing: Some(facing), .. })
            | (ClipName { base: rest, facing: Some(facing), .. }, ClipName { base, facing: None, .. }) => {
                rest.is_empty().then(|| (outer, ClipName::facing(base, *facing)))
            }
            _ => None,
        };
        let is_round = |&outer: &usize| {
            let Tag { first, last, .. } = tags[outer];
            first <= tag.first && tag.last <= last && (first, last) != (tag.first, tag.last)
        };
        if let Some((outer, name)) = (0..tags.len()).filter(is_round).find_map(joined) {
            names[inner] = Some(name);
            holders.push(outer);
        } else if own[inner].base.is_empty() {
            names[inner] = Some(ClipName { base: "walk".into(), ..own[inner].clone() });
        }
    }
    for holder in holders {
        names[holder] = None;
    }
    names
}
