//! Which items should the reviewers rate again: every night as a canary, or once under a new prompt?

use super::Answer;
use crate::{
    analysis::sampler::canary,
    assessment::Assessment,
    error::Result,
    ingest::{DimensionId, ItemId, RowId},
    labelling::LabelRequest,
    ratings::of_item,
    report::{Queue, QueueItem, Verdict},
    words::{count, number},
};

impl Assessment {
    /// A fixed set of `size` items to have rated again every night. It stays the same as the log grows.
    ///
    /// Of the request, only `dimensions` and `ids_only` apply. It is BLOCKED if no item can be listed.
    ///
    /// # Errors
    ///
    /// If the request names a dimension that no review has.
    pub fn canary(&self, request: &LabelRequest, size: usize) -> Result<Answer<Queue>> {
        let mut chosen = Vec::new();
        if self.analysis.blocker().is_none() {
            chosen =
                canary::choose(&self.evidence, &request.chosen_dimensions(&self.evidence)?, !request.ids_only, size);
        }
        let mut items = Vec::new();
        for canary in &chosen {
            items.extend(
                canary.reviews.iter().map(|&(dimension, row)| self.to_rate(request, canary.item, dimension, row)),
            );
        }
        let (verdict, reason) = if chosen.is_empty() {
            let lacking = if request.ids_only { "" } else { " that has content" };
            (Verdict::Blocked, format!("There is no judged item{lacking} to make a canary of."))
        } else {
            let set = count(chosen.len() as u64, "item");
            let shortage = if chosen.len() < size { ", which is all that there are so far" } else { "" };
            let advice = "Have each reviewer rate them again every night, and log those ratings with their timestamps.";
            (Verdict::Pass, format!("The canary is {set}{shortage}. {advice}"))
        };
        Ok(self.answer(verdict, reason, Queue { items: Some(items), ..crate::analysis::queue::count(&self.evidence) }))
    }

    /// Every labelled item, without its label, for a new prompt or reviewer to rate. That gives it a verdict at once.
    ///
    /// Of the request, only `dimensions` and `ids_only` apply. It is BLOCKED if no item is labelled.
    ///
    /// # Errors
    ///
    /// If the request names a dimension that no review has.
    pub fn labelled(&self, request: &LabelRequest) -> Result<Answer<Queue>> {
        let (ratings, mut items) = (&*self.evidence, Vec::new());
        for of_dimension in request.chosen_dimensions(ratings)? {
            let labelled = ratings.gold.votes_by_item(of_dimension.dimension);
            for vote in labelled.filter_map(|votes| votes.iter().find(|vote| !vote.targeted)) {
                let mut reviews =
                    of_dimension.cells.iter().flat_map(|cell| of_item(&ratings.cell_ratings(cell).ratings, vote.item));
                let row = reviews.next().map_or(vote.row, |review| review.row);
                items.push(QueueItem { round: vote.round, ..self.to_rate(request, vote.item, vote.dimension, row) });
            }
        }
        let (verdict, mut reason) = match items.len() as u64 {
            0 => (Verdict::Blocked, "No item is labelled.".into()),
            all => (
                Verdict::Pass,
                format!(
                    "People labelled {}. Have the new version rate them all, and log those ratings under its name.",
                    count(all, "item")
                ),
            ),
        };
        let bare = items.iter().filter(|item| item.content.is_none() && !request.ids_only).count() as u64;
        if bare > 0 {
            reason += &format!(" The inputs lack the content of {}, so look that up by id.", number(bare));
        }
        Ok(self.answer(verdict, reason, Queue { items: Some(items), ..crate::analysis::queue::count(&self.evidence) }))
    }

    fn to_rate(&self, request: &LabelRequest, item: ItemId, dimension: DimensionId, row: RowId) -> QueueItem {
        let rows = &self.evidence.rows;
        QueueItem {
            item: rows.items.name(item).into(),
            dimension: rows.vocabulary.dimensions[dimension].to_string(),
            content: if request.ids_only { None } else { rows.content(item, row) },
            ..QueueItem::default()
        }
    }
}
