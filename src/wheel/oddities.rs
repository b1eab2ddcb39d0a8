//! Members that pip accepts but a reader should hear about: repeated and unsafe names.

use foldhash::{HashMap, HashMapExt};

use super::{Archive, Member};
use crate::packaging::{install_path, leaves_install_folder};
use crate::pair::Pair;
use crate::report::Problem;
use crate::text::escape::is_bidi_control;

/// Sorts by name, and drops directory entries and exact duplicates.
pub fn tidy(
    archive: &Archive,
    mut members: Vec<Member>,
    warnings: &mut Vec<Problem>,
) -> Vec<Member> {
    let filename = archive.filename();
    // One that holds data is kept, so that nothing hides behind a trailing slash.
    members.retain(|member| !(member.name.ends_with('/') && member.size == 0));
    warnings.extend(collisions(&members).map(|[earlier, later]| {
        let message =
            format!("{filename} holds {earlier} and then {later}, which can install as one file");
        Problem::new("colliding-names", message).at(later)
    }));
    members.sort_by(|a, b| a.name.cmp(&b.name));

    let mut equal_duplicates = 0;
    let mut kept: Vec<Member> = Vec::with_capacity(members.len());
    for mut member in members.into_iter().rev() {
        if let Some(later) = kept.last().filter(|later| later.name == member.name) {
            let same = Archive::same_content(Pair::new((archive, &member), (archive, later)));
            if member.executable == later.executable && same.unwrap_or(false) {
                equal_duplicates += 1;
                continue;
            }
            member.later_copies = later.later_copies + 1;
        }
        kept.push(member);
    }
    kept.reverse();

    if equal_duplicates > 0 {
        let members = if equal_duplicates == 1 { "member" } else { "members" };
        let message = format!(
            "{filename} repeats {equal_duplicates} {members} with equal content; each counts once"
        );
        warnings.push(Problem::new("equal-duplicates", message));
    }
    for Member { name, later_copies, .. } in &kept {
        if *later_copies == 1 {
            let message =
                format!("{filename} holds differing copies of {name}; pip installs the last");
            warnings.push(Problem::new("differing-duplicates", message).at(name));
        }
        if let (0, Some(danger)) = (later_copies, danger_in_name(name)) {
            let message = format!("{filename} has a member whose name {danger}: {name}");
            warnings.push(Problem::new("unsafe-name", message).at(name));
        }
    }
    kept
}

/// Different names for one place on some file system, in archive order.
fn collisions(members: &[Member]) -> impl Iterator<Item = [&str; 2]> {
    let mut places = HashMap::with_capacity(members.len());
    members.iter().filter_map(move |Member { name, .. }| {
        let earlier = places.insert(install_path(name).to_lowercase(), name)?;
        (earlier != name).then_some([earlier.as_str(), name])
    })
}

fn danger_in_name(name: &str) -> Option<&'static str> {
    if leaves_install_folder(name) {
        Some("can lead out of the install folder")
    } else if name.contains(|c: char| c.is_control() || is_bidi_control(c)) {
        Some("holds a control character")
    } else {
        None
    }
}
