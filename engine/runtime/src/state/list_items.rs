//! Counting what encoded records hold, before any memory is spent on them.

use serde::de::{DeserializeSeed, Deserializer, Error, IgnoredAny, MapAccess, SeqAccess, Visitor};
use std::fmt;

/// The most items that the lists of one state may hold. An item can take one byte in a file and dozens in memory, so
/// the limit on bytes is not enough. A real match passes that limit first.
const MOST: usize = 20_000_000;

/// Reads one value, keeps none of it, and adds the items of all its lists to a count that must stay within [`MOST`].
pub(super) struct CountItems<'a>(pub &'a mut usize);

impl<'de> DeserializeSeed<'de> for CountItems<'_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, reader: D) -> Result<(), D::Error> {
        reader.deserialize_any(self)
    }
}

macro_rules! ignore {
    ($($method:ident: $type:ty),*) => {$(
        fn $method<E>(self, _: $type) -> Result<(), E> {
            Ok(())
        }
    )*};
}

impl<'de> Visitor<'de> for CountItems<'_> {
    type Value = ();

    fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str("plain data")
    }

    ignore!(visit_bool: bool, visit_i64: i64, visit_u64: u64, visit_f64: f64, visit_str: &str, visit_bytes: &[u8]);

    fn visit_unit<E>(self) -> Result<(), E> {
        Ok(())
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<(), A::Error> {
        *self.0 += list.size_hint().unwrap_or(0);
        if *self.0 > MOST {
            return Err(Error::custom(format!("its lists pass the limit of {MOST} items")));
        }
        while list.next_element_seed(CountItems(self.0))?.is_some() {}
        Ok(())
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<(), A::Error> {
        while map.next_key::<IgnoredAny>()?.is_some() {
            map.next_value_seed(CountItems(self.0))?;
        }
        Ok(())
    }
}
