//! The finished content: every definition, merged, checked and linked.

use super::{
    def::Def,
    kinds::SpriteDef,
    link::{DefId, Link},
    spec::Family,
    stat::{Stat, StatInfo},
    text::Text,
};
use crate::common::{Diagnostic, Place, Scripts, pack_of, qualify};
use std::{
    collections::{BTreeMap, HashMap},
    ops::Index,
    sync::Arc,
};

/// A loaded pack.
#[derive(Clone, Debug)]
pub struct PackInfo {
    /// The first half of its definitions' ids.
    pub id: Arc<str>,
    /// What players see.
    pub name: Text,
    /// The version in its `mod.ron`.
    pub version: semver::Version,
    /// The packs that its `mod.ron` needs, or can use if they are there.
    pub needs: Vec<Arc<str>>,
}

/// Everything that a set of packs defines. Abstract and disabled definitions are left out.
#[derive(Debug, Default)]
pub struct Content {
    /// The packs that it is made of, in load order.
    pub packs: Vec<PackInfo>,
    /// Indexed by [`Stat`]: the built-in stats, then those that packs declare.
    pub stats: Vec<StatInfo>,
    /// The source of every script, by `pack/path/file.luau`. The library's pack is `scripts`.
    pub scripts: BTreeMap<Arc<str>, Arc<str>>,
    /// A hash of its values, scripts and assets. Where the packs are and how their RON is laid out don't affect it.
    pub hash: u64,
    pub(crate) script_files: Scripts,
    /// The hash of each asset that a definition names.
    pub(crate) assets: BTreeMap<Arc<str>, u64>,
    pub(crate) defs: Vec<Def>,
    pub(crate) by_id: HashMap<Arc<str>, DefId>,
}

impl Content {
    /// Every definition, in load order.
    pub fn defs(&self) -> impl ExactSizeIterator<Item = (DefId, &Def)> {
        self.defs.iter().enumerate().map(|(index, def)| (DefId(index as u32), def))
    }

    /// The definition with the full id `id`.
    pub fn find(&self, id: &str) -> Option<DefId> {
        self.by_id.get(id).copied()
    }

    /// The sprite that `name` means in a text of `owner`.
    pub fn sprite_beside(&self, owner: DefId, name: &str) -> Option<DefId> {
        self.find(&qualify(pack_of(&self[owner].id), name)).filter(|&id| self.get::<SpriteDef>(id).is_some())
    }

    /// The fields of `id`, if it is of `T`'s family.
    #[inline]
    pub fn get<T: Family>(&self, id: DefId) -> Option<&T> {
        T::of(&self[id].spec)
    }

    /// Every definition of `T`'s family, in load order.
    pub fn all<'a, T: Family + 'a>(&'a self) -> impl Iterator<Item = (DefId, &'a T)> {
        self.defs().filter_map(|(id, def)| Some((id, T::of(&def.spec)?)))
    }

    /// Line `line` of the script whose key is `script`, in its real file.
    pub fn script_place(&self, script: &str, line: usize) -> Place {
        match self.script_files.get(script) {
            Some(file) => file.line(line).place(),
            None => Place { line, ..Place::whole(script) },
        }
    }

    /// An error in a script, which is shown like any other.
    pub fn script_error(&self, script: &str, line: usize, message: &str) -> Diagnostic {
        Diagnostic::error(self.script_place(script, line), message)
    }

    /// The stat that RON and scripts call `name`.
    pub fn stat(&self, name: &str) -> Option<Stat> {
        self.stats.iter().position(|stat| *stat.name == *name).map(|index| Stat(index as u16))
    }
}

impl Index<DefId> for Content {
    type Output = Def;

    #[inline]
    fn index(&self, id: DefId) -> &Def {
        &self.defs[id.0 as usize]
    }
}

impl<T: Family> Index<Link<T>> for Content {
    type Output = T;

    fn index(&self, link: Link<T>) -> &T {
        self.get(link.id).expect("links are checked as content loads")
    }
}
