//! The name that labels carry when `--as` gives none.

use std::collections::BTreeSet;

use crate::{
    cli::{options, queue},
    error::{Error, Result},
    settings::Settings,
    words::{list, shell_word},
};

/// The login name. A recheck takes the name on the first labels, since it replaces only that person's.
pub fn default(settings: &Settings, is_recheck: bool) -> Result<String> {
    let login = ["USER", "USERNAME"].into_iter().find_map(|key| queue::name(&std::env::var(key).ok()?).ok());
    let login = login.unwrap_or_else(|| "person".into());
    if !is_recheck {
        return Ok(login);
    }
    let assessment = options::assess(settings)?;
    let names = &assessment.evidence.rows.vocabulary.reviewers;
    let people = assessment.evidence.gold.votes().iter().filter_map(|vote| Some(&*names[vote.person?]));
    match Vec::from_iter(BTreeSet::from_iter(people))[..] {
        [] => Ok(login),
        [only] => Ok(only.into()),
        ref several => Err(Error::usage(
            format!("a recheck replaces one person's labels, and these are by {}", list(several)),
            format!("Say who you are, as in `quis label --recheck --as {}`.", shell_word(several[0])),
        )),
    }
}
