//! A small HTTP server on 127.0.0.1 that answers as a test tells it to.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpListener;
use std::sync::{Arc, Mutex};

use super::builder::WheelBuilder;
use super::corpus::sha256_hex;

pub struct Server {
    pub url: String,
    requests: Arc<Mutex<Vec<Request>>>,
}

#[derive(Clone, Debug)]
pub struct Request {
    pub path: String,
    /// The request line and the headers.
    pub head: String,
    /// How often this path was asked for before.
    pub repeats: usize,
}

pub fn response(status: u16, headers: &[(&str, &str)], body: impl AsRef<[u8]>) -> Vec<u8> {
    let headers: String =
        headers.iter().map(|(name, value)| format!("{name}: {value}\r\n")).collect();
    let length = body.as_ref().len();
    [
        format!(
            "HTTP/1.1 {status} X\r\nConnection: close\r\nContent-Length: {length}\r\n{headers}\r\n"
        )
        .as_bytes(),
        body.as_ref(),
    ]
    .concat()
}

/// An index at /simple/ with hashes, whose files are under /files/.
pub fn index_of(wheels: &[WheelBuilder]) -> impl Fn(&Request) -> Vec<u8> + Send + Sync + use<> {
    index_of_files(wheels.iter().map(|wheel| (wheel.filename(), wheel.bytes())).collect())
}

pub fn index_of_files(files: Vec<(String, Vec<u8>)>) -> impl Fn(&Request) -> Vec<u8> + Send + Sync {
    move |request| {
        let link = |(name, bytes): &(String, Vec<u8>)| {
            format!("<a href='../../files/{name}#sha256={}'>x</a>", sha256_hex(bytes))
        };
        match files.iter().find(|(name, _)| request.path == format!("/files/{name}")) {
            Some((_, bytes)) => response(200, &[], bytes),
            None if request.path.starts_with("/simple/") => response(
                200,
                &[("Content-Type", "text/html")],
                files.iter().map(link).collect::<String>(),
            ),
            None => response(404, &[], ""),
        }
    }
}

impl Server {
    pub fn new(answer: impl Fn(&Request) -> Vec<u8> + Send + Sync + 'static) -> Self {
        Self::start(None, answer)
    }

    /// Also gives the PEM of the authority that signed its certificate.
    pub fn with_tls(
        answer: impl Fn(&Request) -> Vec<u8> + Send + Sync + 'static,
    ) -> (Self, String) {
        let params = rcgen::CertificateParams::new(["127.0.0.1".to_owned()]).unwrap();
        Self::self_signed(&params, answer)
    }

    /// Also gives the PEM of its certificate.
    pub fn self_signed(
        params: &rcgen::CertificateParams,
        answer: impl Fn(&Request) -> Vec<u8> + Send + Sync + 'static,
    ) -> (Self, String) {
        let signing_key = rcgen::KeyPair::generate().unwrap();
        let cert = params.self_signed(&signing_key).unwrap();
        let key = rustls::pki_types::PrivatePkcs8KeyDer::from(signing_key.serialize_der());
        #[expect(deprecated, reason = "ring is the only provider that is built")]
        let config = rustls::ServerConfig::builder()
            .with_no_client_auth()
            .with_single_cert(vec![cert.der().clone()], key.into());
        (Self::start(Some(Arc::new(config.unwrap())), answer), cert.pem())
    }

    fn start(
        tls: Option<Arc<rustls::ServerConfig>>,
        answer: impl Fn(&Request) -> Vec<u8> + Send + Sync + 'static,
    ) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let url = format!(
            "{}://{}",
            if tls.is_some() { "https" } else { "http" },
            listener.local_addr().unwrap()
        );
        let requests = Arc::<Mutex<Vec<Request>>>::default();
        let shared = Arc::new((requests.clone(), answer));
        std::thread::spawn(move || {
            for stream in listener.incoming().flatten() {
                let (shared, tls) = (shared.clone(), tls.clone());
                std::thread::spawn(move || match tls {
                    Some(tls) => serve(
                        rustls::StreamOwned::new(
                            rustls::ServerConnection::new(tls).unwrap(),
                            stream,
                        ),
                        &shared.0,
                        &shared.1,
                    ),
                    None => serve(stream, &shared.0, &shared.1),
                });
            }
        });
        Self { url, requests }
    }

    pub fn index(&self) -> String {
        format!("{}/simple/", self.url)
    }

    pub fn requests(&self) -> Vec<Request> {
        self.requests.lock().unwrap().clone()
    }

    pub fn downloads(&self) -> usize {
        self.requests().iter().filter(|request| request.path.ends_with(".whl")).count()
    }
}

fn serve(
    mut stream: impl Read + Write,
    log: &Mutex<Vec<Request>>,
    answer: &impl Fn(&Request) -> Vec<u8>,
) {
    loop {
        let lines = BufReader::new(&mut stream)
            .lines()
            .map_while(Result::ok)
            .take_while(|line| !line.is_empty());
        let head = lines.collect::<Vec<_>>().join("\n");
        let Some(path) = head.split(' ').nth(1).map(str::to_owned) else { return };
        let mut log = log.lock().unwrap();
        let request = Request {
            repeats: log.iter().filter(|earlier| earlier.path == path).count(),
            path,
            head,
        };
        log.push(request.clone());
        drop(log);
        // Asked to be a proxy, it plays the far end itself.
        let is_tunnel = request.head.starts_with("CONNECT");
        let reply = if is_tunnel { b"HTTP/1.1 200 OK\r\n\r\n".to_vec() } else { answer(&request) };
        if stream.write_all(&reply).and_then(|()| stream.flush()).is_err() || !is_tunnel {
            return;
        }
    }
}
