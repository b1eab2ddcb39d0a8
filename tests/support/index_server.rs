//! The two real index servers, on 127.0.0.1.

use std::net::{TcpListener, TcpStream};
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use tempfile::TempDir;

use super::corpus::tool;

pub struct IndexServer {
    pub url: String,
    child: Child,
    folder: TempDir,
}

impl IndexServer {
    /// HTML pages with hashes, behind a password.
    pub fn pypiserver(wheels: &[PathBuf]) -> Self {
        let mut server = Self::start(
            wheels,
            "pypi-server",
            "run -i 127.0.0.1 -p PORT --disable-fallback -a list,download,update -P htpasswd tree",
        );
        server.url = server.url.replace("://", "://user:password@");
        server
    }

    /// JSON pages with relative links and no hashes.
    pub fn simple_repository(wheels: &[PathBuf]) -> Self {
        Self::start(wheels, "simple-repository-server", "--host 127.0.0.1 --port PORT tree")
    }

    fn start(wheels: &[PathBuf], program: &str, arguments: &str) -> Self {
        let folder = TempDir::new().unwrap();
        std::fs::write(folder.path().join("htpasswd"), "user:{SHA}W6ph5Mm5Pz8GgiULbPgzG37mj9g=\n")
            .unwrap();
        for wheel in wheels {
            let filename = wheel.file_name().unwrap().to_str().unwrap();
            let project =
                filename.split('-').next().unwrap().to_lowercase().replace(['_', '.'], "-");
            let shelf = folder.path().join("tree").join(project);
            std::fs::create_dir_all(&shelf).unwrap();
            std::fs::copy(wheel, shelf.join(filename)).unwrap();
        }
        let address = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap();
        let mut command = Command::new(tool(program));
        command
            .args(arguments.replace("PORT", &address.port().to_string()).split(' '))
            .current_dir(folder.path());
        let child = command
            .env_clear()
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()
            .expect("run tests/run, which installs the servers");
        let server = Self { url: format!("http://{address}/simple/"), child, folder };
        let is_up = |_| {
            TcpStream::connect(address)
                .inspect_err(|_| std::thread::sleep(Duration::from_millis(100)))
                .is_ok()
        };
        assert!(
            (0..1200).any(is_up),
            "{program} did not start in {}",
            server.folder.path().display()
        );
        server
    }
}

impl Drop for IndexServer {
    fn drop(&mut self) {
        let _ = self.child.kill().and_then(|()| self.child.wait());
    }
}
