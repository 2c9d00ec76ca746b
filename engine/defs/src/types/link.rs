//! References from one definition to another.

use std::marker::PhantomData;

/// The index of a definition in one [`Content`]. It means nothing in another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct DefId(pub u32);

/// An id in a RON field, checked to name a definition whose [`Spec`] holds a `T`.
#[derive(Debug)]
pub struct Link<T> {
    /// The definition that it names.
    pub id: DefId,
    pub(super) kind: PhantomData<fn() -> T>,
}

impl<T> Clone for Link<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Link<T> {}
