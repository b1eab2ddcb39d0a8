//! The library calls that start a process, use the network, or decode or run something.

use std::sync::LazyLock;

use foldhash::{HashMap, HashSet};

use super::dotted::{last_part, top_level};
use crate::text::is_among;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Effect {
    Process,
    Network,
    /// Its result can't be read in the source.
    Decodes,
    RunsCode,
    /// It runs the file that its second argument names.
    LoadsSource,
    LoadsLibrary,
}

/// Stands for whatever owns the function.
const ANY: &str = "*";
const HTTP_LIBRARIES: &str = "aiohttp httpx requests urllib3";
/// The functions of those libraries count only on owners that end so. A response has a `get` too.
const HTTP_CLIENTS: [&str; 7] =
    ["Client", "Manager", "Pool", "Session", "api", "from_url", "session"];

/// Top-level modules, with the last names of their calls. An earlier row wins.
#[rustfmt::skip]
const CALLS: &[(Effect, &str, &str)] = &[
    (Effect::Process, "subprocess", "Popen call check_call check_output getoutput getstatusoutput run"),
    (Effect::Process, "os", "execl execle execlp execlpe execv execve execvp execvpe fork forkpty"),
    (Effect::Process, "os", "popen popen2 popen3 popen4 posix_spawn posix_spawnp startfile system"),
    (Effect::Process, "os", "spawnl spawnle spawnlp spawnlpe spawnv spawnve spawnvp spawnvpe"),
    (Effect::Process, "asyncio", "create_subprocess_exec create_subprocess_shell"),
    (Effect::Process, "pty", "spawn"),
    (Effect::Process, "webbrowser", "open"),
    (Effect::Network, HTTP_LIBRARIES, "delete get head patch post put request stream urlopen"),
    (Effect::Network, "socket", "connect connect_ex create_connection getaddrinfo gethostbyname"),
    (Effect::Network, "socket", "recv send sendall sendto"),
    (Effect::Network, "http", "HTTPConnection HTTPSConnection getresponse request"),
    (Effect::Network, "urllib", "open"),
    (Effect::Network, "ftplib", "FTP FTP_TLS storbinary storlines"),
    (Effect::Network, "smtplib", "SMTP SMTP_SSL send_message sendmail"),
    (Effect::Network, "telnetlib", "Telnet"),
    (Effect::Network, ANY, "urlopen urlretrieve"),
    (Effect::Decodes, "base64", "a85decode b16decode b32decode b32hexdecode b64decode b85decode"),
    (Effect::Decodes, "base64", "decodebytes decodestring standard_b64decode urlsafe_b64decode z85decode"),
    (Effect::Decodes, "binascii", "a2b_base64 a2b_hex a2b_hqx a2b_qp a2b_uu unhexlify"),
    (Effect::Decodes, "codecs", "decode"),
    (Effect::Decodes, "marshal", "load loads"),
    (Effect::Decodes, ANY, "decompress decrypt fromhex recv"),
    (Effect::RunsCode, "eval exec", "eval exec"),
    (Effect::RunsCode, "runpy", "run_path"),
    (Effect::RunsCode, "types", "FunctionType"),
    (Effect::LoadsSource, ANY, "SourceFileLoader spec_from_file_location"),
    (Effect::LoadsLibrary, "ctypes", "CDLL LoadLibrary OleDLL PyDLL WinDLL"),
    (Effect::LoadsLibrary, "cffi", "dlopen"),
    (Effect::LoadsLibrary, "numpy", "load_library"),
    (Effect::LoadsLibrary, "importlib", "ExtensionFileLoader"),
];

static BY_LAST_NAME: LazyLock<HashMap<&str, Vec<(Effect, &str)>>> = LazyLock::new(|| {
    let mut rows: HashMap<_, Vec<_>> = HashMap::default();
    for &(effect, libraries, names) in CALLS {
        names.split(' ').for_each(|name| rows.entry(name).or_default().push((effect, libraries)));
    }
    rows
});

/// Whether any risky call ends in this name.
pub fn is_listed(last_name: &str) -> bool {
    BY_LAST_NAME.contains_key(last_name)
}

/// Whether the top-level module has classes whose instances use the network.
pub fn has_clients(module: &str) -> bool {
    static LIBRARIES: LazyLock<HashSet<&str>> = LazyLock::new(|| {
        CALLS
            .iter()
            .filter(|row| row.0 == Effect::Network)
            .flat_map(|row| row.1.split(' '))
            .collect()
    });
    LIBRARIES.contains(module)
}

pub fn effect(dotted: &str) -> Option<Effect> {
    let rows = BY_LAST_NAME.get(last_part(dotted))?;
    let (root, owner) = (top_level(dotted), dotted.rsplit('.').nth(1));
    let &(effect, libraries) = rows.iter().find(|row| row.1 == ANY || is_among(row.1, root))?;
    let fits = match (libraries, owner) {
        (HTTP_LIBRARIES, Some(owner)) => {
            owner == root || HTTP_CLIENTS.iter().any(|it| owner.ends_with(it))
        }
        ("urllib", owner) => owner == Some("build_opener"),
        _ => true,
    };
    fits.then_some(effect)
}

/// 2 for a risky call, 1 for a name that could lead to one, and else 0.
pub fn risk(dotted: &str) -> u8 {
    static LIBRARIES: LazyLock<HashSet<&str>> = LazyLock::new(|| {
        let listed = CALLS.iter().flat_map(|(_, libraries, _)| libraries.split(' '));
        listed.chain(["__import__", "builtins", "bz2", "getattr", "gzip", "lzma", "zlib"]).collect()
    });
    if effect(dotted).is_some() { 2 } else { LIBRARIES.contains(top_level(dotted)).into() }
}

/// Whether a call of this last name gives something whose methods are worth following.
pub fn makes_an_instance(callee: &str) -> bool {
    callee.trim_start_matches('_').starts_with(char::is_uppercase)
        || matches!(callee, "session" | "socket" | "create_connection" | "build_opener")
}
