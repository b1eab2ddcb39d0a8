//! `-h`, which is one screen, and `--help`, which has every flag under the task that it serves.

use clap::Command;

/// Each heading with the ids of its flags, in the order shown.
const TASKS: [(&str, &str); 12] = [
    ("See what changed", "review verdict code_only object sections fold no_fold deep no_deep"),
    ("Write release notes, and check a release", "notes next_version built source first_release"),
    ("Feed a dashboard", "history batch rows resume print_schema"),
    ("Judge an upgrade", "used_by lock dependents outdated installed environment"),
    ("Fail a build", "fail_on allow private exit_code quiet list_rules"),
    ("Write the report", "output format side_by_side line_numbers word_diff color no_pager"),
    ("List the files", "stat shortstat numstat name_only name_status patch nul_terminated"),
    ("Choose the files", "exclude diff_filter find_renames no_renames max_file_size"),
    (
        "Choose the lines",
        "unified ignore_all_space ignore_space_change ignore_cr_at_eol ignore_matching_lines \
         diff_algorithm",
    ),
    (
        "Find published wheels (pip's and uv's settings apply too)",
        "index_url extra_index_url find_links no_index platform python_version pre partial cert \
         trusted_host keyring_provider",
    ),
    ("Manage the cache", "offline cache_dir cache_limit cache_info clear_cache"),
    ("Set up", "config no_config jobs completions"),
];

/// These share one line of after_help.txt.
const GIT_SYNONYMS: [&str; 4] = ["patience", "histogram", "color_words", "no_color"];

pub fn short(command: Command) -> Command {
    with_usage(command).override_help(include_str!("summary.txt"))
}

pub fn long(mut command: Command) -> Command {
    // Clap orders headings by their first flag, and `mut_arg` moves a flag to the end.
    for (heading, ids) in TASKS {
        for (place, id) in ids.split(' ').enumerate() {
            command = command.mut_arg(id, |flag| flag.help_heading(heading).display_order(place));
        }
    }
    for id in GIT_SYNONYMS {
        command = command.mut_arg(id, |flag| flag.hide(true));
    }
    with_usage(command)
        .mut_arg("fail_on", |flag| flag.hide_possible_values(true))
        .after_help(include_str!("after_help.txt").trim_end())
}

/// Clap's errors show it too.
fn with_usage(command: Command) -> Command {
    command.override_usage(include_str!("usage.txt").trim())
}
