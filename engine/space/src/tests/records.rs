use super::{Scenario, scenario::terrain};
use crate::nav::{FlowField, FlowFieldState, Follower, FollowerState, Planner, Stuck};
use crate::tiles::cells_between;
use crate::tiles::tests::{WALL, any_cell, drawn};
use crate::{Crowd, CrowdLayout, IVec2, InvalidState, Simd, Tiles, Traits, Vec2, ivec2, vec2};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;
use rmpv::Value;
use serde::{Deserialize, Serialize, de::DeserializeOwned};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Records {
    layout: CrowdLayout,
    members: Vec<(u32, Vec2, Traits)>,
    fields: Vec<FlowFieldState>,
    followers: Vec<FollowerState>,
}

fn save(scenario: &Scenario) -> Records {
    Records {
        layout: scenario.crowd.layout(),
        members: scenario.members(),
        fields: scenario.goals[0]
            .fields
            .iter()
            .map(|(_, field)| field.state(terrain(&scenario.tiles, &scenario.links)))
            .collect(),
        followers: scenario.followers.iter().map(Follower::state).collect(),
    }
}

/// A copy of `original` in which all that belongs to this crate is made anew.
fn restore(original: &Scenario, records: &Records) -> Result<Scenario, InvalidState> {
    let mut copy = original.clone();
    let size = original.tiles.size();
    copy.tiles = Tiles::new(size.x, size.y, original.tiles.side());
    for cell in cells_between(IVec2::ZERO, size - 1) {
        copy.tiles.set(cell, original.tiles.get(cell));
    }
    copy.planner = Planner::default();
    copy.crowd = Crowd::restore(&records.layout, &records.members)?;
    for ((_, field), state) in copy.goals[0].fields.iter_mut().zip(&records.fields) {
        *field = FlowField::restore(state, terrain(&copy.tiles, &copy.links))?;
    }
    copy.followers = records.followers.iter().map(Follower::restore).collect::<Result<_, _>>()?;
    Ok(copy)
}

fn encode(record: &impl Serialize) -> Vec<u8> {
    rmp_serde::to_vec_named(record).unwrap()
}

#[test]
fn a_restored_scenario_continues_identically() {
    for seed in 0..9 {
        let mut rng = Pcg32::seed_from_u64(seed);
        let mut original = Scenario::new(seed);
        let mut copy = original.clone();
        for tick in 0..500 {
            let records = save(&original);
            if tick == 0 || rng.random_bool(0.08) {
                copy = restore(&copy, &rmp_serde::from_slice(&encode(&records)).unwrap()).unwrap();
            }
            assert!(save(&copy) == records, "seed {seed}, tick {tick}");
            original.tick();
            copy.tick();
            assert_eq!((copy.digest, copy.stuck), (original.digest, original.stuck), "seed {seed}, tick {tick}");
        }
    }
}

/// Damages one value somewhere inside `value`.
fn damage(value: &mut Value, rng: &mut Pcg32) {
    match value {
        Value::Map(fields) => {
            let index = rng.random_range(0..fields.len());
            damage(&mut fields[index].1, rng);
        }
        Value::Array(items) if !items.is_empty() => {
            let index = rng.random_range(0..items.len());
            let other = rng.random_range(0..items.len());
            match rng.random_range(0..16) {
                0 => items.truncate(index),
                1 => items.push(items[index].clone()),
                2 => items.swap(index, other),
                3 => items[index] = items[other].clone(),
                4 => items[index] = Value::Nil,
                _ => damage(&mut items[index], rng),
            }
        }
        Value::Binary(bytes) if !bytes.is_empty() => {
            let index = rng.random_range(0..bytes.len());
            match rng.random_range(0..8) {
                0 => bytes.truncate(index),
                1 => bytes[index] = rng.random(),
                _ => bytes[index] ^= 1 << rng.random_range(0..8),
            }
        }
        Value::Integer(number) => {
            let old = number.as_u64().unwrap_or(0);
            let near = [old.wrapping_add(1), old.wrapping_sub(1), rng.random_range(0..=old)];
            let choices = [near, [0, 1, 1 << 20], [i32::MAX as u64, u32::MAX.into(), u64::MAX]].concat();
            *value = choices[rng.random_range(0..choices.len())].into();
        }
        Value::F32(number) => {
            let choices =
                [f32::NAN, f32::INFINITY, f32::MAX, f32::MIN, 1e6, 1e-40, 0.0, -0.0, -*number, *number + 30.0];
            *number = choices[rng.random_range(0..choices.len())];
        }
        Value::Boolean(flag) => *flag = !*flag,
        _ => {}
    }
}

/// A damaged copy of `record`, or the record itself if the damage makes it unreadable.
fn damaged<T: Clone + Serialize + DeserializeOwned>(record: &T, rng: &mut Pcg32) -> T {
    let mut value = rmpv::decode::read_value(&mut &encode(record)[..]).unwrap();
    for _ in 0..rng.random_range(1..3) {
        damage(&mut value, rng);
    }
    let mut bytes = Vec::new();
    rmpv::encode::write_value(&mut bytes, &value).unwrap();
    rmp_serde::from_slice(&bytes).unwrap_or_else(|_| record.clone())
}

