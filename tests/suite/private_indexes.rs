//! uv's settings, and which server gets which credentials.

use crate::support::builder::WheelBuilder;
use crate::support::run::{Outcome, Scene};
use crate::support::server::{Server, index_of, response};

fn releases() -> [WheelBuilder; 2] {
    ["1", "2"].map(|version| WheelBuilder::new("demo", version).file("a.py", version))
}

fn run(scene: &Scene, variables: &[(&str, &str)], arguments: &[&str]) -> Outcome {
    Outcome::of(scene.command().envs(variables.iter().copied()).args(arguments))
}

/// Serves demo under every first path segment, except for `/empty`, `/broken`, `/unsafe` and a status.
fn many_indexes() -> Server {
    let index = index_of(&releases());
    Server::new(move |request| {
        let mut request = request.clone();
        let (first, rest) = request.path[1..].split_once('/').unwrap();
        match first {
            "empty" => return response(404, &[], ""),
            "broken" => return response(403, &[], ""),
            "unsafe" => {
                let page = "<meta name='pypi:project-status' content='quarantined'>";
                return response(200, &[("Content-Type", "text/html")], page);
            }
            "401" | "400" | "503" => return response(first.parse().unwrap(), &[], ""),
            "files" => {}
            _ => request.path = format!("/simple/{rest}"),
        }
        index(&request)
    })
}

/// The indexes that a run asks, in order, and its exit code. `@` stands for the server.
fn asked(files: &[(&str, &str)], variables: &[(&str, &str)], flags: &[&str]) -> String {
    let (server, scene) = (many_indexes(), Scene::empty());
    let filled = |text: &str| text.replace('@', &server.url);
    scene.write("pip.conf", filled("[global]\nindex-url = @/public\n"));
    scene.write("project/src/module.py", "");
    for (name, text) in files {
        scene.write(name, filled(text));
    }
    let mut command = scene.command();
    command.current_dir(scene.path("project/src")).env_remove("PIP_INDEX_URL");
    command.env("PIP_CONFIG_FILE", scene.path("pip.conf"));
    command.envs(variables.iter().map(|(name, value)| (name, filled(value))));
    command.args(["demo", "1", "2"]).args(flags.iter().map(|flag| filled(flag)));
    let code = Outcome::of(&mut command).code;
    let requests = server.requests();
    let mut pages: Vec<&str> =
        requests.iter().filter_map(|request| request.path.strip_suffix("/demo/")).collect();
    pages.dedup();
    format!("{} {code}", pages.join(" "))
}

#[test]
fn the_first_of_uvs_indexes_with_the_project_ends_the_search() {
    assert_eq!(asked(&[], &[("UV_INDEX", "corp=@/a @/b")], &[]), "/a 0");
    assert_eq!(asked(&[], &[("UV_EXTRA_INDEX_URL", "@/empty @/b")], &[]), "/empty /b 0");
    assert_eq!(asked(&[], &[("UV_INDEX", "@/empty")], &[]), "/empty /public 0");
    assert_eq!(asked(&[], &[("UV_INDEX", "@/broken")], &[]), "/broken 2");
    assert_eq!(asked(&[], &[("UV_INDEX", "@/unsafe @/b")], &[]), "/unsafe 2");
    assert_eq!(asked(&[], &[("UV_INDEX_URL", "@/a")], &[]), "/a 0");
    assert_eq!(asked(&[], &[("UV_INDEX", "@/a")], &["-i", "@/flag"]), "/flag 0");
    let pooled = [("UV_INDEX", "@/a"), ("UV_INDEX_STRATEGY", "unsafe-best-match")];
    assert_eq!(asked(&[], &pooled, &[]), "/public /a 0");
}

#[test]
fn uvs_files_are_layered_as_uv_layers_them() {
    let user = (".config/uv/uv.toml", "\u{feff}[[index]]\r\nurl = '@/user'\r\n");
    let project = ("project/pyproject.toml", "[[tool.uv.index]]\nurl = '@/empty'\n");
    let own_file = ("project/uv.toml", "[pip]\nindex-url = '@/own'\n");
    assert_eq!(asked(&[user, project], &[], &[]), "/empty /user 0");
    assert_eq!(asked(&[user, project], &[("UV_INDEX", "@/a")], &[]), "/a 0");
    assert_eq!(asked(&[user, project], &[("UV_NO_CONFIG", "1")], &[]), "/public 0");
    assert_eq!(asked(&[project, own_file], &[], &[]), "/own 0");
    let below = ("project/src/uv.toml", "index-url = '@/below'\n");
    assert_eq!(asked(&[project, below], &[], &[]), "/below 0");
    let named = ("project/pyproject.toml", "[project]\nname = 'app'\n");
    assert_eq!(asked(&[named, below], &[], &[]), "/public 0");
    let lenient = ("project/uv.toml", "[[index]]\nurl = '@/broken'\nignore-error-codes = [403]\n");
    assert_eq!(asked(&[lenient], &[], &[]), "/broken /public 0");
}

