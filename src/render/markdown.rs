//! `report.md` and the comment of `quis compare`, in GitHub's dialect.

use super::{
    document::{Badge, Page, PageBlock, PageTable, TableCell},
    text,
};
use crate::words::sentences;

pub fn page(document: &Page) -> String {
    let mut parts = vec![
        format!("# {}", escape(&document.question)),
        sentences([&format!("**{}.**", document.verdict.word), document.answer, &advice(&document.reason)]),
    ];
    if !document.next_step.is_empty() {
        parts.push(format!("**Next step:** {}", advice(&document.next_step)));
    }
    parts.extend(document.as_of.iter().map(|as_of| format!("As of {}", escape(as_of))));
    for section in &document.sections {
        parts.extend((!section.title.is_empty()).then(|| format!("## {}", section.title)));
        parts.extend(section.blocks.iter().map(block));
        for collapsible in &section.collapsibles {
            let state = collapsible.badge.as_ref().map_or(String::new(), |state| format!("{}: ", state.word));
            parts.push(format!("### {state}{}", escape(&collapsible.title)));
            parts.extend((!collapsible.hint.is_empty()).then(|| format!("*{}*", escape(&collapsible.hint))));
            parts.extend(collapsible.blocks.iter().map(block));
        }
    }
    parts.retain(|part| !part.is_empty());
    parts.join("\n\n") + "\n"
}

fn lines<T>(things: &[T], line: impl Fn(&T) -> String) -> String {
    things.iter().map(line).collect::<Vec<_>>().join("\n")
}

fn badge(badge: &Badge) -> String {
    format!("**{}**", badge.word)
}

fn block(block: &PageBlock) -> String {
    match block {
        PageBlock::Text(words) => with_code(words),
        PageBlock::Note(words) => format!("> {}", with_code(words)),
        PageBlock::List(items) => lines(items, |item| format!("- {}", paragraph(item))),
        PageBlock::Facts(facts) => lines(facts, |(name, value)| format!("- **{}:** {}", escape(name), escape(value))),
        PageBlock::Findings(notices) => lines(notices, |it| {
            let (severity, message, fix) = (&it.badge.word, with_code(&it.message), advice(&it.fix));
            format!("- **{}** ({severity}, `{}`)\\\n  {message}\\\n  *Fix:* {fix}", it.title, it.code)
        }),
        PageBlock::Code(code) => lines(code, |line| format!("    {line}")),
        PageBlock::Links(links) => lines(links, |link| {
            format!("- {}", sentences([link.badge.as_ref().map(badge).unwrap_or_default(), escape(&link.title)]))
        }),
        PageBlock::Table(rows) => table(rows),
        PageBlock::Disagreements(all, first) if all.len() > first.rows.len() => {
            format!("{}\n\n> These are the first {}. report.html has more.", table(first), first.rows.len())
        }
        PageBlock::Disagreements(_, rows) => table(rows),
        PageBlock::Plots(plots) => lines(plots, |plot| format!("![{}]({})", escape(&plot.title), plot.path())),
    }
}

fn table(table: &PageTable) -> String {
    let row = |entries: Vec<String>| format!("| {} |", entries.join(" | "));
    // In a table a bar ends the cell even within code.
    let text = |entry: &TableCell| {
        if entry.is_prose() && !entry.text.contains('|') { advice(&entry.text) } else { escape(&entry.text) }
    };
    let entry = |entry: &TableCell| entry.badge.as_ref().map_or_else(|| text(entry), badge);
    let heads = row(table.columns.iter().map(|column| escape(&column.head)).collect());
    let rules = row(table.columns.iter().map(|column| if column.numeric { "--:" } else { "---" }.into()).collect());
    format!("{heads}\n{rules}\n{}", lines(&table.rows, |entries| row(entries.iter().map(entry).collect())))
}

fn advice(words: &str) -> String {
    let piece = |(piece, is_code)| if is_code { format!("`{}`", text::visible(piece)) } else { escape(piece) };
    text::code_spans(words).into_iter().map(piece).collect()
}

/// Text that starts a line, where it could also open a list or a rule.
fn paragraph(words: &str) -> String {
    at_line_start(escape(words.trim_start()))
}

/// The same, with what stands between backticks as code.
fn with_code(words: &str) -> String {
    at_line_start(advice(words.trim_start()))
}

fn at_line_start(mut line: String) -> String {
    let digits = line.bytes().take_while(u8::is_ascii_digit).count();
    let rest = &line[digits..];
    if if digits == 0 { rest.starts_with(['-', '+', '=']) } else { rest.starts_with(['.', ')']) } {
        line.insert(digits, '\\');
    }
    line
}

/// Text that can become no markup, link or formula.
fn escape(words: &str) -> String {
    let words = text::visible(words);
    let mut escaped = String::with_capacity(words.len());
    for (at, c) in words.char_indices() {
        let (before, after) = (&words[..at], &words[at + c.len_utf8()..]);
        let is_markup = match c {
            '\\' | '`' | '*' | '[' | ']' | '<' | '>' | '|' | '&' | '~' | '#' | '$' | '@' => true,
            // Inside a word an underscore is only itself, and settings are full of them.
            '_' => !(before.ends_with(char::is_alphanumeric) && after.starts_with(char::is_alphanumeric)),
            ':' => after.starts_with("//"),
            '.' => before.ends_with("www"),
            _ => false,
        };
        escaped.extend(is_markup.then_some('\\').into_iter().chain([c]));
    }
    escaped
}
