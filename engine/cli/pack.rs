//! `gloaming pack`: a zip for sharing.

use crate::{
    options::{self, ContentArgs},
    output::{self, CommandResult, Failure},
    select,
};
use defs::{Library, Pack, limits, printable};
use std::{
    error::Error,
    fs,
    io::{Cursor, Write},
    path::{Path, PathBuf},
};
use zip::{DateTime, System, ZipWriter, write::SimpleFileOptions};

const EXAMPLES: &str = "Examples:
  # A zip that others drop into their mods folder
  gloaming pack mods/frost -o frost.zip";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// An id or a path
    pack: String,
    /// The zip to write
    #[arg(short, long, value_name = "FILE", value_parser = options::new_file())]
    output: PathBuf,
    #[command(flatten)]
    content: ContentArgs,
}

pub fn run(args: Args) -> CommandResult {
    let (sources, id) = select::pack(args.content.sources(), &args.pack)?;
    let library = Library::open(&sources);
    output::diagnostics(&library.check(script::Vm::check))?;
    let pack = id.and_then(|id| library.pack(&id)).ok_or(Failure::Reported)?;
    let files = write(pack, &args.output).map_err(|cause| output::file_error(&args.output, cause))?;
    let id = pack.id();
    let version = &pack.manifest.version;
    let files = output::count(files, "file");
    output::line(printable(&format!("packed {id} {version} into {}: {files}", args.output.display())));
    Ok(())
}

/// Zips `pack`, and returns how many files it has. The same files give the same bytes on any system.
fn write(pack: &Pack, to: &Path) -> Result<usize, Box<dyn Error>> {
    // An earlier zip may have been written into the pack's own folder.
    let earlier = to.canonicalize().ok();
    let is_earlier =
        |path: &str| earlier.is_some() && Path::new(pack.location()).join(path).canonicalize().ok() == earlier;
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    let mut files = 0;
    let mut size = 0;
    let options = SimpleFileOptions::default().system(System::Unix).last_modified_time(DateTime::default());
    for path in pack.files.paths().filter(|path| !is_earlier(path)) {
        let bytes = pack.files.read(path, limits::PACK_BYTES)?;
        files += 1;
        size += bytes.len() as u64;
        if size > limits::PACK_BYTES {
            return Err(format!("it would unpack to more than the limit of {} MiB", limits::PACK_BYTES >> 20).into());
        }
        zip.start_file(path, options)?;
        zip.write_all(&bytes)?;
    }
    fs::write(to, zip.finish()?.into_inner())?;
    Ok(files)
}
