//! RON, patches and zips: from a pack's bytes to a match that is drawn and heard.

use super::{
    mutate::{NUMBERS, Tokens, damage, pick},
    *,
};
use crate::support::Sandbox;
use defs::{Library, SoundDef};
use rand::{RngExt, seq::IndexedRandom};
use runtime::Match;
use sim::Input;

/// Loads `sources` in each way that the commands do. Returns whether they are sound.
fn load(sources: &Sources) -> bool {
    let library = Library::open(sources);
    let found = library.check(|_| Vec::new());
    for diagnostic in found.iter() {
        assert!(diagnostic.render().contains(if diagnostic.is_error() { "error" } else { "warning" }));
    }
    library.show(Some(MODE), "relic:sling.levels.4.damage");
    library.numbers(None);
    !found.has_errors()
}

/// Adds a copy of a definition, as a patch of it or as its heir.
fn derive(tokens: &mut Tokens, rng: &mut Pcg32) -> Option<()> {
    let start = tokens.find(rng, |at| tokens.at(at).starts_with(char::is_uppercase) && tokens.at(at + 2) == "id")?;
    let whole = tokens.item(start);
    let (kind, id, rest) = (tokens.at(start), tokens.at(start + 4), tokens.text((start + 5).min(whole.end)..whole.end));
    let heads = [
        format!("Patch(id: {id}"),
        format!("Patch(id: {id}, mode: \"vault\""),
        format!("Patch(all: {kind}"),
        format!("{kind}(id: \"heir\", like: {id}"),
    ];
    let mut copy = Tokens::of(&format!("{}{rest},", heads.choose(rng)?));
    for at in (0..copy.0.len()).rev() {
        let operator = match copy.at(at + 1).chars().next() {
            Some('0'..='9') => ["Times", "Plus"].choose(rng),
            Some('[') => ["Append", "Remove"].choose(rng),
            Some('{' | '(') => ["Replace", "Some"].choose(rng),
            _ => None,
        };
        if let Some(operator) = operator.filter(|_| copy.at(at) == ":" && rng.random_ratio(1, 3)) {
            let value = copy.item(at + 1);
            copy.put(value.clone(), &format!("{operator}({})", copy.text(value)));
        }
    }
    tokens.put(start..start, &copy.0.concat());
    Some(())
}

/// Beside some field, adds a number that the reference lists with it, so that fields which the game lacks are tried too.
fn add_field(tokens: &mut Tokens, rng: &mut Pcg32) -> Option<()> {
    let beside = tokens.find(rng, |at| tokens.at(at + 1) == ":")?;
    let sections = include_str!("../../../docs/reference/kinds.md").split("\n## ");
    let fitting: Vec<_> = sections.filter(|it| it.contains(&format!("\n| `{}` |", tokens.at(beside)))).collect();
    let rows = fitting.choose(rng)?.lines().map(|row| row.split(" | ").collect::<Vec<_>>());
    let numeric: Vec<_> =
        rows.filter(|row| row.len() == 4 && (row[1].contains("number") || row[2].contains(" to "))).collect();
    let (row, [a, b]) = (numeric.choose(rng)?, [(); 2].map(|()| pick(NUMBERS, rng)));
    let value = if row[1].starts_with('(') { format!("({a}, {b})") } else { a };
    tokens.put(beside..beside, &format!("{}: {value},", row[0].trim_matches(['|', ' ', '`'])));
    Some(())
}

fn text_of(name: &str) -> Tokens {
    Tokens::of(str::from_utf8(&game().iter().find(|file| file.0 == name).unwrap().1).unwrap())
}

fn game_with(name: &str, bytes: &[u8]) -> Sources {
    Sources::default().with_pack(game().into_iter().filter(|file| file.0 != name).chain([(name.into(), bytes.into())]))
}

