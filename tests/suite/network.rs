//! Faults, credentials, TLS and the cache.

use std::sync::{Condvar, Mutex};
use std::time::{Duration, Instant};

use insta::assert_snapshot;

use crate::support::builder::WheelBuilder;
use crate::support::run::{Outcome, Scene};
use crate::support::server::{Request, Server, index_of, response};

const CHANGED: &str = "a.py\n";
/// `user:s3cret@` as a header gives it.
const BASIC: &str = "Basic dXNlcjpzM2NyZXRA";

fn releases() -> [WheelBuilder; 2] {
    ["1", "2"].map(|version| WheelBuilder::new("demo", version).file("a.py", version))
}

fn diff(scene: &Scene, index: &str, variables: &[(&str, &str)], flags: &[&str]) -> Outcome {
    Outcome::of(
        scene
            .command()
            .envs(variables.iter().copied())
            .args(["demo", "1", "2", "--name-only", "-i", index])
            .args(flags)
            .args(["--", "a.py"]),
    )
}

/// An index whose answer for the new wheel is `fault`, as long as that gives one.
fn faulty(fault: impl Fn(&Request, Vec<u8>) -> Option<Vec<u8>> + Send + Sync + 'static) -> Server {
    let index = index_of(&releases());
    Server::new(move |request| {
        let faulted = request.path.contains("demo-2").then(|| fault(request, index(request)));
        faulted.flatten().unwrap_or_else(|| index(request))
    })
}

fn cached_files(scene: &Scene) -> Vec<std::path::PathBuf> {
    let entries = walkdir::WalkDir::new(scene.path("")).into_iter().flatten();
    entries.filter(|entry| entry.file_type().is_file()).map(walkdir::DirEntry::into_path).collect()
}