#[test]
fn a_workspace_member_has_the_roots_settings_and_not_its_own() {
    let project = ("project/pyproject.toml", "[[tool.uv.index]]\nurl = '@/own'\n");
    for (members, expected) in [
        ("members = ['pro*']", "/root 0"),
        ("members = ['./**/project/']", "/root 0"),
        ("members = ['other']", "/own 0"),
        ("members = ['*']\nexclude = ['project']", "/own 0"),
    ] {
        let root = format!("[tool.uv]\nindex-url = '@/root'\n[tool.uv.workspace]\n{members}\n");
        assert_eq!(asked(&[project, ("pyproject.toml", &root)], &[], &[]), expected, "{members}");
    }
}

#[test]
fn a_projects_own_name_is_looked_up_only_where_it_publishes() {
    let index = |url: &str| {
        format!(
            "[[tool.uv.index]]\nname = 'corp'\nurl = '{url}'\npublish-url = '@/up'\nexplicit = true\n"
        )
    };
    let named = |name: &str, rest: &str| format!("[project]\nname = '{name}'\n{rest}");
    // No mistake can then reach a real index.
    let proxy = Server::new(|_| response(404, &[], ""));
    let with = |text: &str| {
        asked(&[("project/pyproject.toml", text)], &[("https_proxy", &proxy.url)], &[])
    };
    assert_eq!(with(&named("Demo", &index("@/corp"))), "/corp 0");
    assert_eq!(with(&named("demo", &index("@/empty"))), "/empty 2");
    assert_eq!(with(&named("demo", "[tool.uv]\ncheck-url = '@/corp'\n")), "/corp 0");
    assert_eq!(with(&named("other", &index("@/corp"))), "/public 0");
    for public in ["https://test.pypi.org/simple/", "https://pypi.org/simple/"] {
        assert_eq!(with(&named("demo", &index(public))), "/public 0");
    }
    let root = format!("[tool.uv.workspace]\nmembers = ['libs/*']\n{}", index("@/corp"));
    let member = named("demo", "");
    let files = [("project/pyproject.toml", &*root), ("project/libs/a/pyproject.toml", &*member)];
    assert_eq!(asked(&files, &[], &[]), "/corp 0");
}

#[test]
fn a_built_wheel_meets_the_index_that_it_will_be_published_to() {
    let (corp, public) = (Server::new(index_of(&releases()[..1])), many_indexes());
    let scene = Scene::empty();
    releases()[1].write_into(&scene.path("dist"));
    let index = format!("{}publish-url = '{}'\nexplicit = true\n", project_index(&corp), corp.url);
    scene.write("pyproject.toml", format!("[project]\nname = 'demo'\n{index}"));
    assert_compared(&run(&scene, &[("PIP_INDEX_URL", &public.index())], &["--built", "dist"]));
    assert_eq!((corp.downloads(), public.requests().len()), (1, 0));
}

#[test]
fn any_status_can_be_ignored_and_none_is_by_default() {
    for code in [400, 401, 503] {
        for strategy in ["first-index", "unsafe-best-match"] {
            let with = |codes: &str| {
                let index =
                    format!("[[index]]\nurl = '@/{code}'\nignore-error-codes = [{codes}]\n");
                let variables = [("PIP_RETRIES", "0"), ("UV_INDEX_STRATEGY", strategy)];
                asked(&[("project/uv.toml", &index)], &variables, &[])
            };
            assert!(with(&code.to_string()).ends_with(" 0"), "{code} {strategy}");
            assert!(with("403").ends_with(" 2"), "{code} {strategy}");
        }
    }
}

#[test]
fn an_explicit_index_serves_only_what_is_pinned_to_it() {
    let index = "[[tool.uv.index]]\nname = 'corp'\nurl = '@/corp'\nexplicit = true\n";
    let with = |text: &str| asked(&[("project/pyproject.toml", text)], &[], &[]);
    assert_eq!(with(index), "/public 0");
    let pinned = format!("{index}[tool.uv.sources]\nDemo = {{ index = 'corp' }}\n");
    assert_eq!(with(&pinned), "/corp 0");
    assert_eq!(with(&pinned.replace("@/corp", "@/empty")), "/empty 2");
    assert_eq!(with(&format!("{index}default = true\n")), " 2");
}

