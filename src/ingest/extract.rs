//! Takes a rating out of prose, with the pattern in `fields.extract`.

use std::ops::Range;

use foldhash::HashMap;
use regex::Regex;

/// A text with more matches than this has no clear rating. The limit also bounds the time that one text can take.
const MOST_MATCHES: usize = 16;

/// Applies one pattern to the texts of one chunk.
pub struct Extractor<'a> {
    pattern: &'a Regex,
    /// Where the rating lies within each text that has matched. Finding a match is far quicker than finding its
    /// groups, and a judge's matches take few forms.
    rating_within: HashMap<&'a str, Range<usize>>,
}

impl<'a> Extractor<'a> {
    pub fn new(pattern: &'a Regex) -> Self {
        Self { pattern, rating_within: HashMap::default() }
    }

    /// The first group that matched, or the whole match. `None` if nothing matches, or if two matches disagree.
    pub fn rating_in(&mut self, text: &'a str) -> Option<&'a str> {
        let mut rating: Option<&str> = None;
        for (count, found) in self.pattern.find_iter(text).enumerate() {
            let within = self.rating_within.entry(found.as_str()).or_insert_with(|| {
                let groups = self.pattern.captures_at(text, found.start());
                let group = groups.and_then(|groups| groups.iter().skip(1).flatten().next()).unwrap_or(found);
                group.start() - found.start()..group.end() - found.start()
            });
            let next = found.as_str()[within.clone()].trim();
            if count == MOST_MATCHES || rating.is_some_and(|earlier| !earlier.eq_ignore_ascii_case(next)) {
                return None;
            }
            rating = Some(next);
        }
        rating
    }
}
