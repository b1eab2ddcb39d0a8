//! The page for many pairs. Each pair's own page is packed inside it.

use askama::Template;

use super::Subject;
use super::digest::headline;
use super::plots::{Plot, State, key, plots};
use super::table::Table;
use crate::error::Result;
use crate::render::gating::Lead;
use crate::render::html::assets::{self, Assets};
use crate::render::html::{draw, pack, tone_class};
use crate::render::outline;
use crate::text::escape::visible;

#[derive(Template)]
#[template(path = "overview/head.html")]
struct Head {
    title: String,
    assets: Assets,
}

#[derive(Template)]
#[template(path = "overview/foot.html")]
struct Foot<'a> {
    title: String,
    assets: Assets,
    table: &'a Table<'a>,
    lead: Option<Lead>,
    plots: Vec<Plot>,
    has_dates: bool,
}

fn title(subject: &Subject) -> String {
    match subject {
        Subject::Updates => "Package updates".to_owned(),
        Subject::BuiltWheels => "Built wheels".to_owned(),
        Subject::History(name) => format!("Releases of {name}"),
    }
}

pub fn head(subject: &Subject) -> Result<Vec<u8>> {
    draw(&Head { title: title(subject), assets: assets::OVERVIEW })
}

pub fn review(number: usize, page: &[u8]) -> Result<Vec<u8>> {
    Ok(format!("<script type=\"text/plain\" id=\"packed-{number}\">{}</script>\n", pack(page)?)
        .into())
}

pub fn foot(subject: &Subject, table: &Table, lead: Option<Lead>) -> Result<Vec<u8>> {
    let digests = table.digests;
    let plots = if subject.is_history() { plots(digests) } else { Vec::new() };
    let has_dates = digests.iter().any(|digest| digest.date().is_some());
    draw(&Foot { title: title(subject), assets: assets::OVERVIEW, table, lead, plots, has_dates })
}
