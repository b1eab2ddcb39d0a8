//! Real index servers and real wheels, with pip as the oracle.

use std::path::PathBuf;
use std::process::Command;

use crate::support::corpus;
use crate::support::index_server::IndexServer;
use crate::support::run::{Outcome, Scene, on_paths};

#[test]
#[ignore = "downloads wheels"]
fn by_name_equals_by_path_online_and_offline() {
    let wheels = corpus::pair("nomad");
    let by_path = on_paths(&wheels, &["--format=json"]).json();
    for start in [IndexServer::pypiserver, IndexServer::simple_repository] {
        let (server, scene) = (start(&wheels), Scene::empty());
        let url = server.url.clone();
        let check = |flags: &[&str]| {
            let by_name = Outcome::of(
                scene
                    .command()
                    .args(["Pulumi_Nomad", "2.4.3", "2.5", "--format=json", "-i", &url])
                    .args(flags),
            )
            .json();
            assert!(
                by_name["files"] == by_path["files"] && by_name["summary"] == by_path["summary"]
            );
        };
        check(&[]);
        drop(server);
        check(&["--offline"]);
    }
}

#[test]
#[ignore = "downloads wheels"]
fn the_wheels_chosen_are_pips() {
    let pins = include_str!("../../testdata/platforms.tsv")
        .lines()
        .skip(1)
        .map(|row| row.split('\t').collect::<Vec<_>>());
    let wheels: Vec<PathBuf> = pins.map(|row| corpus::wheel(row[1], row[0], row[2])).collect();
    let server = IndexServer::simple_repository(&wheels);
    let targets = [
        "--platform manylinux2014_x86_64 --python-version 3.11",
        "--platform manylinux_2_28_x86_64 --platform manylinux_2_17_x86_64 --python-version 312",
        "--platform win_amd64 --python-version 3.11",
        "--platform macosx_14_0_arm64 --python-version 3.12",
        "--platform macosx_12_0_arm64 --python-version 3.12",
    ];
    let scene = Scene::empty();
    for (pins, target) in
        [["numpy==1.26.4", "numpy==2.1.3"], ["zope.interface==7.2", "zope.interface==8.0"]]
            .into_iter()
            .flat_map(|pins| targets.map(|target| (pins, target)))
    {
        let pips = pins.map(|pin| {
            let folder = tempfile::tempdir().unwrap();
            let mut pip = Command::new(corpus::python());
            pip.env_clear().env("PIP_CONFIG_FILE", "/dev/null").args([
                "-m",
                "pip",
                "download",
                "--no-deps",
                "--no-cache-dir",
                "--disable-pip-version-check",
            ]);
            let outcome = Outcome::of(
                pip.args(["-i", &server.url, pin, "-d"]).arg(folder.path()).args(target.split(' ')),
            );
            let file = std::fs::read_dir(folder.path()).unwrap().next().expect(&outcome.stderr);
            file.unwrap().file_name().into_string().unwrap()
        });
        let ours = Outcome::of(
            scene
                .command()
                .args(pins)
                .args(["-i", &server.url, "--name-only"])
                .args(target.split(' '))
                .args(["--", "*/WHEEL"]),
        );
        assert!(
            ours.stderr.starts_with(&format!("old: {}\nnew: {}\n", pips[0], pips[1])),
            "{target}: {pips:?}\n{}",
            ours.stderr
        );
    }
}
