//! Draws the labelling screen. All that it shows of an item comes from a `Screen`, which holds no reviewer's rating.

use ratatui::{
    Frame,
    layout::{Constraint, Layout, Rect},
    style::Stylize,
    text::{Line, Span, Text},
    widgets::{Block, Borders, LineGauge, List, ListState},
};

use super::{
    answer_keys::answer_keys,
    state::{HistoryList, Prompt, ScreenState},
};
use crate::{
    labelling::{
        Pool,
        team::{HistoryLine, ShownQuestion},
    },
    render::{terminal::plain, text::wrap},
    words::number,
};

const COMMANDS: [(&str, &str); 7] =
    [("s", "skip"), ("n", "note"), ("u", "back"), ("Tab", "list"), ("↑↓", "scroll"), ("?", "help"), ("q", "quit")];

const HELP: &str = "\
A key from the list below gives that answer and saves it at once.
A score is typed, and saved with Enter.
Enter or /   type an answer instead; Tab completes a label
s            skip. Skipping the hard ones flatters the reviewer
n            write a note, which is saved with the next answer
u            go back one item, to change its label. Delete withdraws it
Tab          list your labels and skips, and open any of them
↑ ↓ j k      scroll; also Space, Page Up, Page Down, Home and End
q            quit, and see the verdict. Starting again carries on";

/// The most lines that the criteria, the answers or a message may take from the content.
const MOST_LINES: usize = 4;

pub fn draw(frame: &mut Frame, state: &mut ScreenState) {
    let width = frame.area().width;
    let question = state.question().filter(|_| state.list.is_none());
    let criteria = question.and_then(|question| question.criteria.as_deref()).unwrap_or_default();
    let criteria = Text::from_iter(cut(wrap(criteria, width.into())));
    let answers = Text::from(question.map(|question| answers(state, question, width)).unwrap_or_default());
    let (title, status) = (title(state), Text::from_iter(status(state, width)));
    let fixed = |lines: usize| Constraint::Length(lines as u16);
    let heights = [1, criteria.height(), 0, answers.height(), status.height(), 1, 1].map(fixed);
    let heights =
        heights.into_iter().enumerate().map(|(at, height)| if at == 2 { Constraint::Fill(1) } else { height });
    let [top, rubric, middle, choices, said, bar, bottom] = Layout::vertical(heights).areas(frame.area());

    frame.render_widget(title, top);
    frame.render_widget(criteria, rubric);
    match &state.list {
        Some(list) => history(frame, middle, list),
        None => content(frame, middle, state),
    }
    frame.render_widget(answers, choices);
    if state.prompt.is_some() {
        let end = status.lines.last().map_or(0, Line::width) as u16;
        frame.set_cursor_position((end.min(width.saturating_sub(1)), said.bottom().saturating_sub(1)));
    }
    frame.render_widget(status, said);
    progress(frame, bar, state);
    let commands: &[_] = match (state.prompt, &state.list) {
        (Some(_), _) => &[("Enter", "accept"), ("Esc", "cancel")],
        (_, Some(_)) => &[("↑↓", "choose"), ("Enter", "open"), ("Esc", "close")],
        _ => &COMMANDS,
    };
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
    let Some(question) = state.question() else { return "Nothing is left to label".bold().into() };
    let round = state.screen.as_ref().and_then(|screen| screen.round).map(|round| format!("round {round}"));
    let details = question.rubric_versions.iter().cloned().chain(round);
    let details: String = details.map(|detail| format!(" · {}", plain(&detail))).collect();
    let name = plain(&state.labeller);
    Line::from_iter([plain(&question.dimension).bold(), details.into(), format!(" · as {name}").dim()])
}

fn history(frame: &mut Frame, area: Rect, list: &HistoryList) {
    let line = |line: &HistoryLine| {
        let answers = line.answers.as_deref().unwrap_or("skipped");
        plain(&format!("{}  {answers}  {}", line.assignment.item, line.gist))
    };
    let block = Block::new().borders(Borders::TOP | Borders::BOTTOM).title("── your labels, newest first ");
    let widget = List::new(list.lines.iter().map(line)).block(block).highlight_symbol("> ");
    frame.render_stateful_widget(widget, area, &mut ListState::default().with_selected(Some(list.chosen)));
}

