//! What can be upgraded: as text, Markdown or JSON.

use schemars::JsonSchema;
use schemars::generate::SchemaSettings;
use serde::Serialize;

use crate::error::{Error, Result};
use crate::render::json::SCHEMA_VERSION;
use crate::render::labels::count;
use crate::render::markdown::{self, fit};
use crate::render::text::paint::Palette;
use crate::render::text::wrap;
use crate::render::{Format, Output, outline};
use crate::report::{Outdated, Outlook, OutlookStatus, Use, code};
use crate::text::cut;
use crate::text::escape::visible;

/// The causes that are shown for one release. JSON has every line.
const MOST_CAUSES: usize = 3;
const LONGEST_QUOTE: usize = 300;

#[derive(Serialize, JsonSchema)]
struct JsonOutdated<'a> {
    schema_version: u32,
    #[serde(flatten)]
    outdated: &'a Outdated,
}

/// A sentence as in `outline`, with how far it is indented.
type Line = (usize, String);

pub fn schema() -> String {
    let generator = SchemaSettings::draft2020_12().for_serialize().into_generator();
    format!("{:#}\n", generator.into_root_schema_for::<JsonOutdated>().to_value())
}

pub fn whole(outdated: &Outdated, output: &Output) -> Result<String> {
    if output.format == Format::Json {
        let json =
            serde_json::to_string(&JsonOutdated { schema_version: SCHEMA_VERSION, outdated });
        return json.map(|json| json + "\n").map_err(|error| Error::from_writer(error.into()));
    }
    let writer = Writer(output);
    let with = |status| outdated.packages.iter().filter(move |it| it.status == status);
    let mut entries = Vec::new();
    for status in [OutlookStatus::Upgradable, OutlookStatus::Blocked, OutlookStatus::Unchecked] {
        entries.extend(with(status).map(|outlook| writer.list(&writer.lines(outlook))));
    }
    let mut foot = String::new();
    let unused = Vec::from_iter(with(OutlookStatus::Unused).map(|it| writer.name(&it.package)));
    if !unused.is_empty() {
        let names = outline::list(unused, outline::UNCUT);
        foot += &writer.paragraph(&format!("Outdated, but not used by your code: {names}."));
    }
    let current = match with(OutlookStatus::Current).count() as u64 {
        0 => String::new(),
        all => format!(" Up to date: {}.", count(all, "package")),
    };
    let python =
        outdated.python.as_ref().map(|it| format!(", for Python {it}")).unwrap_or_default();
    let pins = code(&outdated.pins);
    foot += &writer.paragraph(&format!("Checked {pins}{python}.{current}"));
    if let Some(command) = &outdated.command {
        foot += &writer.paragraph(
            "Each package was checked alone, not resolved with the others. To try them:",
        );
        foot += &match writer.is_markdown() {
            true => format!("\n    {}\n", visible(command)),
            false => format!("  {}\n", visible(command)),
        };
    }
    let headline = headline(outdated);
    if writer.is_markdown() {
        let list = fit::Block::table("Packages", "\n".to_owned(), entries);
        let foot = fit::Block::table("Next step", String::new(), vec![foot]);
        return Ok(fit::join(&format!("## {headline}\n"), &[list, foot]));
    }
    let heading = Palette::new(output.style.color).heading;
    let headline = writer.wrapped(&headline, 0, 0);
    let gap = if entries.is_empty() { "" } else { "\n" };
    Ok(format!("{}\n{gap}{}{foot}", heading.paint(headline.trim_end()), entries.concat()))
}

/// One package's lines, to follow its history. Only prose has a place for them.
pub fn after_history(outlook: &Outlook, output: &Output) -> String {
    let writer = Writer(output);
    match output.format {
        _ if outlook.status == OutlookStatus::Unused => String::new(),
        Format::Text | Format::Markdown => format!("\n{}", writer.list(&writer.lines(outlook))),
        _ => String::new(),
    }
}

