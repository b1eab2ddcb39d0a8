//! Every test of behaviour, as one program so that it links once.

#[path = "../support/mod.rs"]
mod support;

mod api_accuracy;
mod api_probes;
mod api_rules;
mod architecture;
mod bad_input;
mod browser;
mod by_name;
mod capabilities;
mod command;
mod deep;
mod dependents;
mod findings;
mod fold;
mod formats;
mod import_regressions;
mod index_pages;
mod interrupted;
mod library;
mod like_git;
mod limits;
mod lock_changes;
mod lock_files;
mod misleading;
mod network;
mod odd_wheels;
mod packaging_regressions;
mod private_indexes;
mod real_api;
mod real_indexes;
mod real_wheels;
mod reference;
mod regression_reports;
mod release_notes;
mod rule_list;
mod series;
mod several_outputs;
mod subclasses;
mod summary_links;
mod unseen;
mod use_accuracy;
mod used_by;
mod user_files;
mod verdict;