#[test]
fn a_403_from_a_pinned_index_is_an_error_wherever_that_index_stands() {
    for (paths, setting, is_told) in [
        (["broken", "a"], "", true),
        (["a", "broken"], "", true),
        (["a", "broken"], "ignore-error-codes = [403]", false),
    ] {
        let (server, scene) = (many_indexes(), Scene::empty());
        let index = |path| {
            format!(
                "[[tool.uv.index]]\nname = '{path}'\nurl = '{}/{path}'\n{setting}\n",
                server.url
            )
        };
        let pins = paths.map(|path| format!("{{ index = '{path}' }}")).join(", ");
        let indexes = paths.map(index).concat();
        scene.write("pyproject.toml", format!("{indexes}[tool.uv.sources]\ndemo = [{pins}]\n"));
        let outcome = run(&scene, &[], &["demo", "1", "2"]);
        assert_eq!(outcome.code == 2, is_told, "{}", outcome.transcript());
        assert_eq!(outcome.transcript().contains(" 403"), is_told, "{}", outcome.transcript());
    }
}

#[test]
fn a_pinned_name_never_goes_to_the_public_index() {
    let member = ("project/pyproject.toml", "[tool.uv.sources]\ndemo = { index = 'corp' }\n");
    let root = (
        "pyproject.toml",
        "[tool.uv.workspace]\nmembers = ['project']\n\
         [[tool.uv.index]]\nname = 'corp'\nurl = '@/corp'\nexplicit = true\n",
    );
    assert_eq!(asked(&[member, root], &[], &[]), "/corp 0");
    assert_eq!(asked(&[member, root], &[("UV_INDEX", "@/a corp=@/b")], &[]), "/b 0");
    let files = [member, root, ("project/src/uv.toml", "")];
    assert_eq!(asked(&files, &[], &[]), "/corp 0");
    assert_eq!(asked(&files, &[("UV_CONFIG_FILE", "uv.toml")], &[]), "/corp 0");
    assert_eq!(asked(&[member], &[], &[]), " 2");
}

#[test]
fn a_broken_uv_toml_is_named_without_its_password() {
    let scene = Scene::empty();
    scene.write("uv.toml", "\nindex = 'https://user:s3cret@127.0.0.1/simple'\n");
    let outcome = run(&scene, &[], &["demo", "1", "2"]);
    assert_eq!(outcome.code, 2);
    assert!(outcome.stderr.contains("uv.toml: line 2: invalid type"), "{}", outcome.stderr);
    assert!(!outcome.stderr.contains("s3cret"));
}

/// An index that serves only `user` with the password `s3/cret@`.
fn guarded() -> Server {
    let index = index_of(&releases());
    Server::new(move |request| {
        let is_known = request.head.contains("Basic dXNlcjpzMy9jcmV0QA==");
        if is_known { index(request) } else { response(401, &[], "") }
    })
}

fn got_credentials(server: &Server) -> bool {
    server.requests().iter().any(|request| request.head.contains("Basic"))
}

const SECRETS: [(&str, &str); 5] = [
    ("UV_INDEX_MY_CORP_USERNAME", "user"),
    ("UV_INDEX_MY_CORP_PASSWORD", "s3/cret@"),
    ("POETRY_HTTP_BASIC_POET_USERNAME", "user"),
    ("POETRY_HTTP_BASIC_POET_PASSWORD", "s3/cret@"),
    ("TOKEN", "s3/cret@"),
];

fn assert_compared(outcome: &Outcome) {
    assert_eq!(outcome.code, 0, "{}", outcome.transcript());
    assert!(!outcome.transcript().contains("cret"));
}

fn project_index(server: &Server) -> String {
    format!("[[tool.uv.index]]\nname = 'my-corp'\nurl = '{}'\n", server.index())
}

#[test]
fn an_index_that_the_user_names_gets_its_variables() {
    let (server, scene) = (guarded(), Scene::empty());
    scene.write("pyproject.toml", project_index(&server));
    assert!(run(&scene, &[], &["demo", "1", "2"]).stderr.contains("401"));
    scene.write(".config/uv/uv.toml", project_index(&server).replace("tool.uv.", ""));
    assert_compared(&run(&scene, &SECRETS, &["demo", "1", "2"]));
    assert_eq!(server.downloads(), 2);
}

