//! Reads each input in the light of the others, and makes one set of settings of them all.

use super::{
    Input, Kind, Reading, paths, people, shared,
    sheet::Sheet,
    sides::{self, Others},
    surveyed::Surveyed,
    vocabulary,
};
use crate::{
    error::{Error, Result},
    report::Role,
    settings::Settings,
};

pub fn read(mut inputs: Vec<Surveyed>, given: &Settings) -> Result<Reading> {
    let mut settings = given.clone();
    people::keep_sheets_among_gold(&mut inputs);
    let mut kinds: Vec<_> = inputs.iter().map(|input| input.kind(given)).collect::<Result<_>>()?;
    people::name_people(&inputs, &mut kinds, &mut settings)?;
    let named = settings.clone();

    let is_log = |at: usize, kind| kinds[at] == kind && !inputs[at].is_sheet;
    let first =
        |kind, of_people| (0..inputs.len()).find(|&at| is_log(at, kind)).and_then(|at| inputs[at].table(of_people));
    let reviews = first(Kind::Evals, false);
    let gold = first(Kind::Gold, true).or_else(|| inputs.iter().find(|input| input.is_sheet)?.table(true));
    let mut sides = Vec::new();
    let mut sheets: Vec<(usize, Sheet)> = Vec::new();
    let (with_people, without): (Vec<_>, Vec<_>) = inputs.iter().enumerate().partition(|(_, input)| input.is_sheet);
    for (at, input) in with_people.into_iter().chain(without) {
        if let Some(sheet) = sides::as_more_of(input, kinds[at], sheets.iter().map(|(_, sheet)| sheet), &named)? {
            sheets.push((at, sheet));
            continue;
        }
        let has_other =
            |kind| (0..inputs.len()).any(|other| other != at && kinds[other] == kind && !inputs[other].is_sheet);
        let others = Others {
            reviews: reviews.filter(|_| has_other(Kind::Evals)),
            gold: gold.filter(|_| has_other(Kind::Gold) || inputs.iter().any(|other| other.is_sheet)),
        };
        match sides::as_sheet(input, kinds[at], &others, &named).map_err(|error| error.at(input.name(), None))? {
            Some(sheet) => sheets.push((at, sheet)),
            None => sides.extend(sides::of_log(at, input, kinds[at], &others)),
        }
    }

    let mut lines = vec![Vec::new(); inputs.len()];
    let mut likely_people = Vec::new();
    for (at, sheet) in &sheets {
        let is_vouched_gold =
            kinds[*at] == Kind::Gold && given.provenance.assume_human && sheet.side(false).count() == 0;
        let has_vouched = !named.human_columns.is_empty() || is_vouched_gold;
        sheet.write(has_vouched, &mut settings);
        lines[*at] = sheet.describe(has_vouched, &given.trust.split);
        likely_people.extend(sheet.side(true).filter(|_| !has_vouched).map(|rater| rater.column.path.clone()));
        kinds[*at] = if has_vouched || sheet.side(false).count() > 0 { Kind::Ratings } else { Kind::Gold };
        sides.extend(sides::of_sheet(*at, sheet));
    }
    if kinds.iter().all(|&kind| kind == Kind::Items)
        && let Some(table) = inputs.first().and_then(|it| it.table(false))
    {
        let fix = "Name the raters' columns with --human-column and --judge-column.";
        let message = format!("no column seems to hold ratings. Its columns are: {}", table.column_names());
        return Err(Error::usage(message, fix).at(inputs[0].name(), None));
    }

    shared::join_ids(&mut sides);
    let mut notes = shared::write_fields(&sides, &inputs, &mut settings);
    shared::write_aliases(&sides, &mut settings);
    let ratings =
        |role| Vec::from_iter(sides.iter().filter(|side| side.role == role).flat_map(|side| side.ratings.clone()));
    notes.extend(vocabulary::reconcile(&ratings(Role::Gold), &ratings(Role::Evals), &mut settings));
    for side in &sides {
        let is_said = |line: &String| lines[side.input].contains(line);
        let more: Vec<_> =
            sides::describe(side, &inputs[side.input], &settings).filter(|line| !is_said(line)).collect();
        lines[side.input].extend(more);
    }
    let template = paths::shared_template(&sides, &inputs, &kinds, given);

    let mut reading = Reading { settings, inputs: Vec::new(), lines: Vec::new(), likely_people };
    for (at, surveyed) in inputs.iter().enumerate() {
        let mut input = Input { kind: Some(kinds[at]), ..surveyed.input.clone() };
        let mut name = surveyed.name();
        match &template {
            Some((members, place)) if members[0] == at => {
                name = place.display().to_string();
                input.place = Some(place.clone());
            }
            Some((members, _)) if members.contains(&at) => continue,
            _ => {}
        }
        let what = match kinds[at] {
            _ if sheets.iter().any(|(sheet, _)| *sheet == at) => "a column for each person or reviewer",
            Kind::Evals => "reviews",
            Kind::Gold => "people's labels",
            Kind::Ratings => "both sides",
            Kind::Items => "facts about items",
        };
        reading.lines.push(format!("Read {name} as {what}"));
        reading.lines.extend(lines[at].iter().map(|line| format!("  {line}")));
        reading.inputs.push(input);
    }
    reading.lines.extend(notes.iter().map(|note| format!("  {note}")));
    Ok(reading)
}
