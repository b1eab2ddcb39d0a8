//! What a row says of a lock's entry, and where the locked files come from.

use serde_json::{Value, json};
use sha2::{Digest, Sha512};

use crate::support::builder::WheelBuilder;
use crate::support::corpus::sha256_hex;
use crate::support::run::{Outcome, Scene};
use crate::support::server::{Server, index_of, response};

const ON_DISK: [&str; 3] = ["--no-index", "-f", "wheels"];

/// Each major version drops the function of the one before.
fn demo(version: &str) -> WheelBuilder {
    let source = format!("def f{}(): ...\n", &version[..1]);
    WheelBuilder::new("demo", version).with_record().file("demo.py", source)
}

fn releases() -> [WheelBuilder; 3] {
    ["1.0", "1.1", "2.0"].map(demo)
}

fn hash(version: &str) -> String {
    sha256_hex(&demo(version).bytes())
}

fn scene(old: &str, new: &str) -> Scene {
    let scene = Scene::empty();
    releases().iter().for_each(|wheel| drop(wheel.write_into(&scene.path("wheels"))));
    scene.write("old", old);
    scene.write("new", new);
    scene
}

fn run(scene: &Scene, flags: &[&str]) -> Outcome {
    Outcome::of(scene.command().args(["--lock", "old", "new"]).args(flags))
}

/// Each row's change, versions and words.
fn rows(old: &str, new: &str) -> Value {
    let rows = run(&scene(old, new), &[&ON_DISK[..], &["--format=json"]].concat()).json();
    let fields = ["change", "old_version", "new_version", "lock_change"];
    rows.as_array().unwrap().iter().map(|row| json!(fields.map(|field| &row[field]))).collect()
}

#[track_caller]
fn assert_compared(outcome: &Outcome) {
    let said = outcome.transcript();
    assert!(outcome.code == 0 && said.contains("1 breaking change"), "{said}");
}

#[track_caller]
fn assert_fails(outcome: &Outcome, cause: &str) {
    let said = outcome.transcript();
    assert!(outcome.code == 2 && said.contains(cause), "{said}");
}

/// A uv.lock with demo 1.0 for these tags. Nothing serves its URLs.
fn uv_lock(registry: &str, tags: &[&str]) -> String {
    let wheel = |tag: &&str| {
        let hash = sha256_hex(tag.as_bytes());
        format!("{{ url = '{registry}/demo-1.0-{tag}.whl', hash = 'sha256:{hash}' }},")
    };
    format!(
        "version = 1\n[[package]]\nname = 'demo'\nversion = '1.0'\n\
         source = {{ registry = '{registry}' }}\nwheels = [{}]\n",
        tags.iter().map(wheel).collect::<String>()
    )
}

#[test]
fn another_repository_or_revision_is_a_row() {
    let tool = |place: &str| format!("tool @ git+https://user:s3cret@x.invalid/{place}");
    for place in ["b/tool.git@v1", "a/tool.git@v2"] {
        let said = run(&scene(&tool("a/tool.git@v1"), &tool(place)), &ON_DISK).transcript();
        let words =
            format!("source: git+https://x.invalid/a/tool.git@v1 → git+https://x.invalid/{place}");
        assert!(said.starts_with("1 update") && said.contains(&words), "{said}");
        assert!(!said.contains("s3cret"), "{said}");
    }
}

#[test]
fn a_url_in_place_of_a_pin_is_a_row() {
    let url = "https://x.invalid/demo-1.0-py3-none-any.whl";
    let pinned = format!("demo==1.0 --hash=sha256:{}", hash("1.0"));
    let words = format!("source: the default index → {url}");
    assert_eq!(rows("demo==1.0", &format!("demo @ {url}"))[0][3], words);
    assert_eq!(
        rows(&pinned, &format!("demo @ {url}#sha256={}", hash("1.0"))),
        json!([["relocked", "1.0", "1.0", words]])
    );
}

#[test]
fn another_registry_is_a_row_that_passes_if_the_hashes_stay() {
    let [old, new] =
        ["https://a.invalid", "https://b.invalid"].map(|url| uv_lock(url, &["py3-none-any"]));
    let words = "source: https://a.invalid → https://b.invalid";
    assert_eq!(rows(&old, &new), json!([["relocked", "1.0", "1.0", words]]));
    assert_eq!(run(&scene(&old, &new), &["--no-index", "--fail-on=undecided"]).code, 0);
}

#[test]
fn a_lost_platform_is_named() {
    let tags = ["cp312-cp312-linux_x86_64", "cp312-cp312-win_amd64"];
    let [old, new] = [&tags[..], &tags[..1]].map(|tags| uv_lock("https://a.invalid", tags));
    let words = "loses 1 wheel: cp312-cp312-win_amd64";
    assert_eq!(rows(&old, &new), json!([["relocked", "1.0", "1.0", words]]));
    let one = "demo==1.0 --hash=sha256:aa";
    assert_eq!(rows(&format!("{one} --hash=sha256:bb"), one)[0][3], "loses 1 hash");
}

#[test]
fn an_early_uv_lock_has_packages() {
    let early = |version| {
        format!(
            "version = 1\n[[distribution]]\nname = 'demo'\nversion = '{version}'\n\
             source = 'registry+https://a.invalid'\n"
        )
    };
    assert_compared(&run(&scene(&early("1.0"), &early("2.0")), &ON_DISK));
}