fn headline(outdated: &Outdated) -> String {
    let with = |status| outdated.packages.iter().filter(|it| it.status == status).count() as u64;
    let (free, blocked) = (with(OutlookStatus::Upgradable), with(OutlookStatus::Blocked));
    let unchecked = with(OutlookStatus::Unchecked);
    let answer = match free + blocked {
        0 if unchecked > 0 => "No upgrade was found".to_owned(),
        0 if with(OutlookStatus::Unused) > 0 => "Your code uses no outdated package".to_owned(),
        0 => "Nothing is outdated".to_owned(),
        all => format!("{free} of {} that you use can be upgraded", count(all, "outdated package")),
    };
    let answer = match outdated
        .packages
        .iter()
        .filter(|it| it.highest.is_some() && !it.may_break.is_empty())
        .count()
    {
        0 => answer,
        doubtful => format!("{answer}, but {doubtful} may break your code"),
    };
    match unchecked {
        0 => answer,
        _ => format!("{answer}; {} not checked", count(unchecked, "package")),
    }
}

struct Writer<'a>(&'a Output);

impl Writer<'_> {
    fn is_markdown(&self) -> bool {
        self.0.format == Format::Markdown
    }

    /// A lock's own text, which in Markdown must not become markup.
    fn name(&self, text: &str) -> String {
        if self.is_markdown() { code(text) } else { text.replace('`', "'") }
    }

    fn lines(&self, outlook: &Outlook) -> Vec<Line> {
        let Outlook { package, version, latest, highest, .. } = outlook;
        let pinned = version.as_ref().map_or(package.clone(), |it| format!("{package} {it}"));
        let mut first = self.name(&pinned);
        first += &match highest {
            Some(highest) => format!(" → {highest}"),
            None if outlook.status == OutlookStatus::Blocked => " stays".to_owned(),
            None => " was not checked".to_owned(),
        };
        first += &match latest {
            None => String::new(),
            Some(_) if latest == highest => ", the latest".to_owned(),
            Some(latest) => format!("; the latest is {latest}"),
        };
        let mut lines = vec![(0, first)];
        if let Some(highest) = highest.as_ref().filter(|_| !outlook.may_break.is_empty()) {
            lines.push((1, format!("{highest} may break:")));
            lines.extend(self.causes(&outlook.may_break));
        }
        if let Some(next) = &outlook.next {
            let colon = if next.uses.is_empty() { "" } else { ":" };
            lines.push((1, format!("{} {}{colon}", next.version, next.message)));
            lines.extend(self.causes(&next.uses));
        } else if let Some(error) = &outlook.error {
            lines.push((1, self.name(&error.message)));
        }
        lines
    }

    /// Each cause at its first line.
    fn causes(&self, uses: &[Use]) -> Vec<Line> {
        let mut causes: Vec<(&Use, u64)> = Vec::new();
        for used in uses {
            match causes.iter_mut().find(|(first, _)| first.message == used.message) {
                Some((_, more)) => *more += 1,
                None => causes.push((used, 0)),
            }
        }
        let mut lines = Vec::new();
        for (used, more) in causes.iter().take(MOST_CAUSES) {
            let mut line = self.name(&format!("{}:{}", used.path, used.line));
            if *more > 0 {
                line += &format!(" and {more} more");
            }
            line += &format!(": {}", used.message);
            if let Some(advice) = &used.advice {
                line += &format!(" {}", self.name(&cut::middle(advice, LONGEST_QUOTE)));
            }
            lines.push((2, line));
        }
        if causes.len() > MOST_CAUSES {
            let rest = count((causes.len() - MOST_CAUSES) as u64, "other cause");
            lines.push((2, format!("and {rest}")));
        }
        lines
    }

    fn list(&self, lines: &[Line]) -> String {
        let line = |(depth, sentence): &Line| match self.is_markdown() {
            true => format!("{}- {}\n", "  ".repeat(*depth), markdown::sentence(sentence)),
            false => self.wrapped(sentence, 2 * depth, 2 * depth + 2),
        };
        lines.iter().map(line).collect()
    }

    fn paragraph(&self, sentence: &str) -> String {
        match self.is_markdown() {
            true => format!("\n{}\n", markdown::sentence(sentence)),
            false => format!("\n{}", self.wrapped(sentence, 0, 0)),
        }
    }

    /// Indented by `first` columns, and its later lines by `later`.
    fn wrapped(&self, sentence: &str, first: usize, later: usize) -> String {
        let width = self.0.style.terminal_width.unwrap_or(wrap::ANSWER_WIDTH);
        let words = wrap::sentence_words(sentence, &Palette::new(self.0.style.color));
        let lines = wrap::lines(words, width.saturating_sub(later));
        format!("{:first$}{}\n", "", lines.join(&format!("\n{:later$}", "")))
    }
}