fn content(frame: &mut Frame, area: Rect, state: &mut ScreenState) {
    if state.pane.wrapped.as_ref().is_none_or(|(width, _)| *width != area.width) {
        state.pane.wrapped = Some((area.width, wrap(&text(state), area.width.into())));
    }
    let lines = state.pane.wrapped.as_ref().map_or(&[][..], |(_, lines)| lines);
    let height = usize::from(area.height.saturating_sub(2));
    let top = state.pane.top.min(lines.len().saturating_sub(height));
    let end = lines.len().min(top + height);
    let mut block = Block::new().borders(Borders::TOP | Borders::BOTTOM);
    if let Some(screen) = &state.screen {
        let item = plain(&screen.assignment.item);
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

fn text(state: &ScreenState) -> String {
    let Some((screen, question)) = state.screen.as_ref().zip(state.question()) else {
        return "Press q to see the verdict, or Tab to open one of your labels or skips.".into();
    };
    if !state.shows_help {
        return screen.content.to_text();
    }
    let criteria = question.criteria.as_deref().unwrap_or("none are set. Add `criteria` under [dimensions].");
    let item = &screen.assignment.item;
    let (scale, file) = (question.choices.describe(), state.gold.display());
    format!("{HELP}\n\nItem: {item}\nCriteria: {criteria}\nScale: {scale}\nLabels go to: {file}")
}

fn answers(state: &ScreenState, question: &ShownQuestion, width: u16) -> Vec<Line<'static>> {
    let plain_lines = |text: String| cut(wrap(&text, width.into())).into_iter().map(Line::from).collect();
    let choices = &question.choices;
    let (keys, scale) = (answer_keys(question), choices.describe());
    let assumed = if choices.assumed { " (assumed)" } else { "" };
    if state.prompt == Some(Prompt::Answer) && !choices.are_scores() {
        let other = if choices.assumed { ", or type a new label" } else { "" };
        return plain_lines(format!("Tab completes{other}: {}", choices.matching(&state.typed).join(" | ")));
    } else if choices.are_scores() {
        return plain_lines(format!("Type a score from {scale}{assumed}, then Enter."));
    } else if keys.is_empty() {
        return plain_lines(format!("Press Enter, then type one of: {scale}"));
    }
    let other = choices.assumed.then(|| keyed("/", "another label"));
    let mut lines = vec![Line::default()];
    for spans in keys.iter().map(|(key, name)| keyed(&key.to_string(), name)).chain(other) {
        let needs: usize = spans.iter().map(Span::width).sum();
        match lines.last_mut() {
            Some(line) if line.width() == 0 || line.width() + needs <= width.into() => line.spans.extend(spans),
            _ => lines.push(Line::from_iter(spans)),
        }
    }
    lines
}

/// The last key's effect, then the note or the text being typed.
fn status(state: &ScreenState, width: u16) -> Vec<Line<'static>> {
    let styled =
        |line: String| if state.message.starts_with("NOT ") { Line::from(line.reversed()) } else { line.into() };
    let mut lines: Vec<_> = wrap(&state.message, width.into()).into_iter().take(MOST_LINES).map(styled).collect();
    if let Some(answer) = state.question().and_then(|question| question.answer.as_deref()) {
        let reminder = format!("Your label is {answer}. An answer changes it, s leaves it, Delete withdraws it.");
        lines.extend(cut(wrap(&reminder, width.into())).into_iter().map(Line::from));
    }
    let entry = match state.prompt {
        Some(Prompt::Answer) => format!("Answer: {}", state.typed),
        Some(Prompt::Note) => format!("Note: {}", state.typed),
        None if state.note.is_empty() => state.progress.advice.clone(),
        None => format!("Note: {}", state.note),
    };
    let mut typed = wrap(&entry, width.saturating_sub(1).into());
    if let Some(last) = typed.last_mut().filter(|_| entry.ends_with(' ')) {
        last.push(' ');
    }
    lines.extend(typed.split_off(typed.len().saturating_sub(MOST_LINES)).into_iter().map(Line::from));
    if lines.is_empty() { vec![Line::default()] } else { lines }
}

fn progress(frame: &mut Frame, area: Rect, state: &ScreenState) {
    let progress = &state.progress;
    let (labelled, left) = (progress.labelled(), progress.left);
    // A label is useful while its dimension still waits for some.
    let (mut useful, mut needed) = (0, 0);
    for (dimension, &wanted) in &state.needed {
        useful += progress.given.get(dimension).map_or(0, |&given| given.min(wanted));
        needed += wanted;
    }
    let at_hand = state.question().map(|question| &question.dimension);
    let (so_far, rest) = (number(labelled), number(left));
    let of_all = labelled as f64 / (labelled + left).max(1) as f64;
    let (ratio, text) = match progress.pool {
        Pool::Disputed => (of_all, format!("{so_far} labelled, {rest} left. Targeted: not for the gate")),
        Pool::Overlap => (of_all, format!("{so_far} labelled, {rest} left. Second opinions")),
        _ if needed == 0 => (of_all, format!("{so_far} labelled, {rest} left. No verdict waits for them")),
        _ if useful == needed => (1.0, format!("{so_far} labelled, which may be enough: q shows the verdict")),
        _ if at_hand.is_some_and(|dimension| !state.needed.contains_key(dimension)) => {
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
