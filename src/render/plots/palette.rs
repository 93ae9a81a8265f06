//! The colours of the plots, on light and on dark.

use plotters::style::RGBColor;

use crate::report::Verdict;

/// A colour by its job: as drawn, and as a dark screen shows it.
#[derive(Clone, Copy, PartialEq)]
pub struct Colour(u32, u32);

impl Colour {
    pub const PAPER: Self = Self(0xFFFFFF, 0x171C23);
    pub const TEXT: Self = Self(0x1C2430, 0xE6EAF0);
    pub const MUTED: Self = Self(0x5A6675, 0x9DA9B8);
    pub const RULE: Self = Self(0xDDE2E8, 0x323B47);
    pub const ACCENT: Self = Self(0x2F6FCB, 0x5C9DF5);
    pub const GOOD: Self = Self(0x17753C, 0x56C583);
    pub const BAD: Self = Self(0xC22A2A, 0xFF8078);
    pub const UNSURE: Self = Self(0x8F5E00, 0xE5B04A);

    const ALL: [Self; 8] =
        [Self::PAPER, Self::TEXT, Self::MUTED, Self::RULE, Self::ACCENT, Self::GOOD, Self::BAD, Self::UNSURE];

    pub fn of(verdict: Verdict) -> Self {
        match verdict {
            Verdict::Pass => Self::GOOD,
            Verdict::Fail => Self::BAD,
            Verdict::Blocked => Self::UNSURE,
        }
    }

    pub fn rgb(self) -> RGBColor {
        let [_, red, green, blue] = self.0.to_be_bytes();
        RGBColor(red, green, blue)
    }
}

/// CSS that repaints the plots on a dark screen. Plotters writes no classes, so it selects by colour.
pub fn dark_rules() -> String {
    let repaint = |Colour(light, dark)| {
        ["fill", "stroke"].map(|paint| format!(".plot [{paint}=\"#{light:06X}\"]{{{paint}:#{dark:06X}}}")).concat()
    };
    format!("@media screen and (prefers-color-scheme:dark){{{}}}", Colour::ALL.map(repaint).concat())
}
