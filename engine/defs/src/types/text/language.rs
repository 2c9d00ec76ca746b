//! Which language is nearest to which, and how each counts. The data is CLDR's.

use fixed_decimal::Decimal;
use icu_locale::{DataLocale, LanguageIdentifier, Locale, LocaleExpander, LocaleFallbacker};
use icu_plurals::{PluralCategory, PluralRuleType, PluralRules};
use std::cmp::Reverse;

/// The keyword of each plural category.
pub const PLURAL_CATEGORIES: [(&str, PluralCategory); 6] = [
    ("zero", PluralCategory::Zero),
    ("one", PluralCategory::One),
    ("two", PluralCategory::Two),
    ("few", PluralCategory::Few),
    ("many", PluralCategory::Many),
    ("other", PluralCategory::Other),
];

/// The `pt` of `pt-BR`.
fn language_of(tag: &str) -> &str {
    tag.split(['-', '_']).next().unwrap_or_default()
}

/// Reads a tag such as `pt-BR`, or as much of its start as is well formed.
fn parse(tag: &str) -> Option<LanguageIdentifier> {
    let whole = Locale::try_from_str(&tag.replace('_', "-"));
    let locale = whole.or_else(|_| Locale::try_from_str(language_of(tag)));
    Some(locale.ok()?.id)
}

/// `language` with the script and the region that it most likely means: `zh-TW` is `zh-Hant-TW`.
fn in_full(mut language: LanguageIdentifier) -> LanguageIdentifier {
    const { LocaleExpander::new_common() }.maximize(&mut language);
    language
}

/// `language`, and then each that it inherits from: `es-MX`, `es-419`, `es`.
fn lineage(language: &LanguageIdentifier) -> Vec<DataLocale> {
    let mut fallback = LocaleFallbacker::new().for_config(Default::default()).fallback_for(language.into());
    let mut lineage = Vec::new();
    while !fallback.get().is_unknown() {
        lineage.push(*fallback.get());
        fallback.step();
    }
    lineage
}

/// The one of `tags` that a reader of `wanted` is best served by, unless all are foreign to them.
///
/// The script counts first, then the region, then how closely the two are related.
pub fn nearest_language<'a>(wanted: &str, tags: impl Iterator<Item = &'a str> + Clone) -> Option<&'a str> {
    // Screens ask every frame, and most texts have a language only once.
    let mut variants = tags.clone().filter(|tag| language_of(tag) == language_of(wanted));
    if let (Some(only), None) = (variants.next(), variants.next()) {
        return Some(only);
    }
    let wanted = in_full(parse(wanted)?);
    let ancestors = lineage(&wanted);
    let ranked = tags.filter_map(|tag| {
        let written = parse(tag)?;
        let offered = in_full(written.clone());
        let own = lineage(&written);
        // Steps up from the wanted language to the ancestor that they share, and then down to the offered one.
        let mut shared = ancestors.iter().enumerate();
        let steps = shared.find_map(|(up, ancestor)| Some((up, own.iter().position(|it| it == ancestor)?)));
        if steps.is_none() && offered.language != wanted.language {
            return None;
        }
        let is_same = (offered.language == wanted.language, offered.script == wanted.script);
        let rank = (is_same, offered.region == wanted.region, steps.map(Reverse), written.region.is_none());
        Some((Reverse(rank), tag))
    });
    Some(ranked.min()?.1)
}

/// The rules by which one language picks a word's form for a number.
pub struct Plurals(Option<PluralRules>);

impl Plurals {
    /// The rules of `tag`, for counts or else for places in an order.
    pub fn of(tag: &str, is_ordinal: bool) -> Self {
        let kind = if is_ordinal { PluralRuleType::Ordinal } else { PluralRuleType::Cardinal };
        Self(parse(tag).and_then(|language| PluralRules::try_new((&language).into(), kind.into()).ok()))
    }

    /// The keyword of the form for `number`, as it is written: English has "1 mile", but "1.0 miles".
    pub fn form(&self, number: &str) -> &'static str {
        let category = self.0.as_ref().zip(number.parse::<Decimal>().ok()).map(|(rules, it)| rules.category_for(&it));
        PLURAL_CATEGORIES.iter().find(|(_, it)| Some(*it) == category).map_or("other", |(keyword, _)| keyword)
    }
}
