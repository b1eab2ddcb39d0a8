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

/// Serves demo under every first path segment, except for `/empty` and `/broken`.
fn many_indexes() -> Server {
    let index = index_of(&releases());
    Server::new(move |request| {
        let mut request = request.clone();
        let (first, rest) = request.path[1..].split_once('/').unwrap();
        match first {
            "empty" => return response(404, &[], ""),
            "broken" => return response(403, &[], ""),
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
    let lenient = ("project/uv.toml", "[[index]]\nurl = '@/broken'\nignore-error-codes = [403]\n");
    assert_eq!(asked(&[lenient], &[], &[]), "/broken /public 0");
    let workspace = ("pyproject.toml", "[tool.uv]\nindex-url = '@/root'\n[tool.uv.workspace]\n");
    assert_eq!(asked(&[project, workspace], &[], &[]), "/empty /root 0");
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
fn a_broken_uv_toml_is_named_without_its_password() {
    let scene = Scene::empty();
    scene.write("uv.toml", "\nindex = 'https://user:s3cret@127.0.0.1/simple'\n");
    let outcome = run(&scene, &[], &["demo", "1", "2"]);
    assert_eq!(outcome.code, 2);
    assert!(outcome.stderr.contains("uv.toml: line 2: invalid type"), "{}", outcome.stderr);
    assert!(!outcome.stderr.contains("s3cret"));
}
