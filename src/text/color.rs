//! Syntax colours, which lexers find and the review page shows.

/// A stretch of source and its syntax colour.
pub type Colored = (std::ops::Range<usize>, Color);

/// The numbers are those of `COLORS` in templates/review/draw.js.
#[derive(Debug, Clone, Copy)]
pub enum Color {
    Keyword = 1,
    String,
    Comment,
    Constant,
    Definition,
}
