use super::*;

/// What a player of `language` is shown for each of `expressions`, which are Lua.
fn shown(language: &str, expressions: &[String]) -> Vec<String> {
    let sandbox = Sandbox::new();
    let labels: Vec<_> = expressions.iter().map(|words| format!("{{ text = '>' .. {words} }}")).collect();
    install(&sandbox, EXTRA_SCREEN, &format!("function it.draw() return {{ {} }} end", labels.join(", ")), "");
    let player =
        Player::new(Launch { language: Some(language.into()), ..launch(&sandbox, Some("night:classic"), &[]) });
    assert_eq!(player.log, [""; 0]);
    player.words().iter().filter_map(|words| Some(words.strip_prefix('>')?.to_owned())).collect()
}

#[test]
fn the_nearest_language_goes_by_script_and_then_by_region() {
    for (wanted, offered, expected) in [
        ("zh-Hans-CN", "en zh-CN zh-TW", "zh-CN"),
        ("zh-SG", "en zh-CN zh-TW", "zh-CN"),
        ("zh", "en zh-CN zh-TW", "zh-CN"),
        ("zh-HK", "en zh-CN zh-TW", "zh-TW"),
        ("zh-TW", "en zh zh-Hant", "zh-Hant"),
        ("zh-TW", "en zh", "zh"),
        ("pt-BR", "en pt pt-PT", "pt"),
        ("pt_BR", "en pt-BR pt-PT", "pt-BR"),
        ("pt-AO", "en pt-BR pt-PT", "pt-PT"),
        ("pt-PT", "en pt-BR", "pt-BR"),
        ("sr-ME", "en sr sr-Latn", "sr-Latn"),
        ("sr-RS", "en sr sr-Latn", "sr"),
        ("sr-Latn-RS", "en sr sr-Latn", "sr-Latn"),
        ("es-MX", "en es es-419", "es-419"),
        ("es-MX", "en es es-ES", "es"),
        ("nb-NO", "en no", "no"),
        ("en-AU", "en en-GB", "en-GB"),
        ("en-US", "en en-GB", "en"),
        ("de-DE-u-co-phonebk", "de en", "de"),
        ("fr", "de en zh", "en"),
        ("fr", "de en-GB", "en-GB"),
        ("C", "de en", "en"),
        ("", "de zh", "de"),
    ] {
        let text = defs::Text(offered.split(' ').map(|tag| (tag.into(), tag.into())).collect());
        assert_eq!(text.get(wanted), expected, "{wanted} among {offered}");
    }
}

#[test]
fn a_plural_follows_the_language_that_its_words_are_in() {
    let forms = "{n, plural, =0 {none} one {# one} few {# few} many {# many} other {# other}}";
    let texts =
        |tag: &str| [0.0, 1.0, 1.5, 3.0, 11.0, 21.0].map(|n| format!("text({{ {tag} = '{forms}' }}, {{ n = {n} }})"));
    let both = shown("ru-RU", &[texts("ru"), texts("en")].concat());
    assert_eq!(both[..6], ["none", "1 one", "1.5 other", "3 few", "11 many", "21 one"]);
    assert_eq!(both[6..], ["none", "1 one", "1.5 other", "3 other", "11 other", "21 other"]);
}

#[test]
fn choices_nest_and_all_else_is_shown_as_it_is_written() {
    let cases = [
        ("{n, selectordinal, one {#st} two {#nd} other {#th}}", "22nd"),
        ("{who, select, queen {her {n, plural, other {# {who}s}}} other {their}} #1", "her 22 queens #1"),
        ("{{n}} {a{n} {} {n {unset}", "{22} {a22 {} {n {unset}"),
        ("{unset, plural, other {#}}", "{unset, plural, other {#}}"),
        ("{n, plural, one {#}} {n}", "{n, plural, one {#}} 22"),
        ("[colour=#ff0000]{sly}[/colour]", "[colour=#ff0000]{n}[/colour]"),
    ];
    let texts = cases.map(|(words, _)| format!("text('{words}', {{ n = 22, who = 'queen', sly = '{{n}}' }})"));
    assert_eq!(shown("en", &texts), cases.map(|(_, expected)| expected));
}

#[test]
fn markup_colours_and_has_icons_and_a_value_can_do_neither() {
    let sandbox = Sandbox::new();
    let defs = r##"Sprite(id: "coin", palette: {'y': "#ffff00"}, rows: ["yyyyy"]),
        Text(id: "loot", text: "a[colour=#ab0001]bb[icon=coin]{name}[/colour]{friend}[E]"),"##;
    let screen = r##"function it.draw()
        local values = { name = "[icon=coin][/colour]", friend = { text = "ccc", colour = "#ab0002" } }
        return { { colour = "#ab0003", text = markup("loot", values) }, { colour = "#ab0004", text = "[icon=coin]" } }
    end"##;
    let player = with_screen(&sandbox, defs, screen);
    player.expect(&["abb\u{fffc}[icon=coin][/colour]ccc[E]"]);
    let counts = [0xab0001, 0xab0002, 0xab0003, 0xab0004].map(|colour| player.drawn_in(colour).len());
    assert_eq!(counts, [2 + 1 + "[icon=coin][/colour]".len(), 3, "a[E]".len(), "[icon=coin]".len()]);
    assert_eq!(player.drawn_in(0xab0001)[2].half, [8.0, 1.6]);
}

