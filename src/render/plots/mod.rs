//! The plots. Each is narrow enough for a phone, and two sit side by side on a page.

pub mod audit;
mod axis;
mod bars;
mod canvas;
pub mod cell;
pub mod comparison;
pub mod decisions;
mod forest;
mod grid;
mod lines;
pub mod month;
mod palette;
pub mod run;
mod scatter;

pub use palette::dark_rules;

use super::text::{self, Markup};

/// The width of every plot, in pixels.
const WIDTH: i32 = 460;

/// One finished drawing.
pub struct Plot {
    /// The stem of its file. It never holds users' text.
    name: String,
    pub title: String,
    height: i32,
    /// What goes inside the `svg` element.
    shapes: String,
}

impl Plot {
    pub fn path(&self) -> String {
        format!("plots/{}.svg", self.name)
    }

    /// For a page that holds [`dark_rules`] once for all its plots.
    pub fn inline(&self) -> String {
        self.element("", "")
    }

    /// A file that needs nothing else.
    pub fn standalone(&self) -> String {
        self.element(r#" xmlns="http://www.w3.org/2000/svg""#, &format!("<style>{}</style>", dark_rules()))
    }

    fn element(&self, namespace: &str, style: &str) -> String {
        let Self { height, shapes, .. } = self;
        let Ok(title) = askama::filters::escape(text::clip(&self.title, 200), Markup);
        format!(
            "<svg{namespace} class=\"plot\" role=\"img\" width=\"{WIDTH}\" height=\"{height}\" \
             viewBox=\"0 0 {WIDTH} {height}\" font-family=\"{}\" font-size=\"{}\">\
             <title>{title}</title>{style}{shapes}</svg>\n",
            canvas::FONTS,
            canvas::TEXT_SIZE,
        )
    }
}
