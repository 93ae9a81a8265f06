//! How much one person has labelled, and how often others agree with them.

use crate::ratings::Ratings;

#[derive(Debug, Clone, Copy, Default)]
pub struct MemberProgress {
    /// The items and dimensions on which a label of theirs stands.
    pub labels: u64,
    /// How many labels of other people can be set beside one of theirs, and how many of those are the same.
    pub compared: u64,
    pub agreed: u64,
}

impl MemberProgress {
    /// The person's progress is read from the gold, so that it covers every session and every way of labelling.
    pub fn of(ratings: &Ratings, name: &str) -> Self {
        let (mut progress, rows) = (Self::default(), &ratings.rows);
        let Some(person) = rows.vocabulary.reviewers.find(name) else { return progress };
        let level = |row| ratings.scales.read(rows.row_kind(row), rows.columns.score(row), &ratings.row_counts);
        for votes in ratings.gold.votes().chunk_by(|a, b| (a.item, a.dimension) == (b.item, b.dimension)) {
            let Some(own) = votes.iter().rfind(|vote| vote.person == Some(person)) else { continue };
            progress.labels += 1;
            let others = votes.iter().filter(|vote| vote.person != own.person);
            for other in others.filter(|vote| (vote.version, vote.round) == (own.version, own.round)) {
                progress.compared += 1;
                progress.agreed += u64::from(level(other.row) == level(own.row));
            }
        }
        progress
    }
}
