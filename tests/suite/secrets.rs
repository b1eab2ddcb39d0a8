//! A secret reaches no server that only a checkout chose, and no output.

use crate::support::builder::WheelBuilder;
use crate::support::run::{Outcome, Scene};
use crate::support::server::{Server, index_of, response};

const VARIABLES: [(&str, &str); 3] = [
    ("UV_INDEX_CORP_USERNAME", "user"),
    ("UV_INDEX_CORP_PASSWORD", "s3cret"),
    ("PIP_RETRIES", "0"),
];

fn open_index() -> Server {
    Server::new(index_of(&["1", "2"].map(|version| WheelBuilder::new("demo", version))))
}

fn run(scene: &Scene, variables: &[(&str, &str)], line: &str) -> Outcome {
    let mut command = scene.command();
    Outcome::of(command.envs(VARIABLES).envs(variables.iter().copied()).args(line.split(' ')))
}

fn got_credentials(server: &Server) -> bool {
    server.requests().iter().any(|request| request.head.contains("Basic"))
}

/// The table of an index in uv.toml.
fn named(name: &str, server: &Server) -> String {
    format!("[[index]]\nname = '{name}'\nurl = '{}'\n", server.index())
}

fn uv_lock(registry: &str, files: &str, version: &str) -> String {
    format!(
        "version = 1\n[[package]]\nname = 'demo'\nversion = '{version}'\n\
         source = {{ registry = '{registry}' }}\n\
         wheels = [{{ url = '{files}/demo-{version}-py3-none-any.whl' }}]\n"
    )
}

#[test]
fn a_checkout_cannot_choose_where_a_secret_goes() {
    let (own, other, scene) = (open_index(), open_index(), Scene::empty());
    scene.write("netrc", "default login user password s3cret\n");
    scene.write("pyproject.toml", named("corp", &other).replace("[index", "[tool.uv.index"));
    let wheel = format!("{}/files/demo-1-py3-none-any.whl", other.url);
    let paired = format!("corp={}", own.index());
    for line in [
        "demo 1 2".to_owned(),
        format!("demo 1 2 -i {}", other.index()),
        format!("{wheel} demo==2 -i {}", own.index()),
        format!("{wheel} {wheel} --no-index"),
    ] {
        run(&scene, &[], &line);
        run(&scene, &[("UV_INDEX", &paired)], &line);
        assert!(!got_credentials(&other), "{line}");
    }
    assert!(got_credentials(&own));

    let refused = run(&scene, &[("NETRC", "netrc")], "demo 1 2");
    assert!(refused.stderr.contains("set UV_INDEX=corp=URL"), "{}", refused.stderr);
    assert!(refused.code == 2 && !got_credentials(&other));
}

#[test]
fn a_pull_request_cannot_swap_the_names_of_two_indexes() {
    let (corp, other, scene) = (open_index(), open_index(), Scene::empty());
    for version in ["1", "2"] {
        scene.write(version, uv_lock(&other.index(), &format!("{}/files", other.url), version));
    }
    scene.write("uv.toml", named("corp", &other) + &named("other", &corp));
    scene.write(".config/uv/uv.toml", named("corp", &corp));
    let outcome = run(&scene, &[], "--lock 1 2");
    assert_eq!((outcome.code, other.downloads()), (0, 2), "{}", outcome.transcript());
    assert!(!got_credentials(&other));
}

#[test]
fn authenticate_says_whether_credentials_are_looked_up_or_needed() {
    let with = |name: &str, policy: &str, variables: &[(&str, &str)]| {
        let (server, scene) = (open_index(), Scene::empty());
        scene.write("netrc", "machine 127.0.0.1 login user password s3cret\n");
        let index = format!("{}authenticate = '{policy}'\n", named(name, &server));
        scene.write(".config/uv/uv.toml", index);
        (run(&scene, variables, "demo 1 2").code, got_credentials(&server))
    };
    assert_eq!(with("corp", "never", &[]), (0, false));
    assert_eq!(with("other", "never", &[("NETRC", "netrc")]), (0, false));
    assert_eq!(with("corp", "always", &[]), (0, true));
    assert_eq!(with("other", "always", &[("NETRC", "netrc")]), (0, true));
    assert_eq!(with("other", "always", &[]), (2, false));

    let (server, scene) = (Server::new(|_| response(401, &[], "")), Scene::empty());
    scene.write("uv.toml", named("corp", &server) + "authenticate = 'never'\n");
    let own = format!("corp={}", server.index());
    let said = run(&scene, &[("UV_INDEX", &own)], "demo 1 2").stderr;
    assert!(said.contains("authenticate = \"never\"") && !got_credentials(&server), "{said}");
}

