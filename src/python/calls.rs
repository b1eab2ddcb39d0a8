//! The library calls that start a process, use the network or hide data, by their dotted names.
//!
//! Each call listed here needs a word of its name in `quiet`, or its module is never traced.

use super::dotted::{last_part, top_level};

const HTTP_LIBRARIES: [&str; 4] = ["requests", "httpx", "urllib3", "aiohttp"];
const OTHER_MODULES: [&str; 22] = [
    "os",
    "subprocess",
    "pty",
    "asyncio",
    "webbrowser",
    "socket",
    "urllib",
    "urllib2",
    "http",
    "ftplib",
    "smtplib",
    "telnetlib",
    "base64",
    "binascii",
    "codecs",
    "zlib",
    "gzip",
    "bz2",
    "lzma",
    "marshal",
    "builtins",
    "importlib",
];

fn ends(dotted: &str) -> (&str, &str) {
    (top_level(dotted), last_part(dotted))
}

pub fn starts_process(dotted: &str) -> bool {
    match ends(dotted) {
        ("subprocess", function) => matches!(
            function,
            "run"
                | "call"
                | "check_call"
                | "check_output"
                | "Popen"
                | "getoutput"
                | "getstatusoutput"
        ),
        ("os", function) => {
            ["system", "popen", "exec", "spawn", "posix_spawn", "fork", "startfile"]
                .iter()
                .any(|start| function.starts_with(start))
        }
        ("asyncio", function) => function.starts_with("create_subprocess"),
        ("pty", "spawn") | ("webbrowser", "open") => true,
        _ => false,
    }
}

pub fn uses_network(dotted: &str) -> bool {
    match ends(dotted) {
        (library, function) if HTTP_LIBRARIES.contains(&library) => {
            matches!(
                function,
                "get"
                    | "post"
                    | "put"
                    | "patch"
                    | "delete"
                    | "head"
                    | "request"
                    | "stream"
                    | "urlopen"
            ) && !dotted.contains(".codes")
        }
        ("socket", function) => matches!(
            function,
            "connect"
                | "connect_ex"
                | "create_connection"
                | "gethostbyname"
                | "getaddrinfo"
                | "sendto"
        ),
        (_, "urlopen" | "urlretrieve") | ("http", "HTTPConnection" | "HTTPSConnection") => true,
        ("ftplib", "FTP" | "FTP_TLS")
        | ("smtplib", "SMTP" | "SMTP_SSL")
        | ("telnetlib", "Telnet") => true,
        _ => false,
    }
}

/// Whether its result is decoded or downloaded, and so can't be read in the source.
pub fn hides_data(dotted: &str) -> bool {
    match ends(dotted) {
        ("base64", function) => function.contains("decode") && function != "decode",
        ("binascii", function) => function.starts_with("a2b") || function == "unhexlify",
        ("codecs", "decode")
        | ("marshal", "loads" | "load")
        | (_, "decompress" | "fromhex" | "decrypt" | "recv") => true,
        _ => uses_network(dotted),
    }
}

pub fn is_notable(dotted: &str) -> bool {
    starts_process(dotted) || hides_data(dotted)
}

/// A class whose instances use the network.
pub fn is_client(dotted: &str) -> bool {
    dotted == "socket.socket"
        || matches!(ends(dotted), (library, "Session" | "Client" | "PoolManager" | "session") if HTTP_LIBRARIES.contains(&library))
}

/// Whether a name for it could lead to a notable call.
pub fn is_of_interest(dotted: &str) -> bool {
    let (root, _) = ends(dotted);
    matches!(dotted, "exec" | "eval" | "__import__")
        || HTTP_LIBRARIES.contains(&root)
        || OTHER_MODULES.contains(&root)
}
