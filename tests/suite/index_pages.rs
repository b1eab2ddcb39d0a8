//! What an index's answer for a project means, and how often it is asked for.

use serde_json::json;

use crate::support::builder::WheelBuilder;
use crate::support::run::{Outcome, Scene};
use crate::support::server::{Server, index_of, response};

fn releases(versions: &[&str]) -> Vec<WheelBuilder> {
    versions.iter().map(|version| WheelBuilder::new("demo", version)).collect()
}

fn run(scene: &Scene, server: &Server, arguments: &str) -> Outcome {
    Outcome::of(scene.command().args(["-i", &server.index()]).args(arguments.split(' ')))
}

/// An index of versions 1 to 3 whose page has an ETag. Each link ends in `query`.
fn tagged_index(query: &'static str) -> Server {
    let wheels = releases(&["1", "2", "3"]);
    let link = |wheel: &WheelBuilder| format!("<a href='/files/{}{query}'></a>", wheel.filename());
    let page: String = wheels.iter().map(link).collect();
    Server::new(move |request| {
        match wheels.iter().find(|wheel| request.path.contains(&wheel.filename())) {
            Some(wheel) => response(200, &[], wheel.bytes()),
            None if request.head.contains("if-none-match: \"a\"") => response(304, &[], ""),
            None => response(200, &[("ETag", "\"a\"")], &page),
        }
    })
}

/// For each request of the page, whether it was conditional.
fn revalidations(server: &Server) -> Vec<bool> {
    let pages = server.requests().into_iter().filter(|request| request.path == "/simple/demo/");
    pages.map(|request| request.head.contains("if-none-match")).collect()
}

#[test]
fn an_unchanged_page_still_leads_to_wheels_that_are_not_cached() {
    let (server, scene) = (tagged_index(""), Scene::empty());
    for arguments in ["demo 1 2", "demo 2 3", "demo 1 3 --offline"] {
        let outcome = run(&scene, &server, arguments);
        assert_eq!(outcome.code, 0, "{}", outcome.stderr);
    }
    assert_eq!((revalidations(&server), server.downloads()), (vec![false, true], 3));
}

#[test]
fn a_page_of_signed_links_is_fetched_whole() {
    let (server, scene) = (tagged_index("?token=s3cret"), Scene::empty());
    assert_eq!(["demo 1 2", "demo 2 3"].map(|line| run(&scene, &server, line).code), [0, 0]);
    assert_eq!(revalidations(&server), [false, false]);
}

#[test]
fn a_page_that_version_0_1_stored_still_opens_and_is_renewed() {
    let (server, scene) = (tagged_index(""), Scene::empty());
    run(&scene, &server, "demo 1 2 --cache-dir cache");
    let pages = std::fs::read_dir(scene.path("cache/whldiff-v1/pages")).unwrap();
    let [page] = &pages.map(|entry| entry.unwrap().path()).collect::<Vec<_>>()[..] else {
        panic!("a page is one file")
    };
    let stored: serde_json::Value = serde_json::from_slice(&std::fs::read(page).unwrap()).unwrap();
    std::fs::write(page, stored["links"].to_string()).unwrap();
    let offline = || run(&scene, &server, "demo 1 2 --cache-dir cache --offline --fail-on yanked");
    assert_eq!(offline().code, 0);

    let status = json!({"marker": "quarantined", "reason": null});
    let details = json!({"links_key": "", "status": status, "etag": "\"a\"", "urls": []});
    std::fs::write(page.with_extension("more"), details.to_string()).unwrap();
    offline().assert_ends(1, "quarantined:demo");

    assert_eq!(run(&scene, &server, "demo 2 3 --cache-dir cache").code, 0);
    assert_eq!((offline().code, revalidations(&server)), (0, vec![false, false]));
}

#[test]
fn a_page_is_fetched_once_for_a_whole_batch() {
    let (server, scene) = (tagged_index(""), Scene::empty());
    scene.write("pairs", "demo==1 demo==2\ndemo==2 demo==3\ndemo==1 demo==3\n");
    let outcome = run(&scene, &server, "--batch pairs");
    assert_eq!((outcome.code, revalidations(&server).len()), (0, 1), "{}", outcome.stderr);
}

