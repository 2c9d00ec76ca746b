use super::*;
use view::{Edit, Motion};

/// Two fields and a button. The first field shows its text again as `first=…`, and `sent=…` once it is submitted.
const FORM: &str = r#"
    function it.start(self) self.state = { first = "", second = "", sent = "", edits = 0 } end
    function it.draw(self)
        local state = self.state
        local function edit(text) state.first = text state.edits += 1 end
        return {
            anchor = "left",
            { text = state.first, placeholder = "Name", max_length = 5, shortcut = "chat", edit = edit,
                submit = function(text) state.sent = text end },
            { text = state.second, placeholder = "Code", edit = function(text) state.second = text:upper() end },
            { text = "Wipe", shortcut = "base:choice_1", press = function() state.first = "" end },
            { text = `first={state.first} sent={state.sent} second={state.second};` },
            { text = `{state.edits} edits` },
        }
    end"#;

fn form(sandbox: &Sandbox, is_modal: bool) -> Player {
    let defs = format!(r#"Action(id: "chat", buttons: [T]), {EXTRA_SCREEN}, Patch(id: "extra", modal: {is_modal})"#);
    install(sandbox, &defs, FORM, "");
    Player::in_classic(sandbox, &[])
}

fn insert(text: &str) -> Edit {
    Edit::Insert(text.into())
}

impl Player {
    fn edit(&mut self, edits: impl IntoIterator<Item = Edit>) {
        self.send(edits.into_iter().map(Event::Edit));
    }

    /// Presses a key that types, as the window reports it.
    fn type_key(&mut self, button: Button, text: &str) {
        self.send([Event::Edit(insert(text)), Event::Down(button), Event::Up(button)]);
    }
}

#[test]
fn a_field_is_edited_by_graphemes_up_to_its_limit() {
    let sandbox = Sandbox::new();
    let mut player = form(&sandbox, true);
    player.edit([insert("e\u{301}👩‍👩‍👧"), insert("夜\u{7}ab and more"), insert("\u{323}")]);
    player.expect(&["first=e\u{301}👩‍👩‍👧夜ab\u{323} sent", "1 edits"]);
    player.edit([Edit::Move(Motion::Start), Edit::Move(Motion::Forward), Edit::Delete(Motion::Forward), insert("xy")]);
    player.expect(&["first=e\u{301}x夜ab\u{323} sent"]);
    player.edit([Edit::Select(Motion::Start), Edit::Cut, Edit::Move(Motion::End), Edit::Delete(Motion::WordBack)]);
    player.expect(&["first=夜 sent"]);
    assert_eq!(player.app.take_copied().as_deref(), Some("e\u{301}x"));
    player.edit([Edit::SelectAll, insert("\u{202e}a\r\nb\u{2067}\n")]);
    player.tap(Button::Enter);
    player.expect(&["first=a b sent=a b "]);
}

#[test]
fn an_input_method_composes_beside_the_caret_and_only_its_commit_counts() {
    let sandbox = Sandbox::new();
    let mut player = form(&sandbox, true);
    let start = player.app.caret().unwrap();
    player.edit([Edit::Compose("ni hao ma".into(), 9)]);
    assert!(player.app.caret().unwrap().min.x > start.min.x + 40.0);
    player.tap_each(&[Button::Enter, Button::Escape]);
    player.expect(&["first= sent= ", "0 edits"]);
    player.edit([Edit::Compose(String::new(), 0), insert("你好")]);
    player.expect(&["first=你好 sent= "]);
    assert_eq!(player.app.caret().unwrap().min.x, start.min.x + 32.0);
}

#[test]
fn no_key_plays_or_presses_a_shortcut_while_a_field_has_the_keyboard() {
    let sandbox = Sandbox::new();
    let mut player = form(&sandbox, false);
    assert_eq!(player.app.caret(), None);
    player.send([Event::Down(Button::A)]);
    player.type_key(Button::T, "t");
    let start = player.position();
    player.type_key(Button::D, "d");
    player.type_key(Button::Digit1, "1");
    player.type_key(Button::P, "p");
    player.expect(&["first=d1p sent= "]);
    assert_eq!(player.position(), start);

    player.tap(Button::Escape);
    assert!(player.app.caret().is_none() && !player.sees("Paused"));
    player.type_key(Button::D, "d");
    assert!(player.position().x > start.x);
    player.click("d1p");
    player.tap(Button::Enter);
    player.expect(&["first=d1p sent=d1p "]);
    assert_eq!(player.app.caret(), None);
}

#[test]
fn the_focus_and_the_pointer_move_between_fields_and_a_script_may_change_what_is_typed() {
    let sandbox = Sandbox::new();
    let mut player = form(&sandbox, true);
    player.send([Event::Pointer(player.place_of("Wipe"))]);
    player.edit([insert("1234")]);
    player.tap(Button::Tab);
    player.edit([insert("ac"), Edit::Move(Motion::Back)]);
    player.edit([insert("b")]);
    player.expect(&["first=1234 sent= second=ABC;"]);

    let field = player.app.words(0).iter().find(|(text, _)| &**text == "1234").unwrap().1;
    let [from, to] = [7.0, 25.0].map(|x| Event::Pointer(field.min + vec2(x, 5.0)));
    player.send([from, Event::Down(Button::MouseLeft), to, Event::Up(Button::MouseLeft)]);
    player.edit([insert("-")]);
    player.expect(&["first=1-4 sent"]);

    player.tap_each(&[Button::Down, Button::Down]);
    assert_eq!(player.app.caret(), None);
    player.tap(Button::Enter);
    player.expect(&["first= sent"]);
}

#[test]
fn a_long_text_scrolls_to_its_caret() {
    let sandbox = Sandbox::new();
    let mut player = form(&sandbox, true);
    player.click("Code");
    let field = player.app.words(0).iter().find(|(text, _)| &**text == "Code").unwrap().1;
    for edit in [insert(&"W".repeat(90)), Edit::Move(Motion::Start), Edit::SelectAll, insert(&"ש".repeat(90))] {
        player.edit([edit]);
        assert!(field.contains(player.app.caret().unwrap().centre()));
    }
}

#[test]
fn a_typed_name_reaches_the_rules_and_outlasts_the_program() {
    let sandbox = Sandbox::new();
    let screen = r#"function it.draw()
        local function play(name) app.play("night:classic", { name = name }) end
        return { text = app.saved("name"), edit = function(name) app.save("name", name) end, submit = play }
    end"#;
    let defs = r#"Screen(id: "ask", script: "screen.luau", home: true, modal: true)"#;
    install(&sandbox, defs, screen, "");
    Player::in_hall(&sandbox).edit([insert("Zoë 夜")]);

    let mut player = Player::in_hall(&sandbox);
    player.expect(&["Zoë 夜"]);
    player.tap(Button::Enter);
    assert_eq!(player.world().setup.seats[0].name.as_deref(), Some("Zoë 夜"));
}
