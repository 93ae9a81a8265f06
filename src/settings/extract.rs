//! The pattern of `fields.extract`.

use regex::{Regex, RegexBuilder};
use regex_syntax::hir::{Hir, HirKind};

use crate::{
    error::{Error, Result},
    limits,
};

/// The memory that a compiled pattern may take. One `\w` takes about 50 KB, since it covers all of Unicode.
const COMPILED_BYTES: usize = 32 << 20;

/// Compiles the pattern, unless it is not valid or could be slow.
pub fn extract_pattern(pattern: &str) -> Result<Regex> {
    let refuse = |cause: &dyn std::fmt::Display, fix: &str| Error::settings(format!("fields.extract: {cause}"), fix);
    let syntax = "Correct the regular expression. It has no look-around and no back-references.";
    let parsed = regex_syntax::parse(pattern).map_err(|cause| refuse(&cause, syntax))?;
    if parsed.properties().minimum_len() == Some(0) {
        return Err(refuse(&"the pattern matches empty text", "Make it match at least the rating, as `(\\d+)` does."));
    }
    if written_out_size(&parsed) > limits::PATTERN_SIZE {
        let cause = format!(
            "with its repeats written out, the pattern is past the limit of {} characters",
            limits::PATTERN_SIZE
        );
        return Err(refuse(&cause, "Write `+` or `*` in place of a counted repeat such as `{1,1000}`."));
    }
    RegexBuilder::new(pattern).size_limit(COMPILED_BYTES).build().map_err(|cause| refuse(&cause, syntax))
}

fn written_out_size(pattern: &Hir) -> u64 {
    match pattern.kind() {
        HirKind::Empty | HirKind::Class(_) | HirKind::Look(_) => 1,
        HirKind::Literal(literal) => String::from_utf8_lossy(&literal.0).chars().count() as u64,
        HirKind::Capture(group) => written_out_size(&group.sub),
        HirKind::Repetition(repeat) => {
            written_out_size(&repeat.sub).saturating_mul(repeat.max.unwrap_or(repeat.min).max(1).into())
        }
        HirKind::Concat(parts) | HirKind::Alternation(parts) => {
            parts.iter().map(written_out_size).fold(0, u64::saturating_add)
        }
    }
}
