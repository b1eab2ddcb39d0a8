//! The rules that each report one kind of gain.

use super::{Rule, Severity, Sighting};
use crate::checks::findings::gains::GainKind;

pub const RULES: &[Rule] = &[
    // A credential file that a module didn't open before.
    Rule {
        id: "new-credential-read",
        severity: Severity::Medium,
        reason: "Few packages have a reason to open the keys and tokens of other tools.",
        is_only_news_in_update: true,
        look: |facts| Sighting::of_gains(facts, GainKind::Credentials),
    },
    // A module that didn't run computed code before.
    Rule {
        id: "new-dynamic-code",
        severity: Severity::Low,
        reason: "Code that is put together while the program runs is hard to review.",
        is_only_news_in_update: true,
        look: |facts| Sighting::of_gains(facts, GainKind::DynamicCode),
    },
    // A module that didn't read the whole environment before.
    Rule {
        id: "new-environment-read",
        severity: Severity::Low,
        reason: "The whole environment often holds tokens that were meant for other programs.",
        is_only_news_in_update: true,
        look: |facts| Sighting::of_gains(facts, GainKind::Environment),
    },
    // A host that a module didn't send requests to before.
    Rule {
        id: "new-host",
        severity: Severity::Low,
        reason: "A new host receives whatever the module sends to it.",
        is_only_news_in_update: true,
        look: |facts| Sighting::of_gains(facts, GainKind::Host),
    },
    // A module that didn't load native libraries before.
    Rule {
        id: "new-native-load",
        severity: Severity::Low,
        reason: "What a native library does can't be read in the source.",
        is_only_news_in_update: true,
        look: |facts| Sighting::of_gains(facts, GainKind::NativeLoad),
    },
    // A module that didn't use the network before.
    Rule {
        id: "new-network",
        severity: Severity::Low,
        reason: "A module that uses the network can send data away or bring code in.",
        is_only_news_in_update: true,
        look: |facts| Sighting::of_gains(facts, GainKind::Network),
    },
    // A module that didn't start processes before.
    Rule {
        id: "new-process",
        severity: Severity::Low,
        reason: "A module that starts a process can do whatever its user can.",
        is_only_news_in_update: true,
        look: |facts| Sighting::of_gains(facts, GainKind::Process),
    },
    // Data that is downloaded or decoded, and then run as code, a program or a library.
    Rule {
        id: "run-hidden-data",
        severity: Severity::High,
        reason: "What is downloaded or decoded and then run can't be reviewed.",
        is_only_news_in_update: false,
        look: |facts| Sighting::of_gains(facts, GainKind::RunsHiddenData),
    },
    // A new native file that importing starts or loads.
    Rule {
        id: "run-new-binary",
        severity: Severity::High,
        reason: "A new binary that runs on import can't be reviewed, and reaches everyone who uses the module.",
        is_only_news_in_update: true,
        look: |facts| Sighting::of_gains(facts, GainKind::StartsNewBinary),
    },
    // The whole environment or a credential file, put into a request.
    Rule {
        id: "send-secrets",
        severity: Severity::High,
        reason: "Sending the whole environment or a credential file gives away the user's secrets.",
        is_only_news_in_update: false,
        look: |facts| Sighting::of_gains(facts, GainKind::SendsSecrets),
    },
];