#[test]
fn netrc_completes_the_user_that_it_names() {
    let (server, scene) = (guarded(), Scene::empty());
    scene.write("netrc", "machine 127.0.0.1 login user password s3/cret@\n");
    let as_user = |user: &str| {
        let index = server.index().replace("://", &format!("://{user}@"));
        run(&scene, &[("NETRC", "netrc")], &["demo", "1", "2", "-i", &index])
    };
    assert_compared(&as_user("user"));
    assert!(as_user("other").stderr.contains("refused the credentials"));
}

#[cfg(unix)]
#[test]
fn keyring_is_asked_once_and_only_when_wanted() {
    use std::os::unix::fs::PermissionsExt;

    let (server, scene) = (guarded(), Scene::empty());
    let script =
        "#!/bin/sh\necho \"$@\" >> asked\ncase $2 in http*) exit 1;; esac\necho s3/cret@\n";
    scene.write("bin/keyring", script);
    std::fs::set_permissions(scene.path("bin/keyring"), PermissionsExt::from_mode(0o755)).unwrap();
    let with = |path, user: &str, provider| {
        let index = server.index().replace("://", &format!("://{user}@"));
        let arguments = ["demo", "1", "2", "-i", &index, "--keyring-provider", provider];
        run(&scene, &[("PATH", path)], &arguments)
    };
    assert_eq!(with("bin", "user", "disabled").code, 2);
    assert_eq!(with("bin", "--help", "subprocess").code, 2);
    assert!(with("none", "user", "subprocess").stderr.contains("keyring command cannot be run"));
    assert_compared(&with("bin", "user", "subprocess"));
    let host = server.url.trim_start_matches("http://");
    assert_eq!(scene.read("asked"), format!("get {} user\nget {host} user\n", server.index()));
}

/// Each kind of lock, with demo at `version` on `server` and its credentials in `SECRETS`.
fn locks(server: &Server, version: &str) -> [String; 4] {
    let index = server.index();
    let with_token = index.replace("://", "://user:${TOKEN}@");
    let package = format!("[[package]]\nname = 'demo'\nversion = '{version}'\n");
    let wheel = format!("{}/files/demo-{version}-py3-none-any.whl", server.url);
    [
        format!("--index-url {with_token}\ndemo=={version}\n"),
        serde_json::json!({
            "_meta": {"sources": [{"name": "a", "url": with_token}]},
            "default": {"demo": {"version": format!("=={version}"), "index": "a"}},
        })
        .to_string(),
        format!(
            "{package}[package.source]\ntype = 'legacy'\nurl = '{index}'\nreference = 'poet'\n\
             [metadata]\nlock-version = '2.0'\n"
        ),
        format!(
            "version = 1\n{package}source = {{ registry = '{index}' }}\n\
             wheels = [{{ url = '{wheel}' }}]\n"
        ),
    ]
}

/// The project's settings name the new lock's server, as a pull request can make them.
fn compare_locks(kind: usize, old: &Server, new: &Server, variables: &[(&str, &str)]) -> Outcome {
    let scene = Scene::empty();
    scene.write("old", &locks(old, "1")[kind]);
    scene.write("new", &locks(new, "2")[kind]);
    if kind == 3 {
        scene.write("pyproject.toml", project_index(new));
    }
    run(&scene, variables, &["--lock", "old", "new"])
}

#[test]
fn a_secret_goes_where_the_old_lock_sends_it() {
    // uv.lock records no names.
    for kind in 0..3 {
        let server = guarded();
        assert_compared(&compare_locks(kind, &server, &server, &SECRETS));
        assert_eq!(server.downloads(), 2, "lock {kind}");
    }
    let server = guarded();
    let unset = compare_locks(0, &server, &server, &[]).transcript();
    assert!(unset.contains("needs ${TOKEN}, which is not set"), "{unset}");
}

#[test]
fn a_secret_is_withheld_from_a_server_that_only_the_new_lock_names() {
    let names = ["${TOKEN}", "${TOKEN}", "POETRY_HTTP_BASIC_POET_*", "UV_INDEX_MY_CORP_*"];
    for (kind, name) in names.iter().enumerate() {
        let (old, new) = (Server::new(index_of(&releases())), guarded());
        let said = compare_locks(kind, &old, &new, &SECRETS).transcript();
        assert!(said.contains(&format!("{name} was withheld from {}", new.url)), "{said}");
        assert!(!got_credentials(&new) && !said.contains("cret"), "{said}");

        let own = format!("my-corp={}", new.index());
        let allowed = [&SECRETS[..], &[("UV_INDEX", own.as_str())]].concat();
        assert_compared(&compare_locks(kind, &old, &new, &allowed));
    }
}