#[test]
fn definitions_and_patches() {
    let original = Library::open(&Sources::default().with_pack(game())).content(Some(MODE)).unwrap();
    let (tokens, input) = (text_of("game.ron"), Input::default());
    let make = |rng: &mut Pcg32| {
        let mut tokens = tokens.clone();
        let changed = match rng.random_range(0..4) {
            0 => derive(&mut tokens, rng),
            1 | 2 => add_field(&mut tokens, rng),
            _ => None,
        };
        if changed.is_some() && rng.random_ratio(3, 4) { tokens.0.concat().into() } else { tokens.mutated(rng) }
    };
    fuzz("definitions", 300, make, |bytes| {
        let sources = game_with("game.ron", bytes);
        if !load(&sources) {
            return false;
        }
        let Ok(content) = Library::open(&sources).content(Some(MODE)) else { return false };
        for (id, sound) in content.all::<SoundDef>() {
            let mut mixer = view::Mixer::default();
            mixer.play(view::PlaySound::of(id), sound, None);
            assert!((0..200).all(|_| mixer.next(0.002).iter().all(|sample| sample.is_finite())));
        }
        // As an edit to a running match, and then from the start.
        let mut game = Match::new(original.clone(), setup()).unwrap();
        (0..60).for_each(|_| game.step(&[(0, input.clone())].into()));
        original.diff(&content);
        game.reload(content).ok();
        (0..10).for_each(|_| game.step(&[(0, input.clone())].into()));
        assert_sound(&game.world);
        App::new(launch(sources)).map(|mut app| play(&mut app, 25, 6.0)).is_ok()
    });
}

#[test]
fn manifests() {
    let tokens = Tokens::of(
        r#"Mod(id: "relic", name: {"en": "Relic", "zh": "遗物"}, version: "1.0.0", format: 1, description: "",
        needs: {"other": "*"}, optional: {"absent": ">=1, <3"}, conflicts: {"rival": "^1.2"})"#,
    );
    let other = [("mod.ron", r#"Mod(id: "other", name: "Other", version: "2.0.0", optional: {"rival": "*"})"#)];
    fuzz(
        "manifests",
        200,
        |rng| tokens.clone().mutated(rng),
        |bytes| load(&game_with("mod.ron", bytes).with_pack(other)),
    );
}

#[test]
fn values_on_the_command_line() {
    let tokens = text_of("game.ron");
    let make = |rng: &mut Pcg32| {
        let field = tokens.find(rng, |at| tokens.at(at + 1) == ":").unwrap();
        let owner = (0..=field).rfind(|&at| tokens.at(at) == "id").unwrap();
        let more = ["", "", "", ".1", ".0", ".99", ".\"", "..", ".a.b"].choose(rng).unwrap();
        let address = format!("relic:{}.{}{more}=", tokens.at(owner + 2).trim_matches('"'), tokens.at(field));
        let mut value = Tokens::of(&format!("(a:{})", tokens.text(tokens.item(field + 2))));
        value.mutate(rng);
        let value = value.0.concat();
        let mut bytes =
            (address + value.strip_prefix("(a:").and_then(|it| it.strip_suffix(')')).unwrap_or(&value)).into_bytes();
        if rng.random_ratio(1, 5) {
            damage(&mut bytes, rng);
        }
        bytes
    };
    let sources = Sources::default().with_pack(game());
    fuzz("sets", 200, make, |bytes| {
        let set = String::from_utf8_lossy(bytes);
        Library::open(&sources).show(None, set.split('=').next().unwrap());
        defs::check_set(&set).is_ok() & load(&sources.clone().with_set(set))
    });
}

#[test]
fn zips() {
    let sandbox = Sandbox::new();
    let make = |rng: &mut Pcg32| {
        let folders = ["", "", "relic/", "./", "字/", "a//", "a\\b\\", "/", "../", "C:/", "\0"];
        let (folder, odd) = (folders.choose(rng).unwrap(), folders.choose(rng).unwrap());
        let extra = (format!("{odd}{}", pick("extra.ron .", rng)), b"[]".to_vec());
        sandbox
            .zip("seed.zip", game().into_iter().map(|(name, bytes)| (format!("{folder}{name}"), bytes)).chain([extra]));
        let mut bytes = fs::read(sandbox.path("seed.zip")).unwrap();
        // Sizes, offsets and flags lie just after the signatures.
        let headers: Vec<_> = (0..bytes.len()).filter(|&at| bytes[at..].starts_with(b"PK")).collect();
        let mut rest = bytes.split_off(*headers.choose(rng).unwrap());
        let after = rest.split_off(rest.len().min(46));
        damage(&mut rest, rng);
        [bytes, rest, after].concat()
    };
    fuzz("zips", 300, make, |bytes| {
        sandbox.write("pack.zip", bytes);
        let sources = Sources { mods: vec![sandbox.path("pack.zip")], ..Sources::default() };
        for path in Library::open(&sources).packs().flat_map(|pack| pack.files.paths()) {
            assert!(path.split('/').all(|part| !matches!(part, "" | "." | "..")), "{path}");
        }
        load(&sources)
    });
}
