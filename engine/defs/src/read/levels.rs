//! A definition's stats at each of its levels.

use crate::{
    common::{denoise, limits, round_off},
    deserialize::{NodeMark, ReadAs, ReadContext},
    merge::{KindInfo, Registry},
    parse::{Node, NodeData},
    types::{Stat, StatInfo, Stats},
};
use serde::{Deserialize, de::IgnoredAny};
use std::collections::BTreeMap;

/// How many levels a `Status` or a `Passive` has if it doesn't say. Other attachments have one.
const DEFAULT_STACK_LEVELS: u32 = 99;

#[derive(Default, Deserialize)]
#[serde(default)]
struct LevelFields {
    max_level: Option<u32>,
    growth: BTreeMap<Stat, f64>,
    /// Only the keys are read here. A cell may be an operator, so its value is taken from the tree.
    levels: BTreeMap<u32, BTreeMap<Stat, IgnoredAny>>,
}

/// A row for each level of the definition in `node`.
pub fn read_levels(node: &Node, kind: &KindInfo, registry: &Registry, context: &ReadContext) -> Vec<Stats> {
    let base = read_base_stats(node, kind, registry, context);
    let first_row = Stats(base.as_slice().into());
    context.reporter.charge(base.len(), &node.span);
    if !kind.has_levels() {
        return vec![first_row];
    }

    let fields: LevelFields = context.read(node, ReadAs::SomeFields).unwrap_or_default();
    let highest = highest_level(node, kind, &fields, context);
    let grown = |stat: Stat, level: u32| {
        let growth = fields.growth.get(&stat).copied().unwrap_or(0.0);
        grow(stat, base[usize::from(stat.0)], growth, level)
    };
    context.reporter.charge(base.len() * highest as usize, &node.span);
    let mut rows = vec![first_row; highest as usize];
    for (level, row) in (1..).zip(&mut rows) {
        for &stat in fields.growth.keys() {
            let info = &registry.stats[usize::from(stat.0)];
            row[stat] = info.clamp(grown(stat, level));
        }
    }

    // The cells that are written under `levels` go on top of the growth.
    let Some(written_rows) = node.get("levels") else { return rows };
    for (key, written) in written_rows.entries() {
        let Ok(level) = key.parse::<u32>() else { continue };
        let Some(cells) = fields.levels.get(&level) else { continue };
        if !is_valid_level(level) {
            context.reporter.add(written.key.error(level_range_message()));
            continue;
        }
        if level > highest {
            let message = format!("level {level} is never reached, because `max_level` is {highest}");
            context.reporter.add(written.key.warning(message));
            continue;
        }
        for &stat in cells.keys() {
            let info = &registry.stats[usize::from(stat.0)];
            if let Some(cell) = written.value.get(&info.name)
                && let Some(value) = read_stat(cell, info, grown(stat, level), context)
            {
                rows[level as usize - 1][stat] = info.clamp(value);
            }
        }
    }
    rows
}

/// Every stat as the definition's own fields give it, or else at its default.
fn read_base_stats(node: &Node, kind: &KindInfo, registry: &Registry, context: &ReadContext) -> Vec<f64> {
    let mut base = Vec::with_capacity(registry.stats.len());
    for info in &registry.stats {
        let written = node.get(&info.name).filter(|_| kind.means_stat(node, &info.name));
        let value = written.and_then(|field| read_stat(field, info, info.default, context));
        base.push(value.unwrap_or(info.default) + 0.0);
    }
    base
}

/// The `max_level`, or else the highest row under `levels`, or else the kind's default.
fn highest_level(node: &Node, kind: &KindInfo, fields: &LevelFields, context: &ReadContext) -> u32 {
    if let Some(level) = fields.max_level
        && !is_valid_level(level)
        && let Some(written) = node.get("max_level")
    {
        context.reject(written, written.error(level_range_message()));
    }
    let highest_row = fields.levels.keys().max().copied();
    let default = if matches!(&*kind.name, "Status" | "Passive") { DEFAULT_STACK_LEVELS } else { 1 };
    fields.max_level.or(highest_row).unwrap_or(default).clamp(1, limits::LEVELS)
}

fn is_valid_level(level: u32) -> bool {
    (1..=limits::LEVELS).contains(&level)
}

fn level_range_message() -> String {
    format!("levels run from 1 to the limit of {}", limits::LEVELS)
}

/// What a stat of `base` grows to at `level`. Delays get shorter, and counts go up in whole steps.
fn grow(stat: Stat, base: f64, growth: f64, level: u32) -> f64 {
    // Without the nudge, 0.29 × 100 would floor to 28.
    const NUDGE: f64 = 1e-9;
    let gain = growth * f64::from(level - 1);
    let grown = match stat {
        Stat::COOLDOWN | Stat::REHIT | Stat::WINDUP | Stat::ENDLAG => base / (1.0 + gain).max(NUDGE),
        Stat::COUNT | Stat::PIERCE => base + (gain + NUDGE).floor(),
        _ => base * (1.0 + gain),
    };
    match stat.least_after_penalties() {
        Some(least) if base > 0.0 => denoise(grown).max(least.min(base)),
        _ => denoise(grown),
    }
}

/// The stat written at `node`. If that is `Times` or `Plus`, it is applied to `operand`.
fn read_stat(node: &Node, info: &StatInfo, operand: f64, context: &ReadContext) -> Option<f64> {
    let number = if let NodeData::Change { times, plus } = node.data {
        round_off(operand * times + plus)
    } else if let Some(number) = context.read(node, ReadAs::Value) {
        number
    } else {
        context.mark(node, NodeMark::Skipped);
        return None;
    };
    let StatInfo { name, min, max, .. } = info;
    if !(*min..=*max).contains(&number) {
        let bound = if number < *min { format!("at least {min}") } else { format!("at most {max}") };
        context.reject(node, node.error(format!("`{name}` must be {bound}, but is {number}")));
        return None;
    }
    context.mark(node, NodeMark::Number(number));
    Some(number)
}