#[test]
fn an_icon_is_fitted_by_its_drawn_pixels() {
    let defs =
        r##"Sprite(id: "gem", palette: {'y': "#ffff00"}, rows: ["yy......", "yy......", "........", "........"]),"##;
    let screen = r##"function it.draw() return { { text = markup("[colour=#ab0001][icon=gem]") } } end"##;
    let sandbox = Sandbox::new();
    let player = with_screen(&sandbox, defs, screen);
    // Its two pixels fill the text's 16, and one clear pixel is drawn beside them.
    assert_eq!(player.drawn_in(0xab0001)[0].half, [12.0; 2]);
}

#[test]
fn a_right_to_left_name_keeps_its_place_in_the_sentence() {
    let sandbox = Sandbox::new();
    let screen = r##"function it.draw()
        return { { text = markup("[colour=#ab0001]{name}[/colour]: [colour=#ab0002]5[/colour]", { name = "דן" }) } }
    end"##;
    let player = with_screen(&sandbox, "", screen);
    player.expect(&["דן: 5"]);
    assert!(player.drawn_in(0xab0001).iter().all(|name| name.centre[0] < player.drawn_in(0xab0002)[0].centre[0]));
}

#[test]
fn no_value_can_end_its_isolate_and_reverse_the_rest_of_the_line() {
    // These have an end of an isolate, a start of one, or a newline, beside an override from right to left.
    let names = [r"\u{2069}\u{202e}x", r"\u{202e}x\u{2067}", r"x\n\u{202e}x"];
    let counted = ("{name, plural, other {#}}", r"\u{202e}x");
    for (placeholder, name) in names.map(|name| ("{name}", name)).into_iter().chain([counted]) {
        let words = format!("a {placeholder} [colour=#ab0001]1[/colour] [colour=#ab0002]2[/colour]");
        let screen =
            format!("function it.draw() return {{ {{ text = markup('{words}', {{ name = '{name}' }}) }} }} end");
        let sandbox = Sandbox::new();
        let player = with_screen(&sandbox, "", &screen);
        let [first, second] = [0xab0001, 0xab0002].map(|colour| player.drawn_in(colour)[0].centre[0]);
        assert!(first < second, "{name}");
    }
}

#[test]
fn a_name_cannot_reverse_a_line_in_a_terminal() {
    let said = check(&Sandbox::new(), "Enemy(id: \"bat\", like: \"a\u{202e}b\")", 1);
    assert!(said.contains(r"a\u{202e}b") && !said.contains('\u{202e}'), "{said}");
}

#[test]
fn floating_text_has_plurals_and_tags_if_it_asks() {
    let letters = |markup: bool| {
        let sandbox = Sandbox::new();
        let words = "[colour=#ab0001]{amount, plural, one {x} other {xxx}}[/colour]";
        let defs =
            format!(r#"Effect(id: "gain", text: (words: "{words}", markup: {markup}, life: 99)), {RULES_OF_CLASSIC}"#);
        install(
            &sandbox,
            &defs,
            "",
            "function it.think() if world.tick == 1 then world.show('gain', { text = 2 }) end end",
        );
        let mut player = Player::in_classic(&sandbox, &[]);
        player.wait(0.1);
        player.quads.iter().filter(|quad| quad.fill[..3] == [0xab, 0, 1]).count()
    };
    assert_eq!([true, false].map(letters), [3, 0]);
}

#[test]
fn check_warns_of_what_would_be_shown_wrongly() {
    let sandbox = Sandbox::new();
    let text =
        |english: &str, russian: &str| format!(r#"Text(id: "bats", text: {{"en": "{english}", "ru": "{russian}"}})"#);
    let plural = "{n, plural, one {a bat} other {bats}}";
    for (defs, warning) in [
        (text("{count} bats", "{cuont}"), "`{cuont}` is not in the `en` text"),
        (text("{count} bats", "{cuont}"), "did you mean `count`?"),
        (text("{count} bats", "мыши"), "leaves out the placeholder `{count}`"),
        (text(plural, plural), "no form `many`, which `ru` uses for 0"),
        (text("{n, plural, ones {a} other {b}}", ""), "`ones` is not a form"),
        (text("{n, plural, one {a}}", ""), "no form for `other`"),
        (text("{n, plural, other {a}", ""), "and then a `}`"),
        (text("{n, plurals, other {a}}", ""), "a choice is written"),
        (text(&"{n, select, other {".repeat(9), ""), "limit of 8"),
        (text("[colour=red]a", ""), "is not a colour"),
        (text("[icon=coin]", ""), "no sprite `checked:coin`"),
        (r#"Effect(id: "hit", text: (words: "{amuont}"))"#.into(), "did you mean `amount`?"),
    ] {
        let said = check(&sandbox, &defs, 0);
        assert!(said.contains(warning), "{defs}: {said}");
    }
    for sound in
        [text(plural, "мыши"), text("[E] opens { it } {a}", "{a} [E] { it }"), text("a", "{sex, select, other {b}}")]
    {
        assert_eq!(check(&sandbox, &sound, 0), "");
    }
}