#[test]
fn an_unpinned_entry_is_a_row_only_if_it_changed() {
    assert_eq!(rows("demo>=1\nother\n", "other\nDemo >= 1\n"), json!([]));
    assert_eq!(rows("demo>=1", "demo>=2")[0][3], "was not pinned to one version: demo>=1");
}

#[test]
fn one_of_several_versions_is_compared_with_the_nearest() {
    assert_eq!(
        rows("demo==1.0\ndemo==2.0", "demo==2.0"),
        json!([["upgraded", "1.0", "2.0", "drops 1.0, leaving 2.0"]])
    );
    assert_eq!(
        rows("demo==2.0", "demo==1.1\ndemo==2.0"),
        json!([["downgraded", "2.0", "1.1", "adds 1.1 beside 2.0"]])
    );
    assert_eq!(
        rows("demo==1.0\ndemo==2.0", "demo==1.1\ndemo==2.0"),
        json!([["upgraded", "1.0", "1.1", null]])
    );
    let beside = scene("demo==2.0", "demo==1.1\ndemo==2.0");
    assert_eq!(run(&beside, &[&ON_DISK[..], &["--fail-on=breaking"]].concat()).code, 1);
}

/// Locks of demo 1.0 and 2.0, whose URLs lead to `server`.
fn locked_at(server: &Server) -> Scene {
    let [old, new] = ["1.0", "2.0"].map(|version| {
        let url = format!("{}/files/{}", server.url, demo(version).filename());
        format!(
            "version = 1\n[[package]]\nname = 'demo'\nversion = '{version}'\n\
             wheels = [{{ url = '{url}', hash = 'sha256:{}' }}]\n",
            hash(version)
        )
    });
    scene(&old, &new)
}

#[test]
fn the_settings_come_before_a_locks_urls() {
    let [origin, mirror] = [(); 2].map(|()| Server::new(index_of(&releases())));
    for flags in [&["-i", &mirror.index()][..], &["-f", "wheels"], &ON_DISK] {
        assert_compared(&run(&locked_at(&origin), flags));
    }
    assert_fails(&run(&locked_at(&origin), &["--no-index"]), "no-index forbids the lock's URLs");
    assert_eq!((origin.requests().len(), mirror.downloads()), (0, 2));
}

#[test]
fn a_file_with_another_hash_does_not_stand_in() {
    let origin = Server::new(index_of(&releases()));
    let scene = locked_at(&origin);
    demo("2.0").file("extra.py", "").write_into(&scene.path("wheels"));
    assert_fails(&run(&scene, &ON_DISK), "no file with its hash was found");
    assert_compared(&run(&scene, &["-f", "wheels"]));
    assert_eq!(origin.downloads(), 1);
}

#[test]
fn a_sha512_and_the_hashes_of_poetry_1_1_are_checked() {
    let sha512 = |version: &str| {
        let digest = Sha512::digest(demo(version).bytes());
        let hex: String = digest.iter().map(|byte| format!("{byte:02x}")).collect();
        format!("demo==2.0 --hash=sha512:{hex}")
    };
    let poetry = |version: &str| {
        format!(
            "[[package]]\nname = 'demo'\nversion = '2.0'\n[metadata]\nlock-version = '1.1'\n\
             [metadata.files]\ndemo = [{{ file = '{}', hash = 'sha256:{}' }}]\n",
            demo("2.0").filename(),
            hash(version)
        )
    };
    for (right, wrong) in [(sha512("2.0"), sha512("1.1")), (poetry("2.0"), poetry("1.1"))] {
        assert_compared(&run(&scene("demo==1.0", &right), &ON_DISK));
        let outcome = run(&scene("demo==1.0", &wrong), &ON_DISK);
        assert_fails(&outcome, "has a hash that the lock doesn't list");
    }
}

#[test]
fn a_pylock_wheel_is_known_by_its_name_or_else_its_url() {
    let server = Server::new(|_| response(200, &[], demo("2.0").bytes()));
    let (url, name) = (&server.url, demo("2.0").filename());
    for file in [
        format!("[packages.archive]\nurl = '{url}/{name}'"),
        format!("[[packages.wheels]]\nurl = '{url}/{name}'"),
        format!("version = '2.0'\n[[packages.wheels]]\nname = '{name}'\nurl = '{url}/blob/7'"),
    ] {
        let new = format!(
            "lock-version = '1.0'\n[[packages]]\nname = 'demo'\n{file}\n\
             hashes = {{ sha256 = '{}' }}\n",
            hash("2.0")
        );
        let scene = scene("demo==1.0", &new);
        std::fs::remove_file(scene.path("wheels").join(&name)).unwrap();
        assert_compared(&run(&scene, &["-f", "wheels"]));
    }
    assert_eq!(server.requests().len(), 3);
}

#[test]
fn every_option_on_a_line_counts() {
    let server = Server::new(index_of(&releases()));
    let with =
        |options: &str| scene(&format!("{options}\ndemo==1.0"), &format!("{options}\ndemo==2.0"));
    assert_compared(&run(&with("--no-index --find-links wheels"), &["-i", &server.index()]));
    assert_eq!(server.requests().len(), 0);
    assert_compared(&run(&with(&format!("--pre -i {} --prefer-binary", server.index())), &[]));
    assert_eq!(server.downloads(), 2);
}

#[test]
fn a_damaged_pylock_is_blamed_as_toml() {
    let scene = scene("", "");
    scene.write("pylock.toml", "lock-version '1.0'\n");
    let outcome = Outcome::of(scene.command().args(["--lock", "old", "pylock.toml", "--no-index"]));
    assert_fails(&outcome, "pylock.toml is not valid TOML");
}
