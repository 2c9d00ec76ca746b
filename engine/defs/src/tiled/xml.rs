//! Reads Tiled's XML into the structs that its JSON is read into.

use super::{
    Document, Fault,
    cells::Data,
    document::{Chunk, Frame, Layer, Map, Object, Point, Project, Template, Text, Tile, Tiles, Tileset},
    element::Element,
    properties::PropertyList,
};

impl Document for Map {
    const NAME: &str = "map";

    fn from_xml(element: &Element) -> Result<Self, Fault> {
        Ok(Self {
            orientation: element.required("orientation")?,
            renderorder: element.string("renderorder"),
            width: element.required("width")?,
            height: element.required("height")?,
            tilewidth: element.required("tilewidth")?,
            tileheight: element.required("tileheight")?,
            infinite: element.flag("infinite").unwrap_or(false),
            backgroundcolor: element.optional("backgroundcolor")?,
            parallaxoriginx: element.or_default("parallaxoriginx")?,
            parallaxoriginy: element.or_default("parallaxoriginy")?,
            class: element.string("class"),
            properties: PropertyList::from_xml(element)?,
            tilesets: element.each("tileset", Tileset::from_xml)?,
            layers: layers(element)?,
            start: element.start,
        })
    }
}

impl Document for Tileset {
    const NAME: &str = "tileset";

    fn from_xml(element: &Element) -> Result<Self, Fault> {
        let (image, transparentcolor) = image(element)?;
        Ok(Self {
            firstgid: element.or_default("firstgid")?,
            source: element.optional("source")?,
            name: element.string("name"),
            class: element.string("class"),
            tilewidth: element.or_default("tilewidth")?,
            tileheight: element.or_default("tileheight")?,
            margin: element.or_default("margin")?,
            spacing: element.or_default("spacing")?,
            image,
            transparentcolor,
            tileoffset: element.child("tileoffset").map(point).transpose()?.unwrap_or_default(),
            objectalignment: element.string("objectalignment"),
            tilerendersize: element.string("tilerendersize"),
            fillmode: element.string("fillmode"),
            properties: PropertyList::from_xml(element)?,
            tiles: Tiles(element.each("tile", tile)?),
            start: element.start,
            ..Self::default()
        })
    }
}

impl Document for Template {
    const NAME: &str = "template";

    fn from_xml(element: &Element) -> Result<Self, Fault> {
        let only = element.child("object").ok_or_else(|| element.fault("it has no <object>".into()))?;
        Ok(Self { tileset: element.child("tileset").map(Tileset::from_xml).transpose()?, object: object(only)? })
    }
}

impl Document for Project {
    const NAME: &str = "project";

    fn from_xml(element: &Element) -> Result<Self, Fault> {
        Err(element.fault("it is not JSON".into()))
    }
}

fn point(element: &Element) -> Result<Point, Fault> {
    Ok(Point { x: element.or_default("x")?, y: element.or_default("y")? })
}

/// The path and the transparent colour of the image in `owner`.
fn image(owner: &Element) -> Result<(Option<String>, Option<String>), Fault> {
    let Some(image) = owner.child("image") else { return Ok((None, None)) };
    if image.child("data").is_some() {
        return Err(image.fault("an image is embedded in it: save that as a PNG file of its own".into()));
    }
    // This is the one colour that is written with no `#`.
    let transparent = image.attribute("trans").map(|digits| format!("#{}", digits.trim_start_matches('#')));
    Ok((image.optional("source")?, transparent))
}

fn class(element: &Element) -> Option<String> {
    element.attribute("type").or(element.attribute("class")).map(String::from)
}

fn tile(element: &Element) -> Result<Tile, Fault> {
    let frame =
        |frame: &Element| Ok(Frame { tileid: frame.required("tileid")?, duration: frame.required("duration")? });
    let animation = element.child("animation").map(|frames| frames.each("frame", frame));
    Ok(Tile {
        id: element.required("id")?,
        class: class(element).unwrap_or_default(),
        image: image(element)?.0,
        x: element.or_default("x")?,
        y: element.or_default("y")?,
        width: element.or_default("width")?,
        height: element.or_default("height")?,
        animation: animation.transpose()?.unwrap_or_default(),
        objectgroup: element.child("objectgroup").map(layer).transpose()?.map(Box::new),
        properties: PropertyList::from_xml(element)?,
        start: element.start,
    })
}

