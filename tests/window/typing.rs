//! A text field under a real keyboard layout.

use crate::desktop::Desktop;

#[test]
#[ignore = "needs Xvfb"]
fn a_field_takes_dead_keys_and_the_clipboard() {
    let mut desktop = Desktop::new();
    desktop.sandbox.pack("home/mods/ask", "", r#"[Screen(id: "ask", script: "ask.luau", home: true, modal: true)]"#);
    let screen = r##"return {
        draw = function(self)
            local function edit(text) self.state.text = text end
            local function submit(text) print(`typed <{text}>`) end
            return { fill = "#123456", { text = self.state.text, edit = edit, submit = submit } }
        end,
    }"##;
    desktop.sandbox.write("home/mods/ask/ask.luau", screen);
    desktop.set_layout("de");
    desktop.start(&[]);
    desktop.until("the field shows", || desktop.picture().find(0x123456).is_some());

    // By their codes: the key of "ü", the dead acute accent, and "e" twice.
    desktop.xdotool("key 34 21 26 26 BackSpace ctrl+a ctrl+c End Return");
    desktop.until("the letters arrive", || desktop.stderr().contains("typed <üé>"));
    desktop.until("they are pasted", || {
        desktop.xdotool("key ctrl+v Return");
        desktop.stderr().contains("typed <üéüé")
    });
}