/// An index under /t0ken/, whose files are under /dl/t0ken/ and answer with `status`.
fn index_with_token(status: u16) -> Server {
    Server::new(move |request| match request.path.as_str() {
        "/t0ken/simple/demo/" => {
            let link =
                |version| format!("<a href='/dl/t0ken/demo-{version}-py3-none-any.whl'></a>");
            response(200, &[("ETag", "\"a\"")], ["1", "2"].map(link).concat())
        }
        _ => response(status, &[], "no wheel"),
    })
}

#[test]
fn a_token_in_a_path_is_in_no_output_and_not_in_the_cache() {
    for status in [200, 401, 404, 500] {
        let (server, scene) = (index_with_token(status), Scene::empty());
        let index = format!("{}/t0ken/simple", server.url);
        scene.write("pairs", "demo 1 2\nother 1 2\n");
        for version in ["1", "2"] {
            scene.write(version, uv_lock(&index, &format!("{}/dl/t0ken", server.url), version));
        }
        for line in ["--batch pairs", "--batch pairs --offline", "--lock 1 2"] {
            for format in ["markdown", "json", "github"] {
                let line = format!("{line} -i {index} --format {format} --cache-dir cache");
                let said = run(&scene, &[], &line).transcript();
                assert!(said.ends_with("exit 2") && !said.contains("t0ken"), "{line}: {said}");
            }
        }
        for page in scene.path("cache/whldiff-v1/pages").read_dir().unwrap() {
            assert!(!std::fs::read_to_string(page.unwrap().path()).unwrap().contains("t0ken"));
        }
    }
}

#[test]
fn a_variable_is_shown_unexpanded() {
    let (server, scene) = (index_with_token(500), Scene::empty());
    let whole = format!("{}/t0ken/simple", server.url);
    let host = server.url.trim_start_matches("http://");
    let variables = [("TOKEN", "t0ken"), ("HOST", host), ("INDEX", &whole)];
    let in_path = format!("{}/${{TOKEN}}/simple", server.url);
    for (written, name, shown) in [
        (in_path.as_str(), "other", in_path.as_str()),
        ("${INDEX}", "other", "${INDEX}/…/"),
        ("http://${HOST}/t0ken/simple", "demo", "http://${HOST}/…/demo-1-py3-none-any.whl"),
    ] {
        for version in ["1", "2"] {
            scene.write(version, format!("--index-url {written}\n{name}=={version}\n"));
        }
        let said = run(&scene, &variables, "--lock 1 2 --format markdown").transcript();
        assert!(said.contains(shown) && !said.contains("t0ken"), "{said}");
    }
}

#[test]
fn a_checkout_waives_a_certificate_only_where_no_secret_goes() {
    let wheels = ["1", "2"].map(|version| WheelBuilder::new("demo", version));
    let (server, _) = Server::with_tls(index_of(&wheels));
    let code = |file: &str, hosts: &str, variables: &[(&str, &str)]| {
        let scene = Scene::empty();
        scene.write("netrc", "machine 127.0.0.1 login user password s3cret\n");
        scene.write(file, format!("allow-insecure-host = [{hosts}]\n{}", named("open", &server)));
        run(&scene, variables, "demo 1 2").code
    };
    for hosts in ["'127.0.0.1'", "'*'", &format!("'{}'", server.url), "{ host = '127.0.0.1' }"] {
        assert_eq!(code("uv.toml", hosts, &[]), 0, "{hosts}");
    }
    assert_eq!(code("uv.toml", "'127.0.0.1:1', 'http://127.0.0.1'", &[]), 2);
    assert_eq!(code("uv.toml", "", &[("UV_INSECURE_HOST", "a.invalid 127.0.0.1")]), 0);

    assert_eq!(code("uv.toml", "'*'", &[("NETRC", "netrc")]), 2);
    assert_eq!(code("uv.toml", "'*'", &[("UV_INDEX", &server.index())]), 2);
    assert!(!got_credentials(&server));
    assert_eq!(code(".config/uv/uv.toml", "'*'", &[("NETRC", "netrc")]), 0);
}

#[test]
fn a_locks_sources_are_shown_without_their_paths() {
    let server = Server::new(|_| response(404, &[], ""));
    let [old, new] = ["t0ken-a", "t0ken-b"].map(|token| format!("{}/{token}", server.url));
    let locks: [&dyn Fn(&str) -> String; 5] = [
        &|place| uv_lock(place, place, "1"),
        &|place| uv_lock(&server.index(), place, "1"),
        &|place| format!("--extra-index-url {place}/simple\ndemo==1\n"),
        &|place| format!("demo @ {place}/demo-1-py3-none-any.whl\n"),
        &|place| format!("demo @ {place}/demo-1.tar.gz\n"),
    ];
    for lock in locks {
        let scene = Scene::empty();
        scene.write("1", lock(&old));
        scene.write("2", lock(&new));
        let said = run(&scene, &[], "--lock 1 2 --no-index --format markdown").transcript();
        assert!(said.contains("a part that may be secret") && !said.contains("t0ken"), "{said}");
    }
}
