//! What the person sees. It has no access to a reviewer's answer but through a [`Question`], which holds none.

use ratatui::{
    Frame,
    layout::{Constraint, Layout, Rect},
    style::Stylize,
    text::{Line, Span, Text},
    widgets::{Block, Borders, LineGauge},
};

use super::{
    desk::{Desk, Prompt},
    wrap::wrap,
};
use crate::{
    analysis::sampler::Pool,
    labelling::{Choices, Question},
    render::terminal::plain,
    words::{count, number},
};

const COMMANDS: [(&str, &str); 6] =
    [("s", "skip"), ("n", "note"), ("u", "undo"), ("↑↓", "scroll"), ("?", "help"), ("q", "quit")];

const HELP: &str = "\
A key from the list below gives that answer and saves it at once.
Enter or /   type an answer instead; Tab completes a label
s            skip. Skipping the hard ones flatters the reviewer
n            write a note, which is saved with the next answer
u            go back one item, and withdraw its label
↑ ↓ j k      scroll; also Space, Page Up, Page Down, Home and End
q            quit, and see the verdict. Starting again carries on";

/// The most lines that the criteria, the answers or a message may take from the content.
const MOST_LINES: usize = 4;

pub fn draw(frame: &mut Frame, desk: &mut Desk) {
    let width = frame.area().width;
    let question = desk.sitting.question();
    let criteria = question.and_then(|question| question.criteria.as_deref()).unwrap_or_default();
    let criteria = Text::from_iter(cut(wrap(criteria, width)));
    let answers = Text::from(question.map(|question| answers(desk, question.choices, width)).unwrap_or_default());
    let (title, status) = (title(desk), Text::from_iter(status(desk, width)));
    let fixed = |lines: usize| Constraint::Length(lines as u16);
    let heights = [1, criteria.height(), 0, answers.height(), status.height(), 1, 1].map(fixed);
    let heights =
        heights.into_iter().enumerate().map(|(at, height)| if at == 2 { Constraint::Fill(1) } else { height });
    let [top, rubric, middle, choices, said, bar, bottom] = Layout::vertical(heights).areas(frame.area());

    frame.render_widget(title, top);
    frame.render_widget(criteria, rubric);
    content(frame, middle, desk);
    frame.render_widget(answers, choices);
    if desk.prompt.is_some() {
        let end = status.lines.last().map_or(0, Line::width) as u16;
        frame.set_cursor_position((end.min(width.saturating_sub(1)), said.bottom().saturating_sub(1)));
    }
    frame.render_widget(status, said);
    progress(frame, bar, desk);
    let commands: &[_] = if desk.prompt.is_some() { &[("Enter", "accept"), ("Esc", "cancel")] } else { &COMMANDS };
    frame.render_widget(Line::from_iter(commands.iter().flat_map(|(key, action)| keyed(key, action))), bottom);
}

fn keyed(key: &str, meaning: &str) -> [Span<'static>; 2] {
    [format!("[{key}]").bold(), format!(" {}  ", plain(meaning)).into()]
}

fn cut(mut lines: Vec<String>) -> Vec<String> {
    if lines.len() > MOST_LINES {
        lines.truncate(MOST_LINES - 1);
        lines.push("… press ? for the rest".into());
    }
    lines
}

fn title(desk: &Desk) -> Line<'static> {
    let Some(question) = desk.sitting.question() else { return "Nothing is left to label".bold().into() };
    let rows = &desk.sitting.form.ratings.rows;
    let versions = question.subjects.iter().filter_map(|subject| subject.version);
    let details = versions
        .map(|version| rows.vocabulary.versions[version].to_string())
        .chain(question.subjects[0].round.map(|round| format!("round {round}")))
        .chain(question.swapped.then(|| "candidate b comes first".into()));
    let details: String = details.map(|detail| format!(" · {}", plain(&detail))).collect();
    let name = plain(desk.sitting.form.name.as_deref().unwrap_or_default());
    Line::from_iter([
        plain(&rows.vocabulary.dimensions[question.dimension]).bold(),
        details.into(),
        format!(" · as {name}").dim(),
    ])
}

fn content(frame: &mut Frame, area: Rect, desk: &mut Desk) {
    let question = desk.sitting.question();
    if desk.pane.wrapped.as_ref().is_none_or(|(width, _)| *width != area.width) {
        desk.pane.wrapped = Some((area.width, wrap(&text(desk, question), area.width)));
    }
    let lines = desk.pane.wrapped.as_ref().map_or(&[][..], |(_, lines)| lines);
    let height = usize::from(area.height.saturating_sub(2));
    let top = desk.pane.top.min(lines.len().saturating_sub(height));
    let end = lines.len().min(top + height);
    let mut block = Block::new().borders(Borders::TOP | Borders::BOTTOM);
    if let Some(question) = question {
        let item = plain(desk.sitting.form.ratings.rows.items.name(question.item));
        block = block.title(format!("── {} ", if desk.shows_help { "help" } else { &item }));
    }
    if lines.len() > height {
        let more = if end < lines.len() { ", more below ↓" } else { "" };
        block = block
            .title_bottom(Line::from(format!(" lines {}–{end} of {}{more} ──", top + 1, lines.len())).right_aligned());
    }
    frame.render_widget(Text::from_iter(lines[top..end].iter().map(String::as_str)), block.inner(area));
    frame.render_widget(block, area);
    (desk.pane.top, desk.pane.height) = (top, height);
}

