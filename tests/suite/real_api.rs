//! The API and metadata of published wheels.

use serde_json::{Value, json};

use crate::support::corpus;
use crate::support::run::on_paths;

fn review(id: &str) -> Value {
    on_paths(&corpus::pair(id), &["--format=json", "--sections=metadata,api"]).json()
}

fn changes<'a>(report: &'a Value, rule: &str) -> Vec<&'a Value> {
    report["api"]["changes"]
        .as_array()
        .unwrap()
        .iter()
        .filter(|change| change["rule"] == rule)
        .collect()
}

fn breaks(report: &Value) -> impl Iterator<Item = &Value> {
    let changes = report["api"]["changes"].as_array().unwrap();
    changes.iter().filter(|change| change["impact"] == "breaking")
}

fn names(report: &Value, rule: &str, name: &str) -> bool {
    changes(report, rule)
        .iter()
        .any(|change| change["names"].as_array().unwrap().contains(&name.into()))
}

#[test]
#[ignore = "downloads wheels"]
fn generated_packages() {
    let nomad = review("nomad");
    let removed = changes(&nomad, "parameter-removed");
    assert!(
        removed.len() == 10
            && removed
                .iter()
                .all(|change| change["parameter"].as_str().unwrap().ends_with("_token"))
    );
    assert_eq!(on_paths(&corpus::pair("nomad"), &["-q", "--fail-on=semver"]).code, 1);

    let scaleway = review("scaleway");
    let optional = changes(&scaleway, "return-type-changed");
    assert!(
        optional.len() == 248
            && optional.iter().all(|change| change["new"].as_str().unwrap().contains("Optional"))
    );
    assert!(names(&scaleway, "return-type-changed", "pulumiverse_scaleway.GetLbAclsResult.zone"));
    assert!(optional.chunk_by(|a, b| a["group"] == b["group"]).count() <= 8);
    // Its generator put new parameters among the positional ones.
    assert!(breaks(&scaleway).all(|change| change["rule"] == "parameter-moved"));
    assert_eq!(scaleway["api"]["required_bump"], "major");

    for id in ["spotinst-alpha", "nomad-alpha"] {
        assert_eq!(review(id)["api"]["changes"], json!([]));
    }
}

#[test]
#[ignore = "downloads wheels"]
fn packages_written_by_hand() {
    let urllib3 = review("urllib3");
    for name in
        ["contrib.appengine", "get_host", "HTTPResponse.from_httplib", "util.ssl_.DEFAULT_CIPHERS"]
    {
        assert!(names(&urllib3, "object-removed", &format!("urllib3.{name}")), "{name}");
    }
    assert!(!names(&urllib3, "object-removed", "urllib3.HTTPResponse.getheaders"));
    assert!(
        changes(&urllib3, "parameter-removed")
            .iter()
            .any(|change| change["id"]
                == "parameter-removed:urllib3.Retry.__init__:method_whitelist")
    );
    assert_eq!(
        urllib3["metadata"]["extras"],
        json!({"added": ["h2", "zstd"], "removed": ["secure"]})
    );

    let requests = review("requests");
    assert_eq!(
        requests["metadata"]["fields"][0],
        json!({"name": "Requires-Python", "old": [">=3.7"], "new": [">=3.8"]})
    );
    assert!(names(&requests, "deprecated", "requests.adapters.HTTPAdapter.get_connection"));
    for report in [requests, review("dateutil")] {
        assert_eq!(report["metadata"]["dependencies"], json!([]));
    }
}

#[test]
#[ignore = "downloads wheels"]
fn well_known_breaks_are_prominent() {
    for (id, object, parameter) in [
        ("numpy", "numpy.float_", None),
        ("pydantic", "pydantic.BaseSettings", None),
        ("websockets", "websockets.connect.__init__", Some("extra_headers")),
    ] {
        let report = review(id);
        let found = breaks(&report).find(|change| {
            change["names"].as_array().unwrap().contains(&object.into())
                && change["parameter"].as_str() == parameter
        });
        assert_eq!(found.map(|change| &change["prominent"]), Some(&json!(true)), "{object}");
    }
}

#[test]
#[ignore = "downloads wheels"]
fn what_still_works_is_no_break() {
    assert_eq!(breaks(&review("colorama")).next(), None);
    let django = review("django");
    let of_client = |change: &&Value| change["names"].to_string().contains(".AsyncClient.");
    assert_eq!(breaks(&django).find(of_client), None);
}

#[test]
#[ignore = "downloads wheels"]
fn notes_lead_with_what_users_meet() {
    let httpx = on_paths(&corpus::pair("httpx"), &["--format=markdown"]);
    let (_, deprecations) = httpx.text().split_once("### Deprecated").unwrap();
    let (deprecations, _) = deprecations.split_once("\n### ").unwrap();
    assert!(deprecations.contains("`cert`") && deprecations.contains("`verify`"), "{deprecations}");

    let urllib3 = on_paths(&corpus::pair("urllib3"), &["--review"]);
    assert!(urllib3.text().lines().take(30).any(|line| line.contains("method_whitelist")));
}

#[test]
#[ignore = "downloads wheels"]
fn notes_fit_a_comment() {
    for id in ["django", "scaleway"] {
        assert!(
            on_paths(&corpus::pair(id), &["--format=markdown"]).text().chars().count() <= 65_536
        );
    }
}
