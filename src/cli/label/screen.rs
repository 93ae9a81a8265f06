//! Draws the labelling screen. All that it shows of an item comes from a [`Question`], which holds no reviewer's rating.

use ratatui::{
    Frame,
    layout::{Constraint, Layout, Rect},
    style::Stylize,
    text::{Line, Span, Text},
    widgets::{Block, Borders, LineGauge},
};

use super::{
    answer_keys::answer_keys,
    state::{Prompt, ScreenState},
    wrap::wrap,
};
use crate::{
    labelling::{Choices, Pool, Question},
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

pub fn draw(frame: &mut Frame, state: &mut ScreenState) {
    let width = frame.area().width;
    let question = state.session.question();
    let criteria = question.and_then(|question| question.criteria.as_deref()).unwrap_or_default();
    let criteria = Text::from_iter(cut(wrap(criteria, width)));
    let answers = Text::from(question.map(|question| answers(state, &question.choices, width)).unwrap_or_default());
    let (title, status) = (title(state), Text::from_iter(status(state, width)));
    let fixed = |lines: usize| Constraint::Length(lines as u16);
    let heights = [1, criteria.height(), 0, answers.height(), status.height(), 1, 1].map(fixed);
    let heights =
        heights.into_iter().enumerate().map(|(at, height)| if at == 2 { Constraint::Fill(1) } else { height });
    let [top, rubric, middle, choices, said, bar, bottom] = Layout::vertical(heights).areas(frame.area());

    frame.render_widget(title, top);
    frame.render_widget(criteria, rubric);
    content(frame, middle, state);
    frame.render_widget(answers, choices);
    if state.prompt.is_some() {
        let end = status.lines.last().map_or(0, Line::width) as u16;
        frame.set_cursor_position((end.min(width.saturating_sub(1)), said.bottom().saturating_sub(1)));
    }
    frame.render_widget(status, said);
    progress(frame, bar, state);
    let commands: &[_] = if state.prompt.is_some() { &[("Enter", "accept"), ("Esc", "cancel")] } else { &COMMANDS };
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

fn title(state: &ScreenState) -> Line<'static> {
    let Some(question) = state.session.question() else { return "Nothing is left to label".bold().into() };
    let details = question
        .rubric_versions
        .iter()
        .cloned()
        .chain(question.round.map(|round| format!("round {round}")))
        .chain(question.swapped.then(|| "candidate b comes first".into()));
    let details: String = details.map(|detail| format!(" · {}", plain(&detail))).collect();
    let name = plain(&state.labeller);
    Line::from_iter([plain(&question.dimension).bold(), details.into(), format!(" · as {name}").dim()])
}

fn content(frame: &mut Frame, area: Rect, state: &mut ScreenState) {
    let question = state.session.question();
    if state.pane.wrapped.as_ref().is_none_or(|(width, _)| *width != area.width) {
        state.pane.wrapped = Some((area.width, wrap(&text(state, question), area.width)));
    }
    let lines = state.pane.wrapped.as_ref().map_or(&[][..], |(_, lines)| lines);
    let height = usize::from(area.height.saturating_sub(2));
    let top = state.pane.top.min(lines.len().saturating_sub(height));
    let end = lines.len().min(top + height);
    let mut block = Block::new().borders(Borders::TOP | Borders::BOTTOM);
    if let Some(question) = question {
        let item = plain(&question.item);
        block = block.title(format!("── {} ", if state.shows_help { "help" } else { &item }));
    }
    if lines.len() > height {
        let more = if end < lines.len() { ", more below ↓" } else { "" };
        block = block
            .title_bottom(Line::from(format!(" lines {}–{end} of {}{more} ──", top + 1, lines.len())).right_aligned());
    }
    frame.render_widget(Text::from_iter(lines[top..end].iter().map(String::as_str)), block.inner(area));
    frame.render_widget(block, area);
    (state.pane.top, state.pane.height) = (top, height);
}

fn text(state: &ScreenState, question: Option<&Question>) -> String {
    let Some(question) = question else {
        let skipped = count(state.session.skipped(), "skipped item");
        let again = if state.session.skipped() > 0 {
            format!(" The next session starts with {skipped}.")
        } else {
            String::new()
        };
        return format!("Press q to see the verdict, or u to go back.{again}");
    };
    if !state.shows_help {
        return question
            .content_as_text()
            .unwrap_or_else(|| "No content was logged. Look the item up by its id.".into());
    }
    let criteria = question.criteria.as_deref().unwrap_or("none are set. Add `criteria` under [dimensions].");
    let item = &question.item;
    let (scale, file) = (question.choices.describe(), state.file.path.display());
    format!("{HELP}\n\nItem: {item}\nCriteria: {criteria}\nScale: {scale}\nLabels go to: {file}")
}

fn answers(state: &ScreenState, choices: &Choices, width: u16) -> Vec<Line<'static>> {
    let plain_lines = |text: String| cut(wrap(&text, width)).into_iter().map(Line::from).collect();
    let (keys, scale) = (answer_keys(choices), choices.describe());
    let assumed = if choices.assumed { " (assumed)" } else { "" };
    if state.prompt == Some(Prompt::Answer) && !choices.are_scores() {
        let other = if choices.assumed { ", or type a new label" } else { "" };
        return plain_lines(format!("Tab completes{other}: {}", choices.matching(&state.typed).join(" | ")));
    } else if choices.are_scores() && (keys.is_empty() || state.prompt == Some(Prompt::Answer)) {
        return plain_lines(format!("Type a score from {scale}{assumed}, then Enter."));
    } else if keys.is_empty() {
        return plain_lines(format!("Press Enter, then type one of: {scale}"));
    }
    let entry = |(key, name): &(char, &str)| match key.to_string() {
        key if key == *name => vec![format!("[{key}] ").bold()],
        key => keyed(&key, name).to_vec(),
    };
    let lead = choices.are_scores().then(|| vec![format!("{scale}{assumed}:  ").into()]);
    let other = (choices.assumed && !choices.are_scores()).then(|| keyed("/", "another label").to_vec());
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
fn status(state: &ScreenState, width: u16) -> Vec<Line<'static>> {
    let styled =
        |line: String| if state.message.starts_with("NOT ") { Line::from(line.reversed()) } else { line.into() };
    let mut lines: Vec<_> = wrap(&state.message, width).into_iter().take(MOST_LINES).map(styled).collect();
    let entry = match state.prompt {
        Some(Prompt::Answer) => format!("Answer: {}", state.typed),
        Some(Prompt::Note) => format!("Note: {}", state.typed),
        None if state.note.is_empty() => state.session.advice().unwrap_or_default(),
        None => format!("Note: {}", state.note),
    };
    let mut typed = wrap(&entry, width.saturating_sub(1));
    if let Some(last) = typed.last_mut().filter(|_| entry.ends_with(' ')) {
        last.push(' ');
    }
    lines.extend(typed.split_off(typed.len().saturating_sub(MOST_LINES)).into_iter().map(Line::from));
    if lines.is_empty() { vec![Line::default()] } else { lines }
}

