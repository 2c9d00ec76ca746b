//! What sound packs mean.

use crate::*;
use gloaming_defs::{Content, EntityDef, Stat};
use std::sync::Arc;

fn content(sources: &Sources) -> Arc<Content> {
    Library::open(sources).content(None).unwrap()
}

#[test]
fn a_child_inherits_its_patched_parent_then_all_patches_apply_once_and_set_comes_last() {
    let sources = modded(
        r#"Patch(all: Enemy, hp: Times(10)),
        Patch(id: "ice_bat", hp: Times(2)),
        Enemy(id: "ice_bat", like: "game:bat", hp: Plus(4)),
        Patch(id: "game:bat", hp: Plus(1)),"#,
    );
    assert_eq!(sources.value("game:bat.hp"), "90");
    assert_eq!(sources.value("mod:ice_bat.hp"), "260");
    assert_eq!(sources.value("game:hero.hp"), "100");
    assert_eq!(sources.with_set("mod:ice_bat.hp=Plus(1)").value("mod:ice_bat.hp"), "261");
}

#[test]
fn operators_work_on_any_field() {
    for (fields, address, expected) in [
        ("speed: Times(1.1)", "speed", "110"),
        ("radius: Times(2)", "radius", "16"),
        ("speed: Delete", "speed", "0"),
        (r#"tags: ["ice"]"#, "tags", r#"["ice"]"#),
        (r#"tags: Append("ice")"#, "tags", r#"["flier","small","ice"]"#),
        (r#"tags: Append(["a", "b"])"#, "tags", r#"["flier","small","a","b"]"#),
        (r#"tags: Remove(["flier"])"#, "tags", r#"["small"]"#),
        (r#"name: {"fr": "Chauve"}"#, "name", r#"{"en":"Bat","zh":"蝙蝠","fr":"Chauve"}"#),
        (r#"name: Replace({"fr": "Chauve"})"#, "name", r#"{"fr":"Chauve"}"#),
        (r#"name: Remove("zh")"#, "name", r#"{"en":"Bat"}"#),
        (r#"name: {"en": Append("!"), "zh": Delete}"#, "name", r#"{"en":"Bat!"}"#),
        ("look: (scale: Times(3), line: Plus(1), order: Plus(1.6))", "look", r#"{"scale":3,"line":3,"order":2}"#),
    ] {
        let sources = modded(&format!(r#"Patch(id: "game:bat", {fields})"#));
        assert_eq!(sources.value(&format!("game:bat.{address}")), expected, "{fields}");
    }
    assert_eq!(modded(r#"Patch(id: "game:field", size: Times(2))"#).value("game:field.size"), "[1600,1200]");
    assert_eq!(game().with_set("game:field.size.2=Plus(1)").value("game:field.size"), "[800,601]");
    assert_eq!(game().with_set("game:classic.firmness=Times(0.5)").value("game:classic.firmness"), "0.25");
}

#[test]
fn a_translation_keeps_the_plain_english() {
    let content = content(&modded(r#"Patch(id: "game:wolf", name: {"zh": "狼"})"#));
    let name = &content[content.find("game:wolf").unwrap()].name;
    assert_eq!([name.get("zh-CN"), name.get("en"), name.get("fr")], ["狼", "Wolf", "Wolf"]);
}

#[test]
fn an_all_patch_can_pick_by_tag_and_passes_over_what_is_absent() {
    let sources = modded(
        r#"Patch(id: "game:wolf", params: (howl: 2)),
        Patch(all: Enemy, tagged: "flier", speed: 1),
        Patch(all: Enemy, params: (howl: Times(3)), behaviours: {"none": (params: (x: Plus(1)))})"#,
    );
    assert_eq!([sources.value("game:bat.speed"), sources.value("game:wolf.speed")], ["1", "150"]);
    assert_eq!(sources.value("game:wolf.params"), r#"{"howl":6}"#);
    assert!(!sources.value("game:bat").contains("howl"));
}

#[test]
fn a_patch_can_be_limited_to_a_mode() {
    let sources = modded(r#"Patch(id: "game:bat", mode: "game:long", hp: 30)"#);
    let hp = [None, Some("game:classic"), Some("game:long")].map(|mode| sources.value_in(mode, "game:bat.hp"));
    assert_eq!(hp, ["8", "8", "30"]);
    assert_has(&modded(r#"Patch(id: "game:bat", mode: "game:long", hp: -1)"#).complaint(), "at least 0");
}

#[test]
fn levels_grow_from_the_final_stats_and_rows_apply_on_top() {
    let row = |sources: &Sources, cell: &str| sources.value(&format!("game:knife.levels.{cell}"));
    assert_eq!(
        ["5.damage", "5.cooldown", "4.count", "5.count"].map(|cell| row(&game(), cell)),
        ["27", "0.5", "2", "3"]
    );
    assert_eq!(row(&game().with_set("game:knife.damage=30"), "5.damage"), "54");
    let doubled = modded(r#"Patch(id: "game:knife", levels: {5: (damage: Times(2)), 3: (damage: 1)})"#);
    assert_eq!(["3.damage", "4.damage", "5.damage"].map(|cell| row(&doubled, cell)), ["1", "24", "54"]);
    let stacked = doubled.with_set("game:knife.levels.5.damage=Plus(1)");
    let shown = Library::open(&stacked).show(None, "game:knife.levels.5.damage").0.unwrap();
    let packs: Vec<_> = shown.sources.iter().map(|source| source.pack.as_deref()).collect();
    assert_eq!((&*shown.value.to_string(), &packs[..]), ("55", &[Some("game"), Some("game"), Some("mod"), None][..]));

    let sources = modded(r#"Status(id: "a"), Ability(id: "b"), Weapon(id: "c", levels: {3: (range: 1)})"#);
    assert_eq!(["a", "b", "c"].map(|id| sources.value(&format!("mod:{id}.max_level"))), ["99", "1", "3"]);
}

#[test]
fn templates_stay_out_and_rows_that_name_the_disabled_are_dropped() {
    let sources = modded(
        r#"Mode(id: "template", abstract: true, firmness: 1),
        Mode(id: "real", like: "template", map: "game:field", character: "game:wolf"),
        Enemy(id: "pup", like: "game:wolf"),
        Patch(id: "game:knife", disabled: true), Patch(id: "game:wolf", disabled: true)"#,
    );
    let content = content(&sources);
    assert_eq!(["mod:template", "game:wolf", "mod:pup"].map(|id| content.find(id).is_some()), [false, false, true]);
    assert!(content.get::<EntityDef>(content.find("game:hero").unwrap()).unwrap().carries.is_empty());
    assert_eq!(sources.value("game:hero.carries"), "{}");
    assert_eq!(
        sources.value("mod:real"),
        r#"{"id":"mod:real","kind":"Mode","pack":"mod","firmness":1,"map":"game:field"}"#
    );
}

#[test]
fn links_point_at_the_right_definition_when_others_are_left_out() {
    let content = content(&modded(r#"Patch(id: "game:bat", disabled: true)"#));
    let hero: &EntityDef = content.get(content.find("game:hero").unwrap()).unwrap();
    assert_eq!(&*content[hero.carries["first"].id.id].id, "game:knife");
}

#[test]
fn like_crosses_a_family_and_keeps_the_childs_kind() {
    let sources = modded(r#"Shot(id: "dart", damage: 3, walls: Bounce), Zone(id: "cloud", like: "dart")"#);
    let fields = ["damage", "walls", "pierce", "rehit"].map(|field| sources.value(&format!("mod:cloud.{field}")));
    assert_eq!(fields, ["3", "\"Bounce\"", "0", "1"]);
}

#[test]
fn names_and_paths_resolve_where_they_were_written() {
    let sources = Sources::default()
        .pack("game", "", GAME)
        .file("foes/imp.ron", r#"[Enemy(id: "imp", script: "imp.lua", params: (calls: Id("bat"), word: "bat"))]"#)
        .file("foes/imp.lua", "\u{feff}return {}\r\n")
        .file("types.d.luau", "declare x: number")
        .pack("mod", NEEDS_GAME, r#"[Enemy(id: "bat", like: "game:imp",
            behaviours: {"z": (script: "@game/foes/imp.lua"), "a": (script: "./a.luau", params: (calls: Id("bat")))})]"#)
        .file("a.luau", "local a = 1\n  error(a)\n");
    let content = content(&sources);
    let scripts = &content[content.find("mod:bat").unwrap()].scripts;
    let scripts: Vec<_> = scripts.iter().map(|used| format!("{} {} {}", used.name, used.path, used.params)).collect();
    let main = r#" game/foes/imp.lua {"calls":"game:bat","word":"bat"}"#;
    assert_eq!(scripts, [main, r#"a mod/a.luau {"calls":"mod:bat"}"#, "z game/foes/imp.lua {}"]);
    assert_eq!(content.scripts.keys().map(|key| &**key).collect::<Vec<_>>(), ["game/foes/imp.lua", "mod/a.luau"]);
    assert_eq!(&*content.scripts["game/foes/imp.lua"], "return {}\n");
    assert_eq!(content.script_error("mod/a.luau", 2, "oh").to_string(), "<memory 2>/a.luau:2:3: oh");
}

#[test]
fn packs_declare_stats_and_may_share_one() {
    let sources = modded(
        r#"Enemy(id: "rich", luck: Plus(2)), Stat(id: "luck", default: 1, min: 0, max: 10),
        Passive(id: "clover", modifiers: {"luck": (flat: 1, times: Times(2))})"#,
    );
    let sources = sources.pack("other", "", r#"[Stat(id: "luck", default: 1, min: 0, max: 10)]"#);
    assert_eq!(sources.diagnostics(), []);
    let content = content(&sources);
    let luck = content.stat("luck").unwrap();
    assert_eq!(content.stats.len(), gloaming_defs::StatInfo::built_in().len() + 1);
    assert_eq!(["mod:rich", "game:bat"].map(|id| content[content.find(id).unwrap()].stats(1)[luck]), [3.0, 1.0]);
    assert_eq!(content[content.find("game:bat").unwrap()].stats(1)[Stat::HP], 8.0);
    assert_eq!(sources.value("mod:clover.modifiers.luck.times"), "2");
}

const RECIPES: &str = r#"
    Kind(id: "recipe", kind: "Recipe", defaults: (cost: 1), fields: (
        cost: Whole, makes: IdOf("Weapon"), parts: Map(Struct(id: Id, share: Between(0, 1))),
        rarity: Optional(OneOf("common", "rare")), hints: Optional(List(Text)), tint: Optional(Colour),
    )),
    Recipe(id: "plain", makes: "game:knife", parts: {"wing": (id: "game:bat", share: 0.5)}),"#;

#[test]
fn a_packs_own_kind_is_inherited_patched_and_checked() {
    let with = |more: &str| modded(&format!("{RECIPES}{more}"));
    let sources = with(
        r#"Recipe(id: "dear", like: "plain", cost: Plus(2), rarity: "rare"), Patch(all: Recipe, cost: Times(1.5))"#,
    );
    assert_eq!([sources.value("mod:plain.cost"), sources.value("mod:dear.cost")], ["2", "5"]);
    assert_eq!(sources.with_set("mod:dear.parts.wing.id=\"plain\"").value("mod:dear.parts.wing.id"), "\"mod:plain\"");
    assert_eq!(with(r#"Patch(id: "game:bat", disabled: true)"#).value("mod:plain.parts"), "{}");
    let widened = with(r#"Patch(id: "recipe", fields: (secret: Bool), defaults: (secret: true))"#);
    assert_eq!(widened.value("mod:plain.secret"), "true");
    for (fields, message) in [
        ("cots: 1", "did you mean `cost`?"),
        ("cost: 1.5", "expected a whole number"),
        ("makes: Delete", "`makes` is missing"),
        (r#"makes: "game:bat""#, "this field takes: Weapon"),
        (r#"parts: {"wing": (share: Times(3))}"#, "from 0 to 1, found 1.5"),
        (r#"rarity: "rar""#, "did you mean `rare`?"),
        ("hints: [3]", "expected a string"),
        (r#"tint: "red""#, "not a colour"),
    ] {
        assert_has(&with(&format!(r#"Patch(id: "plain", {fields})"#)).complaint(), message);
    }
}

#[test]
fn layout_does_not_change_the_hash_but_values_do() {
    let hash = |defs: &str| content(&game().pack("mod", NEEDS_GAME, defs)).hash;
    let clean =
        hash("[\n    Map(id: \"a\", tile_size: 16.0, size: (1000.0, 9.0), grid: \"#aabbcc\", name: \"A\"),\n]\n");
    for same in [
        "\u{feff}[\r\n\tMap(id: \"a\", tile_size: 16, size: (1e3, 9), grid: \"#AABBCC\", name: \"A\")\r\n] // end",
        "#![enable(implicit_some)] /* a /* b */ */ [Map (name: \"\\u{41}\", id: r#\"mod:a\"#, tile_size: 0x10, size: Some((1_000, +9.)), grid: \"#aaBBcc\",),]",
    ] {
        assert_eq!(hash(same), clean, "{same}");
    }
    assert_ne!(hash(r##"[Map(id: "a", tile_size: 17, size: (1000, 9), grid: "#aabbcc", name: "A")]"##), clean);
}

#[test]
fn a_diff_names_causes_and_not_their_effects() {
    let before = modded(r#"Enemy(id: "old")"#).file("rules.luau", "return 1");
    let after = modded(
        r#"Enemy(id: "new"), Patch(id: "game:bat", hp: 12, radius: 3),
        Patch(id: "game:knife", damage: 30, levels: {2: (range: 5)})"#,
    );
    let lines = content(&before).diff(&content(&after.file("rules.luau", "return 2")));
    let expected = [
        "game:bat.hp 8 -> 12",
        "game:bat.radius unset -> 3",
        "game:knife.damage 15 -> 30",
        "game:knife.levels.2.range 0 -> 5",
        "mod:old removed",
        "mod:new added",
        "mod/rules.luau changed",
    ];
    assert_eq!(lines, expected);
}

#[test]
fn what_is_loaded_can_cross_threads() {
    let library = Library::open(&game());
    let content = std::thread::scope(|scope| scope.spawn(|| library.content(Some("game:long"))).join());
    assert!(content.unwrap().unwrap().find("game:long").is_some());
}

#[test]
fn an_address_reaches_any_key_and_any_default() {
    let sources = modded(r#"Map(id: "a", rows: ["=."], legend: {'=': (), '.': ()})"#);
    let set = sources.with_set(r#"mod:a.legend."=".speed=2"#);
    assert_eq!([r#"mod:a.legend."=".speed"#, r#"mod:a.legend.".".speed"#].map(|at| set.value(at)), ["2", "1"]);
    assert_eq!(["game:bat.solid", "game:classic.view.2"].map(|at| set.value(at)), ["true", "800"]);
    assert!(Library::open(&set).show(None, "mod:a.legend.x.speed").0.is_none());
}

#[test]
fn a_set_on_a_template_reaches_its_children() {
    let sources = modded(
        r#"Enemy(id: "beast", abstract: true, hp: 5), Enemy(id: "cub", like: "beast", hp: Plus(1)),
        Patch(id: "beast", hp: 6), Patch(all: Enemy, hp: Times(10))"#,
    );
    assert_eq!(sources.clone().with_set("mod:beast.hp=Times(2)").value("mod:cub.hp"), "130");
    assert_has(&sources.with_set("mod:beast.disabled=true").complaint(), "children don't inherit this `--set`");
}

#[test]
fn an_accent_is_the_same_in_one_code_point_or_two() {
    let spellings = ["\u{e9}p\u{e9}e.lua", "e\u{301}pe\u{301}e.lua"];
    let hash = |written: &str, stored: &str| {
        content(&modded(&format!(r#"Enemy(id: "a", script: "{written}")"#)).file(stored, "return {}")).hash
    };
    for written in spellings {
        for stored in spellings {
            assert_eq!(hash(written, stored), hash(spellings[0], spellings[0]));
        }
    }
}