#[test]
fn each_lasting_fault_names_its_cause() {
    type Fault = fn(&Request, Vec<u8>) -> Vec<u8>;
    let faults: [Fault; 9] = [
        |_, _| response(401, &[], ""),
        |_, _| response(403, &[], ""),
        |_, _| response(404, &[], ""),
        |_, _| response(503, &[], ""),
        |_, _| response(429, &[("Retry-After", "3600")], ""),
        |request, _| response(302, &[("Location", &request.path)], ""),
        |_, whole| whole[..whole.len() - 9].to_vec(),
        |_, _| response(200, &[], "other bytes"),
        |_, whole| (std::thread::sleep(Duration::from_secs(30)), whole).1,
    ];
    let errors = faults.map(|fault| {
        let server = faulty(move |request, whole| Some(fault(request, whole)));
        let outcome = diff(
            &Scene::empty(),
            &server.index(),
            &[("PIP_RETRIES", "0"), ("PIP_DEFAULT_TIMEOUT", "2")],
            &["-q"],
        );
        assert_eq!(outcome.code, 2);
        regex::Regex::new("[0-9a-f]{64}")
            .unwrap()
            .replace_all(&outcome.stderr.replace(&server.url, "SERVER"), "HASH")
            .into_owned()
    });
    assert_snapshot!(errors.concat(), @"
    error: SERVER/…/demo-2-py3-none-any.whl answered 401 Unauthorized: it needs credentials
      hint: give a user and password in the URL or in ~/.netrc
    error: SERVER/…/demo-2-py3-none-any.whl answered 403 Forbidden: access is denied
      hint: give a user and password in the URL or in ~/.netrc
    error: SERVER/…/demo-2-py3-none-any.whl answered 404 Not Found
      hint: check the URL
    error: SERVER/…/demo-2-py3-none-any.whl answered 503 Service Unavailable
      hint: try again later, or use --offline for what is cached
    error: SERVER/…/demo-2-py3-none-any.whl answered 429 Too Many Requests and asks to wait 3600 s
      hint: try again later, or use --offline for what is cached
    error: SERVER/…/demo-2-py3-none-any.whl redirects more than 10 times
      hint: check the URL, and whether the server wants a login
    error: SERVER/…/demo-2-py3-none-any.whl was cut off before its end
      hint: try again later, or use --offline for what is cached
    error: SERVER/…/demo-2-py3-none-any.whl has the sha256 hash HASH, but HASH was expected
      hint: the file was changed or damaged; if it happens again, tell whoever runs the server
    error: SERVER/…/demo-2-py3-none-any.whl timed out
      hint: try again, or raise PIP_TIMEOUT
    ");
}

#[test]
fn a_dead_server_is_named() {
    let port = std::net::TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port();
    let outcome =
        diff(&Scene::empty(), &format!("http://127.0.0.1:{port}/"), &[("PIP_RETRIES", "0")], &[]);
    assert!(
        outcome.stderr.contains("/…/ cannot be reached: Connection refused"),
        "{}",
        outcome.stderr
    );
}

#[test]
fn passing_faults_are_retried_a_bounded_number_of_times() {
    let server = faulty(|request, whole| match request.repeats {
        0 => Some(response(429, &[("Retry-After", "2")], "")),
        1 => Some(whole[..whole.len() - 9].to_vec()),
        _ => None,
    });
    let start = Instant::now();
    let outcome = diff(&Scene::empty(), &server.index(), &[], &[]);
    assert_eq!(outcome.text(), CHANGED);
    for note in ["429 Too Many Requests; trying again in 2.0 s", "its end; trying again in 0.5 s"] {
        assert!(outcome.stderr.contains(note), "{}", outcome.stderr);
    }
    assert!(start.elapsed() >= Duration::from_secs(2), "Retry-After was not honoured");

    let server = faulty(|_, _| Some(response(503, &[("Retry-After", "0")], "")));
    assert_eq!(
        (diff(&Scene::empty(), &server.index(), &[], &[]).code, server.downloads()),
        (2, 1 + 4)
    );
}

#[test]
fn credentials_reach_their_own_server_and_nothing_else() {
    let elsewhere = Server::new(index_of(&releases()));
    let (index, other) = (index_of(&releases()), elsewhere.url.clone());
    let server = Server::new(move |request| match request {
        _ if !request.head.contains(BASIC) => response(401, &[], ""),
        _ if request.path.contains("demo-2") => {
            response(302, &[("Location", &format!("{other}{}", request.path))], "")
        }
        _ => index(request),
    });
    let with = |credentials: &str| server.index().replace("://", &format!("://{credentials}@"));
    let scene = Scene::empty();
    let outcomes = ["user:s3cret%40", "user:s3cret-wrong", "user:s3cret/#", "user:1/s3cret"]
        .map(|given| diff(&scene, &with(given), &[], &[]));
    assert_eq!(outcomes[0].text(), CHANGED);
    assert!(outcomes[1].stderr.contains("refused the credentials"));
    assert!(outcomes.iter().all(|outcome| !outcome.transcript().contains("s3cret")));
    assert!(
        cached_files(&scene)
            .iter()
            .all(|file| !String::from_utf8_lossy(&std::fs::read(file).unwrap()).contains("s3cret"))
    );
    assert!(elsewhere.downloads() == 1 && !elsewhere.requests()[0].head.contains("Basic"));

    assert!(!diff(&scene, "user:s3cret@127.0.0.1/simple", &[], &[]).stderr.contains("s3cret"));

    scene.write("netrc", "machine other port 22\n");
    assert_eq!(diff(&scene, &elsewhere.index(), &[("NETRC", "netrc")], &[]).text(), CHANGED);
    assert!(
        diff(&scene, &server.index(), &[("NETRC", "netrc")], &[])
            .stderr
            .contains("netrc cannot be read")
    );
    scene.write("netrc", "machine 127.0.0.1 login user password s3cret@\n");
    assert_eq!(diff(&scene, &server.index(), &[("NETRC", "netrc")], &[]).text(), CHANGED);
}

#[test]
fn a_certificate_must_be_trusted() {
    let (server, authority) = Server::with_tls(index_of(&releases()));
    let scene = Scene::empty();
    scene.write("ca.pem", authority);
    let refused = diff(&scene, &server.index(), &[], &[]).stderr;
    assert!(
        refused.contains("certificate that can't be trusted") && refused.contains("--cert"),
        "{refused}"
    );
    assert_eq!(diff(&scene, &server.index(), &[], &["--cert", "ca.pem"]).text(), CHANGED);
    for variable in
        [("PIP_CERT", "ca.pem"), ("SSL_CERT_FILE", "ca.pem"), ("PIP_TRUSTED_HOST", "127.0.0.1")]
    {
        assert_eq!(diff(&scene, &server.index(), &[variable], &[]).text(), CHANGED);
    }
}

#[test]
fn authorities_may_come_in_a_folder() {
    let (server, authority) = Server::with_tls(index_of(&releases()));
    let scene = Scene::empty();
    let run = || diff(&scene, &server.index(), &[("REQUESTS_CA_BUNDLE", "certs")], &[]);
    std::fs::create_dir(scene.path("certs")).unwrap();
    scene.write("certs/README", "Certificates go here.");
    assert!(run().stderr.contains("cannot read certificates from certs: it holds none"));
    scene.write("certs/5ed36f99.0", authority);
    assert_eq!(run().text(), CHANGED);
}

#[test]
fn a_given_certificate_that_cannot_serve_is_explained() {
    let named = |host: &str| rcgen::CertificateParams::new([host.to_owned()]).unwrap();
    let mut authority = named("127.0.0.1");
    authority.is_ca = rcgen::IsCa::Ca(rcgen::BasicConstraints::Unconstrained);
    for (params, way_out) in [(authority, "CA:FALSE"), (named("other.invalid"), "subjectAltName")] {
        let (server, pem) = Server::self_signed(&params, index_of(&releases()));
        let scene = Scene::empty();
        scene.write("server.pem", pem);
        let refused = diff(&scene, &server.index(), &[], &["--cert", "server.pem"]);
        assert!(refused.code == 2 && refused.stderr.contains(way_out), "{}", refused.stderr);
    }
}

#[test]
fn a_proxy_is_used_for_its_scheme_unless_the_host_is_exempt() {
    let (server, proxy) = (Server::new(index_of(&releases())), Server::new(index_of(&releases())));
    let is_proxied = |variables: &[(&str, &str)]| {
        let before = proxy.downloads();
        assert_eq!(diff(&Scene::empty(), &server.index(), variables, &[]).text(), CHANGED);
        proxy.downloads() > before
    };
    assert!(is_proxied(&[("http_proxy", &proxy.url)]) && is_proxied(&[("PIP_PROXY", &proxy.url)]));
    assert!(!is_proxied(&[("HTTPS_PROXY", &proxy.url)]));
    assert!(!is_proxied(&[("HTTP_PROXY", &proxy.url), ("NO_PROXY", "example.invalid, 127.0.0.1")]));
    assert!(!is_proxied(&[("HTTP_PROXY", &proxy.url), ("NO_PROXY", "127.0.0.0/8")]));
}

#[test]
fn the_cache_saves_downloads_heals_itself_and_can_be_cleared() {
    let (server, scene) = (Server::new(index_of(&releases())), Scene::empty());
    let run = |flags: &[&str]| {
        (diff(&scene, &server.index(), &[], flags).text() == CHANGED, server.downloads())
    };
    assert_eq!(
        [run(&["--offline"]), run(&[]), run(&[]), run(&["--offline"])],
        [(false, 0), (true, 2), (true, 2), (true, 2)]
    );
    assert_eq!(server.requests().len(), 4, "--offline made a request");

    cached_files(&scene).iter().for_each(|file| std::fs::write(file, "damaged").unwrap());
    assert_eq!([run(&["--offline"]), run(&[])], [(false, 2), (true, 4)]);

    assert!(
        Outcome::of(scene.command().arg("--cache-info"))
            .text()
            .contains("whldiff-v1 holds 2 wheels")
    );
    Outcome::of(scene.command().arg("--clear-cache"));
    assert!(cached_files(&scene).is_empty());
}

#[test]
fn eight_runs_share_one_cache() {
    let (server, scene) = (Server::new(index_of(&releases())), Scene::empty());
    std::thread::scope(|scope| {
        for _ in 0..8 {
            scope.spawn(|| assert_eq!(diff(&scene, &server.index(), &[], &[]).text(), CHANGED));
        }
    });
    assert_eq!(cached_files(&scene).len(), 4, "one page, two wheels and the lock");
}

#[test]
fn a_bare_url_is_fetched_again_only_if_it_changed() {
    let server = Server::new(|request| match request.repeats {
        1 if request.head.contains("Tue, 02 Jan 2024") => response(304, &[], ""),
        repeats => response(
            200,
            &[("Last-Modified", "Tue, 02 Jan 2024 00:00:00 GMT")],
            releases()[repeats.min(1)].bytes(),
        ),
    });
    let scene = Scene::empty();
    scene.write("old.whl", releases()[0].bytes());
    let differs = || {
        Outcome::of(scene.command().args(["-q", "old.whl", &format!("{}/nightly", server.url)]))
            .code
    };
    assert_eq!([differs(), differs(), differs()], [0, 0, 1]);
}

#[test]
fn an_outage_does_not_empty_the_offline_cache() {
    let index = index_of(&releases());
    let server =
        Server::new(
            move |request| {
                if request.repeats == 0 { index(request) } else { response(404, &[], "") }
            },
        );
    let scene = Scene::empty();
    assert_eq!(
        [&[][..], &[], &["--offline"]].map(|flags| diff(&scene, &server.index(), &[], flags).code),
        [0, 2, 0]
    );
}

#[test]
fn ten_redirects_are_followed_and_no_more() {
    let after = |redirects: usize| {
        let server = faulty(move |request, whole| {
            Some(if request.repeats < redirects {
                response(302, &[("Location", &request.path)], "")
            } else {
                whole
            })
        });
        diff(&Scene::empty(), &server.index(), &[], &[])
    };
    assert_eq!(after(10).text(), CHANGED);
    assert!(after(11).stderr.contains("redirects more than 10 times"));
}

/// Runs `--lock` or `--batch` on an upgrade of each of [`projects`].
fn upgrade_projects(count: usize, series: &[&str], flags: &[&str]) {
    let scene = Scene::empty();
    let lines = |end: &str| (0..count).map(|at| format!("p{at}{end}\n")).collect::<String>();
    scene.write("1", lines("==1"));
    scene.write("2", lines("==2"));
    scene.write("batch", lines(" 1 2"));
    let outcome = Outcome::of(scene.command().args(series).args(flags));
    assert_eq!(outcome.code, 0, "{}", outcome.stderr);
}

/// Two versions of `p0`, `p1` and so on.
fn projects(count: usize) -> Vec<WheelBuilder> {
    let project = |at| ["1", "2"].map(|version| WheelBuilder::new(&format!("p{at}"), version));
    (0..count).flat_map(project).collect()
}

#[test]
fn a_page_of_links_is_read_once_for_a_whole_lock() {
    let server = Server::new(index_of(&projects(6)));
    upgrade_projects(6, &["--lock", "1", "2"], &["--no-index", "-f", &server.index()]);
    assert_eq!((server.requests().len(), server.downloads()), (1 + 12, 12));
}

#[test]
fn a_series_fetches_so_many_pairs_at_once_and_no_more() {
    assert_fetches_at_once(4, &["--batch", "batch"]);
    assert_fetches_at_once(32, &["--lock", "1", "2"]);
}

fn assert_fetches_at_once(pairs: usize, series: &[&str]) {
    let index = index_of(&projects(pairs + 2));
    let (downloads, changed) = (Mutex::new(0), Condvar::new());
    let server = Server::new(move |request| {
        let mut count = downloads.lock().unwrap();
        if request.path.ends_with(".whl") {
            *count += 1;
            changed.notify_all();
        } else if request.path == "/simple/p0/" {
            // The first pair waits for the others. The time-out only ends a failing test.
            let is_early = |count: &mut usize| *count < 2 * (pairs - 1);
            drop(changed.wait_timeout_while(count, Duration::from_secs(10), is_early));
        }
        index(request)
    });
    upgrade_projects(pairs + 2, series, &["-i", &server.index()]);

    let requests = server.requests();
    let first_done = requests.iter().rposition(|request| request.path.contains("p0")).unwrap();
    let is_started = |at: &usize| {
        requests[..first_done].iter().any(|request| request.path.contains(&format!("/p{at}/")))
    };
    assert_eq!((0..pairs + 2).filter(is_started).count(), pairs);
}