fn progress(frame: &mut Frame, area: Rect, state: &ScreenState) {
    let (session, source) = (&state.session, state.session.source());
    let (labelled, left) = (session.labelled(), session.left());
    // A label is useful while its dimension still waits for some.
    let (mut useful, mut needed) = (0, 0);
    for (dimension, &wanted) in source.dimensions().filter_map(|id| Some((id, state.needed.get(&id)?))) {
        useful += session.labelled_in(dimension).min(wanted);
        needed += wanted;
    }
    let dimensions = &source.ratings.rows.vocabulary.dimensions;
    let at_hand = session.question().and_then(|question| dimensions.find(&question.dimension));
    let (so_far, rest) = (number(labelled), number(left));
    let of_all = labelled as f64 / (labelled + left).max(1) as f64;
    let (ratio, text) = match source.pool {
        Pool::Disputed => (of_all, format!("{so_far} labelled, {rest} left. Targeted: not for the gate")),
        Pool::Overlap => (of_all, format!("{so_far} labelled, {rest} left. Second opinions")),
        _ if needed == 0 => (of_all, format!("{so_far} labelled, {rest} left. No verdict waits for them")),
        _ if useful == needed => (1.0, format!("{so_far} labelled, which may be enough: q shows the verdict")),
        _ if at_hand.is_some_and(|dimension| !state.needed.contains_key(&dimension)) => {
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
