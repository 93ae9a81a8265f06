//! The secret tokens in people's links, and the file that keeps them across a restart.

use std::{
    collections::BTreeMap,
    fs,
    io::{ErrorKind, Write},
    path::{Path, PathBuf},
};

use serde::{Deserialize, Serialize};
use subtle::ConstantTimeEq;

use crate::{
    error::{Error, ErrorCode, Result},
    labelling::team::MemberId,
};

const FORMAT: &str = "quis-links 1";

/// The hexadecimal digits in a token.
const TOKEN_DIGITS: usize = 32;

#[derive(Clone, Copy)]
pub enum Holder {
    Lead,
    Labeller(MemberId),
}

#[derive(Clone, Serialize, Deserialize)]
struct Tokens {
    format: String,
    lead: String,
    people: BTreeMap<String, String>,
}

pub struct Links {
    /// In the order of the team.
    names: Vec<String>,
    tokens: Tokens,
    file: Option<PathBuf>,
}

impl Links {
    /// A link for the lead and each name: the one in `file` if it has one, or a new one. The file forgets other names.
    pub fn new(names: &[String], file: Option<PathBuf>) -> Result<Self> {
        let kept = file.as_deref().map(read).transpose()?.flatten();
        let or_new = |kept: Option<&String>| kept.cloned().map_or_else(random_token, Ok);
        let of_person =
            |name: &String| Ok((name.clone(), or_new(kept.as_ref().and_then(|kept| kept.people.get(name)))?));
        let lead = or_new(kept.as_ref().map(|kept| &kept.lead))?;
        let tokens =
            Tokens { format: FORMAT.into(), lead, people: names.iter().map(of_person).collect::<Result<_>>()? };
        let links = Self { names: names.into(), tokens, file };
        links.save()?;
        Ok(links)
    }

    pub(super) fn lead(&self) -> &str {
        &self.tokens.lead
    }

    pub(super) fn name(&self, member: MemberId) -> &str {
        &self.names[member]
    }

    /// Each name with its token.
    pub(super) fn people(&self) -> impl Iterator<Item = (&str, &str)> {
        self.names.iter().map(|name| (name.as_str(), self.tokens.people[name].as_str()))
    }

    pub(super) fn holder_of(&self, token: &str) -> Option<Holder> {
        // The time that a comparison takes must not tell how much of a guess was right.
        let is_token = |own: &str| bool::from(own.as_bytes().ct_eq(token.as_bytes()));
        let labeller = self.people().position(|(_, own)| is_token(own)).map(Holder::Labeller);
        labeller.or(is_token(self.lead()).then_some(Holder::Lead))
    }

    /// Ends the person's link, and makes them a new one. The old one ends now even if the file cannot be written.
    pub(super) fn withdraw(&mut self, name: &str) -> Result<()> {
        let unknown = || Error::usage(format!("{name:?} has no link"), "Load the page again.");
        *self.tokens.people.get_mut(name).ok_or_else(unknown)? = random_token()?;
        self.save()
    }

    fn save(&self) -> Result<()> {
        let Some(path) = &self.file else { return Ok(()) };
        let write = || -> std::io::Result<()> {
            // Only its owner can read a temporary file, and it keeps that when it is renamed.
            let mut draft = tempfile::NamedTempFile::new_in(std::path::absolute(path)?.parent().unwrap_or(path))?;
            writeln!(draft, "{}", serde_json::to_string_pretty(&self.tokens)?)?;
            draft.as_file().sync_all()?;
            draft.persist(path)?;
            Ok(())
        };
        write().map_err(|cause| Error::writing(path, cause))
    }
}

fn read(path: &Path) -> Result<Option<Tokens>> {
    let text = match fs::read(path) {
        Err(cause) if cause.kind() == ErrorKind::NotFound => return Ok(None),
        text => text.map_err(|cause| Error::reading(path.display(), cause))?,
    };
    let is_token = |token: &String| token.len() == TOKEN_DIGITS && token.bytes().all(|digit| digit.is_ascii_hexdigit());
    let is_sound = |kept: &Tokens| kept.format == FORMAT && kept.people.values().chain([&kept.lead]).all(is_token);
    let refusal =
        || Error::unreadable("it is not a file of links, and was left as it is", "Name another file as --links.");
    serde_json::from_slice(&text).ok().filter(is_sound).map(Some).ok_or_else(|| refusal().at(path.display(), None))
}

/// 128 bits from the system's source of secrets.
pub(super) fn random_token() -> Result<String> {
    let mut bytes = [0; TOKEN_DIGITS / 2];
    getrandom::fill(&mut bytes)
        .map_err(|cause| Error::new(ErrorCode::Internal, format!("no random numbers: {cause}"), "Try again."))?;
    Ok(format!("{:032x}", u128::from_le_bytes(bytes)))
}
