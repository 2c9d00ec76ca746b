//! Checks that each clip which a look or an effect names is one that its sprite has.

use crate::{
    common::Reporter,
    merge::Drafts,
    types::{Content, Def, Link, Spec, SpriteDef, sprite::Source},
};

/// `content` must have all its definitions, so that their links lead to them.
pub fn check_clips(content: &Content, drafts: &Drafts, reporter: &Reporter) {
    for (_, def) in content.defs() {
        let Some((field, sprite, name)) = clip_of(def) else { continue };
        let found = match sprite.map(|link| (&content[link.id].id, content.get::<SpriteDef>(link.id))) {
            None => Err("a `clip` needs a `sprite`".into()),
            Some((id, Some(sprite))) if !matches!(sprite.sheet.source, Source::Nowhere) => {
                sprite.sheet.clips.require(id, name).map(drop)
            }
            // The sprite's own error has been reported.
            Some(_) => Ok(()),
        };
        if let Err(why) = found {
            reporter.add(drafts.all[&def.id].node.nearest_to(&[field, "clip"]).error(why));
        }
    }
}

/// The field of `def` that names a clip, with its sprite and the name.
fn clip_of(def: &Def) -> Option<(&'static str, Option<Link<SpriteDef>>, &str)> {
    if let Spec::Effect(effect) = &def.spec {
        let animation = effect.animation.as_ref()?;
        return Some(("animation", Some(animation.sprite), animation.clip.as_deref()?));
    }
    let look = def.look()?;
    Some(("look", look.sprite, look.clip.as_deref()?))
}
