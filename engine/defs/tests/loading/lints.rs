//! Warnings about what loads but is unlikely to be meant.

use crate::*;

#[test]
fn a_text_that_lacks_one_of_its_packs_languages() {
    let both = r#"Enemy(id: "a", name: {"en": "A", "fr": "Ah"}),"#;
    let complaint = modded(&format!("{both}\nText(id: \"b\", text: {{\"en\": \"B\"}})")).complaint();
    assert_has(&complaint, "defs.ron:2:21");
    assert_has(&complaint, "no translation into `fr`");

    let plain = format!(r#"{both} Enemy(id: "b", name: "B")"#);
    assert_eq!(modded(&plain).diagnostics(), []);
    let bilingual = r#"Mod(id: "mod", name: {"en": "Mod", "fr": "Module"}, version: "1.0.0")"#;
    let promised = Sources::default().with_pack([("mod.ron", bilingual), ("defs.ron", &format!("[{plain}]"))]);
    assert_has(&promised.complaint(), "no translation into `fr`");

    // Translating part of another's pack obliges neither of them.
    assert_eq!(modded(r#"Patch(id: "game:wolf", name: {"fr": "Loup"})"#).diagnostics(), []);
}

#[test]
fn a_part_of_a_map_that_is_walled_off() {
    let map = |door: &str| {
        let legend = r#"{'#': (solid: true), 'w': (solid: true, speeds: {"thin": 1})}"#;
        modded(&format!("Map(id: \"a\", legend: {legend}, rows: [\n\"   ##\",\n\"   {door} \",\n])"))
    };
    assert_has(&map("#").complaint(), "defs.ron:3:6");
    assert_has(&map("#").complaint(), "unreachable");
    assert_eq!([map(" ").diagnostics(), map("w").diagnostics()].concat(), []);
}

#[test]
fn a_setting_whose_default_is_not_allowed() {
    for fields in ["default: 2", r#"default: "c", options: {"a": "A"}"#, "default: [1]"] {
        assert_has(&modded(&format!(r#"Setting(id: "a", {fields})"#)).complaint(), "`default`");
    }
}
