//! One rule to a file.

mod bidi_control;
mod bytecode;
mod dependency;
mod differs_from_source;
mod duplicate_member;
mod encoded_literal;
mod exec_bit;
mod hidden_code;
mod import_time_call;
mod native_code;
mod new_credential_read;
mod new_dynamic_code;
mod new_environment_read;
mod new_host;
mod new_native_load;
mod new_network;
mod new_process;
mod not_in_source;
mod path_escape;
mod private_key;
mod provenance;
mod record_mismatch;
mod run_hidden_data;
mod run_new_binary;
mod script;
mod send_secrets;
mod startup_hook;
mod stdlib_shadow;
mod url_dependency;

use super::sighting::Rule;

pub const RULES: &[Rule] = &[
    bidi_control::RULE,
    bytecode::RULE,
    dependency::RULE,
    differs_from_source::RULE,
    duplicate_member::RULE,
    encoded_literal::RULE,
    exec_bit::RULE,
    hidden_code::RULE,
    import_time_call::RULE,
    native_code::RULE,
    new_credential_read::RULE,
    new_dynamic_code::RULE,
    new_environment_read::RULE,
    new_host::RULE,
    new_native_load::RULE,
    new_network::RULE,
    new_process::RULE,
    not_in_source::RULE,
    path_escape::RULE,
    private_key::RULE,
    provenance::RULE,
    record_mismatch::RULE,
    run_hidden_data::RULE,
    run_new_binary::RULE,
    script::RULE,
    send_secrets::RULE,
    startup_hook::RULE,
    stdlib_shadow::RULE,
    url_dependency::RULE,
];