fn text(desk: &Desk, question: Option<&Question>) -> String {
    let Some(question) = question else {
        let skipped = count(desk.sitting.skipped, "skipped item");
        let again =
            if desk.sitting.skipped > 0 { format!(" The next sitting starts with {skipped}.") } else { String::new() };
        return format!("Press q to see the verdict, or u to go back.{again}");
    };
    if !desk.shows_help {
        return question.content.clone().unwrap_or_else(|| "No content was logged. Look the item up by its id.".into());
    }
    let criteria = question.criteria.as_deref().unwrap_or("none are set. Add `criteria` under [dimensions].");
    let item = &desk.sitting.form.ratings.rows.items.name(question.item);
    let (scale, file) = (question.choices.describe(), desk.sitting.file.path.display());
    format!("{HELP}\n\nItem: {item}\nCriteria: {criteria}\nScale: {scale}\nLabels go to: {file}")
}

fn answers(desk: &Desk, choices: Choices, width: u16) -> Vec<Line<'static>> {
    let plain_lines = |text: String| cut(wrap(&text, width)).into_iter().map(Line::from).collect();
    let (keys, scale) = (choices.keys(), choices.describe());
    let assumed = if choices.are_assumed() { " (assumed)" } else { "" };
    if desk.prompt == Some(Prompt::Answer) && !choices.are_scores() {
        let other = if choices.are_assumed() { ", or type a new label" } else { "" };
        return plain_lines(format!("Tab completes{other}: {}", choices.matching(&desk.typed).join(" | ")));
    } else if choices.are_scores() && (keys.is_empty() || desk.prompt == Some(Prompt::Answer)) {
        return plain_lines(format!("Type a score from {scale}{assumed}, then Enter."));
    } else if keys.is_empty() {
        return plain_lines(format!("Press Enter, then type one of: {scale}"));
    }
    let entry = |(key, name): &(char, &str)| match key.to_string() {
        key if key == *name => vec![format!("[{key}] ").bold()],
        key => keyed(&key, name).to_vec(),
    };
    let lead = choices.are_scores().then(|| vec![format!("{scale}{assumed}:  ").into()]);
    let other = (choices.are_assumed() && !choices.are_scores()).then(|| keyed("/", "another label").to_vec());
    let mut lines = vec![Line::default()];
    for spans in lead.into_iter().chain(keys.iter().map(entry)).chain(other) {
        let needs: usize = spans.iter().map(Span::width).sum();
        match lines.last_mut() {
            Some(line) if line.width() == 0 || line.width() + needs <= width.into() => line.spans.extend(spans),
            _ => lines.push(spans.into()),
        }
    }
    lines
}

/// The last key's effect, then the note or the text being typed.
fn status(desk: &Desk, width: u16) -> Vec<Line<'static>> {
    let styled =
        |line: String| if desk.message.starts_with("NOT ") { Line::from(line.reversed()) } else { line.into() };
    let mut lines: Vec<_> = wrap(&desk.message, width).into_iter().take(MOST_LINES).map(styled).collect();
    let entry = match desk.prompt {
        Some(Prompt::Answer) => format!("Answer: {}", desk.typed),
        Some(Prompt::Note) => format!("Note: {}", desk.typed),
        None if desk.sitting.note.is_empty() => String::new(),
        None => format!("Note: {}", desk.sitting.note),
    };
    let mut typed = wrap(&entry, width.saturating_sub(1));
    if let Some(last) = typed.last_mut().filter(|_| entry.ends_with(' ')) {
        last.push(' ');
    }
    lines.extend(typed.split_off(typed.len().saturating_sub(MOST_LINES)).into_iter().map(Line::from));
    if lines.is_empty() { vec![Line::default()] } else { lines }
}

fn progress(frame: &mut Frame, area: Rect, desk: &Desk) {
    let sitting = &desk.sitting;
    let (labelled, left) = (sitting.labelled(), sitting.left());
    let goals = sitting
        .questions
        .dimensions()
        .filter_map(|id| Some((sitting.given.get(&id).copied().unwrap_or(0), *desk.needed.get(&id)?)));
    let (useful, needed) = goals.fold((0, 0), |sum, (given, needed)| (sum.0 + given.min(needed), sum.1 + needed));
    let (so_far, rest) = (number(labelled), number(left));
    let of_all = labelled as f64 / (labelled + left).max(1) as f64;
    let (ratio, text) = match sitting.questions.pool {
        Pool::Disputed => (of_all, format!("{so_far} labelled, {rest} left. Targeted: not for the gate")),
        Pool::Overlap => (of_all, format!("{so_far} labelled, {rest} left. Second opinions")),
        _ if needed == 0 => (of_all, format!("{so_far} labelled, {rest} left. No verdict waits for them")),
        _ if useful == needed => (1.0, format!("{so_far} labelled, which may be enough: q shows the verdict")),
        _ if let Some(own) = sitting.question().map(|question| question.dimension)
            && !desk.needed.contains_key(&own) =>
        {
            let progress = format!("{} of about {} needed", number(useful), number(needed));
            (useful as f64 / needed as f64, format!("{progress}, in other dimensions than this"))
        }
        _ if needed - useful > left => (of_all, format!("{so_far} labelled, {rest} left. A verdict may need more")),
        _ => (
            useful as f64 / needed as f64,
            format!("{} of about {} needed, {rest} in the queue", number(useful), number(needed)),
        ),
    };
    frame.render_widget(LineGauge::default().ratio(ratio).label(text).filled_symbol("█").unfilled_symbol("░"), area);
}
