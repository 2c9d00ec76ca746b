//! A definition's stats at each of its levels.

use crate::{
    common::limits,
    deserialize::{NodeMark, ReadAs, ReadContext},
    merge::{KindInfo, Registry},
    parse::{Node, NodeData, round_off},
    types::{Stat, StatInfo, Stats},
};
use serde::{Deserialize, de::IgnoredAny};
use std::collections::BTreeMap;

/// The levels of a kind that is meant to stack, where nothing says how many.
const DEFAULT_STACK_LEVELS: u32 = 99;

#[derive(Default, Deserialize)]
#[serde(default)]
struct LevelFields {
    max_level: Option<u32>,
    growth: BTreeMap<Stat, f64>,
    /// A cell may be an operator, so it is taken from the tree.
    levels: BTreeMap<u32, BTreeMap<Stat, IgnoredAny>>,
}

/// A row for each level of the definition in `node`.
pub fn read_levels(node: &Node, kind: &KindInfo, registry: &Registry, context: &ReadContext) -> Vec<Stats> {
    let written = |info: &StatInfo| {
        read_stat(node.get(&info.name).filter(|_| kind.has_stats())?, info, info.default.into(), context)
    };
    let base: Vec<f64> = registry.stats.iter().map(|info| written(info).unwrap_or(info.default.into())).collect();
    let first = Stats(base.iter().map(|&stat| stat as f32).collect());
    context.reporter.charge(base.len(), &node.span);
    if !kind.has_levels() {
        return vec![first];
    }
    let LevelFields { max_level, growth, levels } = context.read(node, ReadAs::SomeFields).unwrap_or_default();
    let usual = if matches!(&*kind.name, "Status" | "Passive") { DEFAULT_STACK_LEVELS } else { 1 };
    let highest = max_level.or(levels.keys().max().copied()).unwrap_or(usual).clamp(1, limits::LEVELS);
    let out_of_range = |level| !(1..=limits::LEVELS).contains(&level);
    let range = format!("levels run from 1 to the limit of {}", limits::LEVELS);
    if let Some(written) = node.get("max_level").filter(|_| max_level.is_some_and(out_of_range)) {
        context.reject(written, written.error(&range));
    }
    let grown =
        |stat: Stat, level| grow(stat, base[usize::from(stat.0)], growth.get(&stat).copied().unwrap_or(0.0), level);
    context.reporter.charge(base.len() * highest as usize, &node.span);
    let mut rows = vec![first; highest as usize];
    for (level, row) in (1..).zip(&mut rows) {
        for &stat in growth.keys() {
            let info = &registry.stats[usize::from(stat.0)];
            row[stat] = (grown(stat, level) as f32).clamp(info.min, info.max);
        }
    }
    for (key, row) in node.get("levels").into_iter().flat_map(Node::entries) {
        let Some((&level, stats)) = key.parse().ok().and_then(|level| levels.get_key_value(&level)) else { continue };
        if out_of_range(level) {
            context.reporter.add(row.key.error(&range));
        } else if level > highest {
            context
                .reporter
                .add(row.key.warning(format!("level {level} is never reached, because `max_level` is {highest}")));
        } else {
            for &stat in stats.keys() {
                let info = &registry.stats[usize::from(stat.0)];
                let cell =
                    row.value.get(&info.name).and_then(|cell| read_stat(cell, info, grown(stat, level), context));
                cell.into_iter().for_each(|cell| rows[level as usize - 1][stat] = cell as f32);
            }
        }
    }
    rows
}

/// `base` at `level`. Times shrink as their rate grows, and counts go up in whole steps.
fn grow(stat: Stat, base: f64, growth: f64, level: u32) -> f64 {
    // Without the nudge, 0.29 × 100 would floor to 28.
    const NUDGE: f64 = 1e-9;
    let gain = growth * f64::from(level - 1);
    match stat {
        Stat::COOLDOWN | Stat::REHIT | Stat::WINDUP | Stat::ENDLAG => base / (1.0 + gain).max(NUDGE),
        Stat::COUNT | Stat::PIERCE => base + (gain + NUDGE).floor(),
        _ => base * (1.0 + gain),
    }
}

/// The stat written at `node`, where an operator works on `beneath`.
fn read_stat(node: &Node, info: &StatInfo, beneath: f64, context: &ReadContext) -> Option<f64> {
    let number = match node.data {
        NodeData::Change { times, plus } => round_off(beneath * times + plus),
        _ => context.read(node, ReadAs::Value).or_else(|| {
            context.mark(node, NodeMark::Skipped);
            None
        })?,
    };
    let StatInfo { name, min, max, .. } = info;
    if !(*min..=*max).contains(&(number as f32)) {
        let bound = if (number as f32) < *min { format!("at least {min}") } else { format!("at most {max}") };
        context.reject(node, node.error(format!("`{name}` must be {bound}, but is {number}")));
        return None;
    }
    context.mark(node, NodeMark::Number(number));
    Some(number)
}
