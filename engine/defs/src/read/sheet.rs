//! Cuts a sprite into frames, as its file or its fields say.

use super::{clips::read_takes, resolver::Resolver};
use crate::{
    common::{Reporter, Span, extension, limits},
    deserialize::{LoadError, Resolve},
    parse::Node,
    types::{
        Asset, SpriteDef,
        sprite::{Cell, Clips, Sheet, Source, Timeline, aseprite::Document, json},
        widest,
    },
};
use std::sync::Arc;

/// The fields that cut up an image which says nothing of its frames itself.
const GRID_FIELDS: [&str; 5] = ["frames", "frame_size", "margin", "spacing", "rate"];

/// Reads the frames and the clips of one sprite.
pub struct SheetReader<'a> {
    /// The sprite's full id.
    pub id: &'a str,
    pub node: &'a Node,
    pub resolver: &'a Resolver<'a>,
    pub reporter: &'a Reporter,
}

/// The frames of a sprite, before they are grouped into clips.
pub struct Frames {
    pub timeline: Timeline,
    /// How many are in each row, if they are cut from a grid or a strip.
    pub columns: Option<u32>,
}

impl SheetReader<'_> {
    /// Fills in the `sheet` of `sprite`, or reports why it has none.
    pub fn read(&self, sprite: &mut SpriteDef) {
        if let Err(error) = self.fill(sprite) {
            sprite.sheet = Arc::default();
            error.report(self.reporter);
        }
    }

    fn fill(&self, sprite: &mut SpriteDef) -> Result<(), LoadError> {
        self.require(
            sprite.file.is_some() != (widest(&sprite.rows) > 0),
            &["rows"],
            "a sprite needs either `rows` or a `file`",
        )?;
        self.require(sprite.rate > 0.0, &["rate"], "`rate` must be more than 0")?;
        self.require(sprite.scale.is_none_or(|scale| scale > 0.0), &["scale"], "`scale` must be more than 0")?;
        let (source, frames) = match &sprite.file {
            None => self.rows(sprite),
            Some(file) if file.is_image() => self.png(sprite, file),
            Some(file) if file.is_aseprite() => self.aseprite(file),
            Some(file) if extension(&file.path) == "json" => self.json(sprite, file),
            Some(_) => {
                Err(self.at(&["file"]).error("a sprite's file must be a PNG, an Aseprite file or its JSON").into())
            }
        }?;
        self.warn_of_idle_fields(sprite, &frames);
        let count = frames.timeline.durations.len();
        self.reporter.charge(count, &self.node.span);

        // The clips of a grid depend on which of its frames are empty, so the pixels are made reachable first.
        sprite.sheet = Arc::new(Sheet { canvas: frames.timeline.canvas, source, ..Sheet::default() });
        let (shown, takes) = read_takes(self, sprite, &frames)?;
        let mut clips = Clips::new(&frames.timeline.durations[..shown], &takes);
        if let Some(name) = &sprite.clip {
            clips.resting = clips.require(self.id, name).map_err(|why| self.at(&["clip"]).error(why))?;
        }

        let is_strip = frames.columns.is_some() && sprite.frame_size.is_none();
        let sheet = Arc::get_mut(&mut sprite.sheet).expect("it has just been made");
        sheet.is_plain = is_strip && !clips.any() && sprite.pivot.is_none() && sprite.scale.is_none();
        sheet.pivots = sprite.pivot.map_or_else(|| frames.timeline.pivots(), |pivot| vec![pivot.into(); count]);
        sheet.clips = clips;
        Ok(())
    }

    fn rows(&self, sprite: &SpriteDef) -> Result<(Source, Frames), LoadError> {
        let side = limits::IMAGE_SIDE as usize;
        let width = widest(&sprite.rows);
        let count = usize::from(sprite.frames);
        let too_large = format!("this sprite is larger than the limit of {side} × {side} pixels");
        self.require(width.max(sprite.rows.len()) <= side, &["rows"], &too_large)?;
        let uneven = format!("rows {width} wide can't be cut into {count} equal frames");
        self.require(sprite.frame_size.is_some() || width.is_multiple_of(count), &["frames"], &uneven)?;
        let (cells, frames) = self.grid(sprite, [width as u32, sprite.rows.len() as u32])?;
        Ok((Source::Rows(cells), frames))
    }

    fn png(&self, sprite: &SpriteDef, file: &Asset) -> Result<(Source, Frames), LoadError> {
        let size = file.image_size().map_err(|why| self.at(&["file"]).error(why))?;
        let (cells, frames) = self.grid(sprite, size)?;
        Ok((Source::Png(file.clone(), cells), frames))
    }

    /// Cuts an image into a grid of the sprite's `frame_size`, or else into one row of its `frames`.
    fn grid(&self, sprite: &SpriteDef, [width, height]: [u32; 2]) -> Result<(Vec<Cell>, Frames), LoadError> {
        let mut cells = Vec::new();
        let (canvas, columns) = if let Some((across, down)) = sprite.frame_size {
            let size = [across, down].map(u32::from);
            let [margin, spacing] = [sprite.margin, sprite.spacing].map(u32::from);
            let fitting = |room: u32, side: u32| (room + spacing).saturating_sub(margin) / (side + spacing).max(1);
            let columns = fitting(width, size[0]);
            let count = columns * fitting(height, size[1]);
            let none_fit = format!("no frame of {across} × {down} can be cut from {width} × {height} pixels");
            self.require(count > 0 && !size.contains(&0), &["frame_size"], &none_fit)?;
            let too_many = format!("this makes {count} frames, past the limit of {}", limits::FRAMES);
            self.require(count as usize <= limits::FRAMES, &["frame_size"], &too_many)?;
            for index in 0..count {
                let place = [index % columns, index / columns];
                let corner = [0, 1].map(|axis| margin + place[axis] * (size[axis] + spacing));
                cells.push(Cell { corner, size, ..Cell::default() });
            }
            (size, columns)
        } else {
            let count = u32::from(sprite.frames);
            self.require(count > 0, &["frames"], "`frames` must be at least 1")?;
            let size = [(width / count).max(1), height];
            cells.extend((0..count).map(|index| Cell { corner: [index * width / count, 0], size, ..Cell::default() }));
            (size, count)
        };
        let timeline = Timeline { canvas, durations: vec![sprite.rate.recip(); cells.len()], ..Timeline::default() };
        Ok((cells, Frames { timeline, columns: Some(columns) }))
    }

    fn aseprite(&self, file: &Asset) -> Result<(Source, Frames), LoadError> {
        let document = Document::parse(&file.bytes).map_err(|why| self.at(&["file"]).error(file.undrawable(why)))?;
        self.reporter.charge(document.chunks + file.bytes.len() / 1024, &self.node.span);
        let frames = Frames { timeline: document.timeline.clone(), columns: None };
        Ok((Source::Aseprite(file.clone(), document.into()), frames))
    }

    fn json(&self, sprite: &SpriteDef, file: &Asset) -> Result<(Source, Frames), LoadError> {
        let span = self.at(&["file"]);
        let refuse =
            |why| span.error(format!("`{}` is not the JSON of a sprite sheet that can be drawn: {why}", file.path));
        let data = json::parse(&file.bytes, sprite.rate.recip()).map_err(refuse)?;
        self.reporter.charge(file.bytes.len() / 16, span);

        let image = self.image_of(file, data.image.as_deref())?;
        let [width, height] = image.image_size().map_err(|why| span.error(why))?;
        for (number, cell) in (1..).zip(&data.cells) {
            let [across, down] = if cell.is_turned { [cell.size[1], cell.size[0]] } else { cell.size };
            if cell.corner[0].saturating_add(across) > width || cell.corner[1].saturating_add(down) > height {
                let error = refuse(format!("frame {number} is outside `{}`, which is {width} × {height}", image.path));
                return Err(error.help("export the sheet and its JSON together again").into());
            }
        }
        Ok((Source::Png(image, data.cells), Frames { timeline: data.timeline, columns: None }))
    }

    /// The PNG that the JSON in `file` has `named`. Aseprite may write where it was on the artist's disk, and files
    /// get renamed, so it is also looked for beside the JSON, by its own name and then by the JSON's.
    fn image_of(&self, file: &Asset, named: Option<&str>) -> Result<Asset, LoadError> {
        let span = self.at(&["file"]);
        let (folder, own_name) = file.path.rsplit_once('/').unwrap_or_default();
        let named = named.map(|path| path.replace('\\', "/"));
        let namesake = format!("{}.png", own_name.rsplit_once('.').unwrap_or_default().0);
        let names = [named.as_deref(), named.as_deref().and_then(|path| path.rsplit('/').next()), Some(&namesake)];
        let paths: Vec<_> = names.into_iter().flatten().map(|name| format!("@{folder}/{name}")).collect();
        let found = paths.iter().find(|path| self.resolver.has_file(path, span));
        let path = found.unwrap_or(&paths[paths.len() / 2]);
        let image = self.resolver.asset(path, span)?;
        self.require(image.is_image(), &["file"], &format!("its sheet `{}` must be a PNG", image.path))?;
        Ok(image)
    }

    /// Warns of each field that is written and has no effect.
    fn warn_of_idle_fields(&self, sprite: &SpriteDef, frames: &Frames) {
        let (idle, reason): (&[&str], _) = match (frames.columns, sprite.frame_size) {
            (None, _) => (&GRID_FIELDS, "the file has its own frames and durations"),
            (_, Some(_)) => (&["frames"], "`frame_size` decides how many there are"),
            (_, None) => (&["margin", "spacing"], "there is no `frame_size`"),
        };
        for field in idle {
            if let Some(node) = self.node.get(field) {
                self.reporter.add(node.span.warning(format!("`{field}` has no effect, since {reason}")));
            }
        }
    }

    /// Fails with `message` at the field `path`, unless `holds`.
    pub fn require(&self, holds: bool, path: &[&str], message: &str) -> Result<(), LoadError> {
        if holds { Ok(()) } else { Err(self.at(path).error(message).into()) }
    }

    /// Where the field `path` is, or as near to it as was written.
    pub fn at(&self, path: &[&str]) -> &Span {
        &self.node.nearest_to(path).span
    }
}