#[test]
fn a_damaged_record_is_refused_or_harmless() {
    let mut refused = 0;
    let mut accepted = 0;
    for seed in [0, 1, 3, 4] {
        let rng = &mut Pcg32::seed_from_u64(seed);
        let mut original = Scenario::new(seed);
        for _ in 0..600 {
            original.tick();
            let sound = save(&original);
            let mut records = sound.clone();
            let member = rng.random_range(0..records.members.len());
            match rng.random_range(0..8) {
                0 => records.layout = damaged(&sound.layout, rng),
                1 => records.members[member] = damaged(&sound.members[member], rng),
                2 | 3 => records.followers[member % 6] = damaged(&sound.followers[member % 6], rng),
                _ => records.fields[member % 2] = damaged(&sound.fields[member % 2], rng),
            }
            if records == sound {
                continue;
            }
            let Ok(mut copy) = restore(&original, &records) else {
                refused += 1;
                continue;
            };
            accepted += 1;
            copy.stuck = Stuck { recoveries: u32::MAX, teleports: u32::MAX };
            for _ in 0..6 {
                copy.tick();
                save(&copy);
            }
        }
    }
    assert!(refused > 300 && accepted > 300, "{refused} were refused and {accepted} accepted");
}

#[test]
fn a_layout_must_hold_each_member_once() {
    let members = [3, 5].map(|id| (id, vec2(id as f32, 0.0), Traits::inert(4.0)));
    let mut crowd = Crowd::default();
    crowd.insert(3, members[0].1, members[0].2);
    let problem = |members| Crowd::restore(&crowd.layout(), members).err().map(|error| error.to_string());
    assert_eq!(problem(&members[..1]), None);
    assert_eq!(problem(&members).unwrap(), "a crowd's layout leaves out a member");
    assert_eq!(problem(&members[1..]).unwrap(), "a crowd's layout names an id that is not a member");
}

#[test]
fn a_radius_of_negative_zero_is_restored() {
    let mut crowd = Crowd::default();
    let members: Vec<_> =
        (0..50).map(|id| (id, vec2(id as f32, 0.0), Traits::inert(if id == 0 { -0.0 } else { 9.0 }))).collect();
    members.iter().for_each(|&(id, at, traits)| crowd.insert(id, at, traits));
    crowd.tidy(Simd::best());
    let copy = Crowd::restore(&crowd.layout(), &members).unwrap();
    assert_eq!(encode(&copy.layout()), encode(&crowd.layout()));
}

#[test]
fn a_field_is_restored_only_on_a_map_of_its_own_size() {
    let tiles = drawn(&[".#.", "..."]);
    let mut field = FlowField::new((&tiles).into(), 1);
    field.update((&tiles).into(), &[(1, vec2(20.0, 20.0))]);
    let state = field.state((&tiles).into());
    assert_eq!(FlowField::restore(&state, (&tiles).into()).unwrap().aim(vec2(100.0, 20.0)), Some(vec2(100.0, 60.0)));
    assert!(FlowField::restore(&state, (&Tiles::new(9, 9, 10.0)).into()).is_err());

    let empty = &Tiles::new(0, 3, 40.0);
    assert!(FlowField::restore(&FlowField::new(empty.into(), i32::MAX).state(empty.into()), empty.into()).is_ok());
}

#[test]
fn an_idle_field_that_is_restored_behind_a_shut_door_sees_it_open_again() {
    let open = drawn(&[".#.", "..."]);
    let shut = drawn(&[".#.", ".#."]);
    let mut field = FlowField::new((&open).into(), 1);
    field.update((&open).into(), &[(1, vec2(20.0, 20.0))]);
    let mut copy = FlowField::restore(&field.state((&shut).into()), (&shut).into()).unwrap();
    copy.update((&open).into(), &[(1, vec2(20.0, 60.0))]);
    assert!(copy.aim(vec2(100.0, 20.0)).is_some());
}

#[test]
fn a_field_takes_little_more_than_a_byte_for_each_cell() {
    let mut rng = Pcg32::seed_from_u64(1);
    let mut tiles = Tiles::new(1024, 1024, 40.0);
    for _ in 0..100_000 {
        tiles.set(any_cell(&tiles, &mut rng), WALL);
    }
    let terrain = (&tiles).into();
    let mut field = FlowField::new(terrain, 1);
    for tick in 0..200 {
        let targets = [0, 1, 2].map(|key| (key, tiles.centre(ivec2(200 + 300 * key as i32, 300 + tick))));
        field.update(terrain, &targets);
    }
    let bytes = encode(&field.state(terrain));
    assert!(bytes.len() < 1_300_000, "it took {} bytes", bytes.len());
    assert!(FlowField::restore(&field.state(terrain), terrain).unwrap().state(terrain) == field.state(terrain));
}

/// Stored records must still open, so a change here needs a way to read the old form.
#[test]
fn the_stored_form_is_pinned() {
    let mut scenario = Scenario::new(1);
    let mut digest = 0_u64;
    for _ in 0..200 {
        scenario.tick();
        for byte in encode(&save(&scenario)) {
            digest = (digest ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
        }
    }
    assert_eq!(digest, 0x3f3f_697e_82e7_a822);
}
