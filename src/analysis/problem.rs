//! What a check found, before it is put into words. The message of each code stands beside its docs in `codes.rs`.

use crate::{
    report::{CellName, Code, Finding, Severity},
    words,
};

/// How many cases a message has for `{all}`.
const MOST_CASES: usize = 30;

/// One cause of trouble. It becomes a finding unless its count is 0.
#[derive(Clone)]
pub struct Problem {
    pub code: Code,
    pub severity: Severity,
    /// How many things have the problem, and how many were examined if that is a fair denominator.
    pub count: u64,
    pub examined: Option<u64>,
    /// A few words on each case, worst first.
    pub cases: Vec<String>,
    pub cells: Vec<CellName>,
    pub detail: String,
    /// What the finding counts, and its message, as [`Code::says`] gives them.
    pub says: (&'static str, &'static str),
    pub fix: String,
}

impl Problem {
    pub fn counted(code: Code, count: u64, examined: impl Into<Option<u64>>) -> Self {
        let (severity, says, fix) = (code.severity(), code.says(), code.fix().into());
        let (cases, cells, detail) = Default::default();
        Self { code, severity, count, examined: examined.into(), cases, cells, detail, says, fix }
    }

    /// A problem that has as many things as it has cases.
    pub fn listed(code: Code, cases: impl IntoIterator<Item: ToString>, examined: usize) -> Self {
        let listed = Self::counted(code, 0, examined as u64).naming(cases);
        Self { count: listed.cases.len() as u64, ..listed }
    }

    /// The same where each case is a cell, and the words that follow its name.
    pub fn in_cells(code: Code, cases: impl IntoIterator<Item = (CellName, String)>, examined: usize) -> Self {
        let (cases, cells): (Vec<_>, _) =
            cases.into_iter().map(|(cell, what)| (format!("{cell} {what}"), cell)).unzip();
        Self { cells, ..Self::listed(code, cases, examined) }
    }

    /// A problem that takes several forms, of which `sentences` describe this one.
    pub fn described(code: Code, sentences: impl Into<String>) -> Self {
        Self { detail: sentences.into(), says: ("", "{detail}"), ..Self::counted(code, 1, None) }
    }

    pub fn naming(self, cases: impl IntoIterator<Item: ToString>) -> Self {
        Self { cases: cases.into_iter().map(|case| case.to_string()).collect(), ..self }
    }

    pub fn fixed_by(self, fix: impl Into<String>) -> Self {
        Self { fix: fix.into(), ..self }
    }

    pub fn minor_if(self, is_minor: bool) -> Self {
        Self { severity: if is_minor { Severity::Minor } else { self.severity }, ..self }
    }

    fn message(&self) -> String {
        let (unit, template) = self.says;

        // The template is cut at its braces once, so that braces in users' text stay text.
        let fill = |piece: &str| match piece {
            "share" => self.examined.map_or(words::count(self.count, unit), |all| words::of(self.count, all, unit)),
            "cases" => words::list(&self.cases),
            "all" => words::list_of(MOST_CASES, &self.cases),
            "detail" => self.detail.clone(),
            text => text.into(),
        };
        let message: String = template.split(['{', '}']).map(fill).collect();
        debug_assert!(!message.is_empty(), "{} has no message", self.code);
        message.trim_end().into()
    }
}

/// Puts the problems that were found into words, worst first.
pub fn findings(problems: impl IntoIterator<Item = Problem>) -> Vec<Finding> {
    let worded = |it: Problem| Finding {
        message: it.message(),
        code: it.code,
        severity: it.severity,
        fix: it.fix,
        cells: it.cells,
    };
    Finding::ranked(problems.into_iter().filter(|problem| problem.count > 0).map(worded).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_message_is_filled_in_and_keeps_the_braces_of_a_users_text() {
        for &code in Code::ALL.iter() {
            let (unit, template) = code.says();
            let problem = Problem { detail: "{detail}".into(), ..Problem::counted(code, 2, 3).naming(["{cases}"]) };
            let filled = template.replace("{share}", &format!("2 of 3 {unit}s")).replace("{all}", "{cases}");
            assert_eq!(problem.message(), filled.trim_end(), "{code}");
        }
    }
}
