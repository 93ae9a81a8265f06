//! The secret tokens in people's links. Their file is the only record of them, so every server that uses it agrees.

use std::{
    collections::BTreeMap,
    fs,
    io::{self, ErrorKind, Write},
    path::{Path, PathBuf},
};

use serde::{Deserialize, Serialize};
use subtle::ConstantTimeEq;

use crate::{
    error::{Error, ErrorCode, Result},
    settings::fold,
    store,
};

const FORMAT: &str = "quis-links 1";

/// The hexadecimal digits in a token.
const TOKEN_DIGITS: usize = 32;

pub enum Holder {
    Lead,
    Labeller(String),
}

#[derive(Serialize, Deserialize)]
pub struct Tokens {
    format: String,
    pub lead: String,
    /// By name.
    pub people: BTreeMap<String, String>,
}

/// The file of links.
pub struct Links(pub PathBuf);

impl Links {
    /// `None` if there is no file yet.
    pub fn read(&self) -> Result<Option<Tokens>> {
        let path = &self.0;
        let text = match fs::read(path) {
            Err(cause) if cause.kind() == ErrorKind::NotFound => return Ok(None),
            text => text.map_err(|cause| Error::reading(path.display(), cause))?,
        };
        let is_token =
            |token: &String| token.len() == TOKEN_DIGITS && token.bytes().all(|digit| digit.is_ascii_hexdigit());
        let is_sound = |kept: &Tokens| kept.format == FORMAT && kept.people.values().chain([&kept.lead]).all(is_token);
        let refusal =
            || Error::unreadable("it is not a file of links, and was left as it is", "Name another file as --links.");
        serde_json::from_slice(&text).ok().filter(is_sound).map(Some).ok_or_else(|| refusal().at(path.display(), None))
    }

    pub(super) fn holder_of(&self, token: &str) -> Option<Holder> {
        let tokens = self.read().ok()??;
        // The time that a comparison takes must not tell how much of a guess was right.
        let is_token = |own: &str| bool::from(own.as_bytes().ct_eq(token.as_bytes()));
        let labeller = tokens.people.into_iter().find(|(_, own)| is_token(own)).map(|(name, _)| Holder::Labeller(name));
        labeller.or(is_token(&tokens.lead).then_some(Holder::Lead))
    }

    /// Makes a link for each of these people who has none.
    pub fn add(&self, names: &[String]) -> Result<Tokens> {
        self.change(|tokens| {
            for name in names {
                if tokens.people.keys().all(|known| fold(known) != fold(name)) {
                    tokens.people.insert(name.clone(), random_token()?);
                }
            }
            Ok(())
        })
    }

    /// Ends the person's link, and makes them a new one. After an error the old one still works.
    pub(super) fn withdraw(&self, name: &str) -> Result<Tokens> {
        self.change(|tokens| {
            let unknown = || Error::usage(format!("{name:?} has no link"), "Load the page again.");
            *tokens.people.get_mut(name).ok_or_else(unknown)? = random_token()?;
            Ok(())
        })
    }

    fn change(&self, edit: impl FnOnce(&mut Tokens) -> Result<()>) -> Result<Tokens> {
        let path = std::path::absolute(&self.0).map_err(|cause| Error::writing(&self.0, cause))?;
        let folder = path.parent().unwrap_or(&path);
        // Without the lock, another server could write back a link that was withdrawn meanwhile.
        let _lock = store::claim(folder)?;
        let mut tokens = match self.read()? {
            Some(tokens) => tokens,
            None => Tokens { format: FORMAT.into(), lead: random_token()?, people: BTreeMap::new() },
        };
        edit(&mut tokens)?;
        write(&tokens, folder, &path).map_err(|cause| Error::writing(&self.0, cause))?;
        Ok(tokens)
    }
}

fn write(tokens: &Tokens, folder: &Path, path: &Path) -> io::Result<()> {
    // Only its owner can read a temporary file, and it keeps that when it is renamed.
    let mut draft = tempfile::NamedTempFile::new_in(folder)?;
    writeln!(draft, "{}", serde_json::to_string_pretty(tokens)?)?;
    draft.as_file().sync_all()?;
    draft.persist(path)?;
    // A withdrawal outlasts a power cut only once the folder is synced. Not every system can do that.
    let _ = fs::File::open(folder).and_then(|folder| folder.sync_all());
    Ok(())
}

/// 128 bits from the system's source of secrets.
fn random_token() -> Result<String> {
    let mut bytes = [0; TOKEN_DIGITS / 2];
    getrandom::fill(&mut bytes)
        .map_err(|cause| Error::new(ErrorCode::Internal, format!("no random numbers: {cause}"), "Try again."))?;
    Ok(format!("{:032x}", u128::from_le_bytes(bytes)))
}
