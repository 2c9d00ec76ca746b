//! A display of a test's own, with the game running on it.

use crate::support::Sandbox;
use image::RgbImage;
use std::{
    fs::{self, File},
    io::{BufRead, BufReader},
    process::{Child, ChildStderr, Command, ExitStatus, Stdio},
    thread,
    time::{Duration, Instant},
};

/// Ends with the test, however that ends.
struct Process(Child);

impl Process {
    fn signal(&self, name: &str) {
        let kill = format!("kill -{name} {}", self.0.id());
        assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.0.kill().ok();
        self.0.wait().ok();
    }
}

/// Xvfb, and a window manager to give focus and fullscreen.
pub struct Desktop {
    pub sandbox: Sandbox,
    /// Device pixels to one of the window's own.
    pub scale: &'static str,
    display: String,
    game: Option<Process>,
    _manager: Process,
    server: Process,
}

impl Desktop {
    pub const SIZE: (u32, u32) = (1400, 800);

    pub fn new() -> Self {
        let screen = format!("{}x{}x24", Self::SIZE.0, Self::SIZE.1);
        let mut server = Command::new("Xvfb");
        server.args(["-displayfd", "1", "-noreset", "-nolisten", "tcp", "-screen", "0", &screen]);
        let mut server =
            Process(server.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().expect("Xvfb is installed"));
        let display = format!(":{}", BufReader::new(server.0.stdout.take().unwrap()).lines().next().unwrap().unwrap());

        let sandbox = Sandbox::new();
        // Openbox runs its start-up command in `$HOME`.
        let mut manager = Command::new("openbox");
        manager.args(["--startup", "touch managed"]).env("HOME", sandbox.path("")).env("DISPLAY", &display);
        let manager =
            Process(manager.stdout(Stdio::null()).stderr(Stdio::null()).spawn().expect("openbox is installed"));
        let desktop = Self { sandbox, scale: "1", display, game: None, _manager: manager, server };
        desktop.until("the window manager starts", || desktop.sandbox.path("managed").exists());
        desktop
    }

    /// The game, in English, on a machine with no sound card.
    pub fn command(&self) -> Command {
        self.sandbox.write("no-cards.conf", "");
        let mut command = self.sandbox.command();
        command.env("DISPLAY", &self.display).env("ALSA_CONFIG_PATH", self.sandbox.path("no-cards.conf"));
        command.env("LC_ALL", "C").env_remove("LANGUAGE").env("WINIT_X11_SCALE_FACTOR", self.scale);
        command
    }

    /// Starts the game, and waits until its window has the keyboard.
    pub fn start(&mut self, args: &[&str]) {
        let stderr = File::create(self.sandbox.path("stderr")).unwrap();
        self.game = Some(Process(self.command().args(args).stderr(stderr).spawn().unwrap()));
        self.until("the window opens", || self.xdotool("getactivewindow getwindowname") == "Gloaming");
    }

    /// Starts `command` as the game, and returns its stderr to be read.
    pub fn start_piped(&mut self, command: &mut Command) -> ChildStderr {
        let game = self.game.insert(Process(command.stderr(Stdio::piped()).spawn().unwrap()));
        game.0.stderr.take().unwrap()
    }

    /// Sends the game a signal, such as `TERM`.
    pub fn signal_game(&self, name: &str) {
        self.game.as_ref().unwrap().signal(name);
    }

    /// Sends the X server a signal.
    pub fn signal_server(&self, name: &str) {
        self.server.signal(name);
    }

    /// Gives the keyboard a layout, by the arguments of `setxkbmap`.
    pub fn set_layout(&self, words: &str) {
        let status = Command::new("setxkbmap").args(words.split(' ')).env("DISPLAY", &self.display).status();
        assert!(status.expect("setxkbmap is installed").success());
    }

    /// Ends the game with no chance to tidy up.
    pub fn kill(&mut self) {
        self.game = None;
        self.until("the window closes", || self.xdotool("getactivewindow getwindowname") != "Gloaming");
    }

    /// Closes the window as its title bar's cross does, and returns the game's exit code.
    pub fn close(&mut self) -> Option<i32> {
        self.xdotool("key alt+F4");
        self.exit_code()
    }

    pub fn stderr(&self) -> String {
        fs::read_to_string(self.sandbox.path("stderr")).unwrap_or_default()
    }

    pub fn is_running(&mut self) -> bool {
        self.game.as_mut().is_some_and(|game| game.0.try_wait().unwrap().is_none())
    }

    pub fn exit_code(&mut self) -> Option<i32> {
        self.exit_status().code()
    }

    pub fn exit_status(&mut self) -> ExitStatus {
        let mut game = self.game.take().unwrap();
        self.until("the game ends", || game.0.try_wait().unwrap().is_some());
        game.0.wait().unwrap()
    }

    /// Returns what it printed.
    pub fn xdotool(&self, words: &str) -> String {
        let output = Command::new("xdotool").args(words.split(' ')).env("DISPLAY", &self.display).output();
        String::from_utf8(output.expect("xdotool is installed").stdout).unwrap().trim().into()
    }

    /// The inside of the game's window.
    pub fn picture(&self) -> Picture {
        let mut import = Command::new("import");
        import.args(["-silent", "-window", &self.xdotool("getactivewindow"), "-quality", "10", "png:-"]);
        let png = import.env("DISPLAY", &self.display).output().expect("ImageMagick is installed").stdout;
        Picture(image::load_from_memory(&png).unwrap().into_rgb8())
    }

    #[track_caller]
    pub fn until(&self, what: &str, mut happened: impl FnMut() -> bool) {
        let start = Instant::now();
        while !happened() {
            if start.elapsed() > Duration::from_secs(60) {
                let picture = format!("{}/{what}.png", env!("CARGO_TARGET_TMPDIR"));
                Command::new("import").args(["-window", "root", &picture]).env("DISPLAY", &self.display).status().ok();
                panic!(
                    "waited in vain until {what}: see {picture}
{}",
                    self.stderr()
                );
            }
            thread::sleep(Duration::from_millis(50));
        }
    }
}

#[derive(PartialEq)]
pub struct Picture(pub RgbImage);

impl Picture {
    /// The middle of all that is exactly `0xrrggbb`, if there is more of it than a stray pixel or a particle.
    pub fn find(&self, colour: u32) -> Option<(u32, u32)> {
        let found = self.0.enumerate_pixels().filter(|(_, _, pixel)| pixel.0 == colour.to_be_bytes()[1..]);
        let (count, x, y) = found.fold((0, 0, 0), |(count, x, y), pixel| (count + 1, x + pixel.0, y + pixel.1));
        (count > 100).then(|| (x / count, y / count))
    }

    /// The pixels of a rectangle.
    pub fn part(&self, left: u32, top: u32, width: u32, height: u32) -> Self {
        Self(image::imageops::crop_imm(&self.0, left, top, width, height).to_image())
    }
}