#[test]
fn a_place_that_fails_never_leaves_the_project_to_another() {
    let public = Server::new(index_of(&releases(&["1", "2"])));
    let answering = |status| Server::new(move |_| response(status, &[], ""));
    let login = Server::new(|request| match request.path.as_str() {
        "/login" => response(200, &[], "<a href='/help'>Sign in</a>"),
        _ => response(302, &[("Location", "/login")], ""),
    });
    let failing = [(answering(401), "401"), (answering(403), "403"), (answering(500), "500")];
    let failing = failing.iter().map(|(server, cause)| (server.index(), *cause));
    let others = [(login.index(), "lists no files"), ("gone".to_owned(), "does not exist")];
    for (private, cause) in failing.chain(others) {
        let public = public.index();
        for places in [
            format!("-i {private} --extra-index-url {public}"),
            format!("-i {public} --extra-index-url {private}"),
            format!("-i {public} -f {private}"),
        ] {
            let scene = Scene::empty();
            let run = |flags: &str| {
                let line = format!("demo --fail-on semver {flags}");
                Outcome::of(scene.command().env("PIP_RETRIES", "0").args(line.split(' ')))
            };
            assert_eq!(run(&format!("-i {public}")).code, 0);
            let outcome = run(&places);
            assert!(outcome.code == 2 && outcome.stderr.contains(cause), "{places}: {outcome:?}");
            assert_eq!(run(&format!("{places} --offline")).code, 2, "{places}");
        }
    }
}

#[test]
fn an_extra_index_may_be_declared_to_say_403_of_what_it_lacks() {
    let main = Server::new(index_of(&releases(&["1", "2"])));
    let (extra, scene) = (Server::new(|_| response(403, &[], "")), Scene::empty());
    let with_extra = |arguments: &str| {
        run(&scene, &main, &format!("{arguments} --extra-index-url {}", extra.index()))
    };
    assert!(with_extra("demo").stderr.contains("ignore-error-codes = [403]"));
    let index = format!("[[index]]\nurl = '{}'\nignore-error-codes = [403]\n", extra.index());
    scene.write("uv.toml", index);
    assert_eq!(with_extra("demo --format json").json()["warnings"], json!([]));
    let missing = with_extra("other").stderr;
    assert!(missing.contains("no project named other") && missing.contains("403"), "{missing}");
}

/// An index in each form of page, which gives the project this status.
fn with_status(status: &str, versions: &[&str]) -> [Server; 2] {
    let wheels = releases(versions);
    let mut html = format!(
        "<meta name='pypi:project-status' content='{status}'>\
         <meta name='pypi:project-status-reason' content='a &amp; b'>"
    );
    let mut files = Vec::new();
    for name in wheels.iter().map(WheelBuilder::filename) {
        html += &format!("<a href='/files/{name}'></a>");
        files.push(json!({"filename": name, "url": format!("/files/{name}")}));
    }
    let json = json!({"project-status": {"status": status, "reason": "a & b"}, "files": files});
    [("text/html", html), ("application/json", json.to_string())].map(|(kind, page)| {
        let index = index_of(&wheels);
        Server::new(move |request| match request.path.as_str() {
            "/simple/demo/" => response(200, &[("Content-Type", kind)], &page),
            _ => index(request),
        })
    })
}

#[test]
fn a_status_is_named_in_either_form_and_offline() {
    for (status, versions, code, message) in [
        ("quarantined", &[][..], 2, "demo is quarantined by its index as unsafe: a & b"),
        ("archived", &["1", "2"], 0, "demo is archived, so it expects no more releases: a & b"),
    ] {
        for server in with_status(status, versions) {
            let scene = Scene::empty();
            for arguments in ["demo", "demo --offline"] {
                let outcome = run(&scene, &server, arguments);
                let transcript = outcome.transcript();
                let found = (outcome.code, transcript.matches(message).count());
                assert_eq!(found, (code, 1), "{transcript}");
            }
        }
    }
}

#[test]
fn an_unknown_status_is_no_warning() {
    for server in with_status("resting", &["1", "2"]) {
        assert_eq!(
            run(&Scene::empty(), &server, "demo --format json").json()["warnings"],
            json!([])
        );
    }
}

#[test]
fn a_project_of_only_pre_releases_needs_no_flag() {
    let server = Server::new(index_of(&releases(&["1a1", "1b1", "1rc1"])));
    let report = run(&Scene::empty(), &server, "demo --format json").json();
    assert_eq!([&report["old"]["version"], &report["new"]["version"]], ["1b1", "1rc1"]);
}
