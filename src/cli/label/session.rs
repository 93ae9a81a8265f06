//! Starts the session that `quis label` and `quis serve` share.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
    time::{Duration, Instant, SystemTime},
};

use super::target;
use crate::{
    assessment::Assessment,
    cli::{
        options::{self, Options},
        queue::{self, ItemFlags},
    },
    error::{Error, Result},
    labelling::team::TeamRequest,
    render::terminal::plain,
    server::live::LiveSession,
    settings::Settings,
    store,
};

/// The shortest pause between two looks at the files.
const LOOK_EVERY: Duration = Duration::from_secs(1);

/// A log that never stops growing is read for at most about one part in so many of the time.
const PAUSE_PER_READING: u32 = 10;

/// Makes ready the file that labels go to. The text has what to tell the user of it.
pub fn open_gold(to: Option<&Path>, settings: &Settings) -> Result<(PathBuf, String)> {
    let path = target::choose(to, settings)?;
    let mut notices =
        if path.exists() { String::new() } else { format!("Started {}.\n", plain(&path.display().to_string())) };
    if store::gold::prepare(&path)? {
        notices += "The gold file ended in half a row, which is now marked as torn.\n";
    }
    if !queue::is_read_as_gold(&path, settings) {
        notices += &queue::not_gold(&path, settings);
    }
    Ok((path, notices))
}

/// The session, and the assessment that it starts from.
pub fn start_session(
    selection: Arc<ItemFlags>,
    options: Options,
    gold: &Path,
    request: &TeamRequest,
) -> Result<(LiveSession, Arc<Assessment>)> {
    let path = gold.to_owned();
    let read_settings = move || {
        let mut settings = selection.settings(&options)?;
        // An editor or a checkout may have put a file of another kind in the gold's place.
        target::choose(Some(&path), &settings)?;
        // The file is read in any case, so that starting again carries on.
        if !queue::is_read_as_gold(&path, &settings) {
            settings.gold.push(path.clone());
        }
        Ok(settings)
    };
    LiveSession::start(Box::new(read_settings), gold, request, options::assess, SystemTime::now())
}

/// Keeps the session in step with its files until the process ends. It will `tell` when labelling stops or goes on.
pub fn follow_in_background(session: &Arc<LiveSession>, tell: fn(Option<&Error>)) {
    let session = session.clone();
    std::thread::spawn(move || {
        let mut told = None;
        let mut pause = LOOK_EVERY;
        loop {
            std::thread::sleep(pause);
            let start = Instant::now();
            session.follow(SystemTime::now());
            pause = LOOK_EVERY.max(start.elapsed() * PAUSE_PER_READING);
            let stop = session.inspect().1;
            if stop != told {
                tell(stop.as_ref());
                told = stop;
            }
        }
    });
}