fn layers(parent: &Element) -> Result<Vec<Layer>, Fault> {
    let is_layer = |child: &&Element| matches!(&*child.name, "layer" | "objectgroup" | "imagelayer" | "group");
    parent.children.iter().filter(is_layer).map(layer).collect()
}

fn layer(element: &Element) -> Result<Layer, Fault> {
    let (image, transparentcolor) = image(element)?;
    // Before layers had offsets, an image layer had a place.
    let old_offset = if element.name == "imagelayer" { point(element)? } else { Point::default() };
    let mut layer = Layer {
        name: element.string("name"),
        class: element.string("class"),
        visible: element.flag("visible"),
        opacity: element.optional("opacity")?,
        tintcolor: element.optional("tintcolor")?,
        mode: element.optional("mode")?,
        offsetx: element.optional("offsetx")?.unwrap_or(old_offset.x),
        offsety: element.optional("offsety")?.unwrap_or(old_offset.y),
        parallaxx: element.optional("parallaxx")?,
        parallaxy: element.optional("parallaxy")?,
        properties: PropertyList::from_xml(element)?,
        width: element.or_default("width")?,
        height: element.or_default("height")?,
        draworder: element.string("draworder"),
        objects: element.each("object", object)?,
        image: image.unwrap_or_default(),
        transparentcolor,
        repeatx: element.flag("repeatx").unwrap_or(false),
        repeaty: element.flag("repeaty").unwrap_or(false),
        layers: (element.name == "group").then(|| layers(element)).transpose()?,
        start: element.start,
        ..Layer::default()
    };
    if let Some(data) = element.child("data") {
        let encoding = data.attribute("encoding");
        layer.compression = data.string("compression");
        layer.chunks = data.each("chunk", |element| chunk(element, encoding))?;
        // An empty layer of an infinite map has neither chunks nor cells.
        if layer.chunks.is_empty() && !(data.gids.is_empty() && data.text.trim().is_empty()) {
            layer.data = Some(cells(data, encoding)?);
        }
    }
    Ok(layer)
}

fn chunk(element: &Element, encoding: Option<&str>) -> Result<Chunk, Fault> {
    Ok(Chunk {
        x: element.required("x")?,
        y: element.required("y")?,
        width: element.required("width")?,
        height: element.required("height")?,
        data: cells(element, encoding)?,
    })
}

fn cells(element: &Element, encoding: Option<&str>) -> Result<Data, Fault> {
    match encoding {
        None => Ok(Data::Plain(element.gids.clone())),
        Some("csv") => Ok(Data::Csv(element.text.clone())),
        Some("base64") => Ok(Data::Base64(element.text.clone())),
        Some(other) => Err(element.fault(format!("`{other:.20}` is not an encoding: choose CSV or Base64"))),
    }
}

fn object(element: &Element) -> Result<Object, Fault> {
    Ok(Object {
        id: element.or_default("id")?,
        template: element.optional("template")?,
        name: element.optional("name")?,
        class: class(element),
        x: element.or_default("x")?,
        y: element.or_default("y")?,
        width: element.optional("width")?,
        height: element.optional("height")?,
        rotation: element.optional("rotation")?,
        visible: element.flag("visible"),
        opacity: element.optional("opacity")?,
        gid: element.optional("gid")?,
        point: element.child("point").is_some(),
        ellipse: element.child("ellipse").is_some(),
        capsule: element.child("capsule").is_some(),
        polygon: element.child("polygon").map(points).transpose()?,
        polyline: element.child("polyline").map(points).transpose()?,
        text: element.child("text").map(text).transpose()?,
        properties: PropertyList::from_xml(element)?,
        start: element.start,
    })
}

fn text(element: &Element) -> Result<Text, Fault> {
    Ok(Text {
        text: element.text.clone(),
        pixelsize: element.optional("pixelsize")?,
        color: element.string("color"),
        bold: element.flag("bold").unwrap_or(false),
        wrap: element.flag("wrap").unwrap_or(false),
        halign: element.string("halign"),
        valign: element.string("valign"),
    })
}

fn points(element: &Element) -> Result<Vec<Point>, Fault> {
    let parse = |pair: &str| {
        let (x, y) = pair.split_once(',')?;
        Some(Point { x: x.parse().ok()?, y: y.parse().ok()? })
    };
    let pairs = element.attribute("points").unwrap_or_default().split_whitespace();
    pairs.map(|pair| parse(pair).ok_or_else(|| element.fault(format!("`{pair:.20}` is not a point")))).collect()
}
