//! How one server is reached: its proxy, its certificates and the time-outs.

use std::env;
use std::net::Ipv4Addr;
use std::path::Path;
use std::sync::Arc;

use rustls::CertificateError;
use rustls::pki_types::CertificateDer;
use ureq::tls::{Certificate, ClientCert, PemItem, RootCerts, TlsConfig};
use ureq::{Agent, Proxy};
use url::{Host, Url};

use crate::error::{Error, Result};
use crate::index::config::settings::Connection;
use crate::limits;
use crate::text::redact::redact;

/// Whether the settings waive the check of this server's certificate.
pub fn is_trusted(url: &Url, connection: &Connection, may_carry_secret: bool) -> bool {
    let is_listed = |hosts: &[String]| {
        hosts.iter().any(|host| host == "*" || host_spellings(url).contains(host))
    };
    is_listed(&connection.trusted_hosts)
        || (!may_carry_secret && is_listed(&connection.project_trusted_hosts))
}

pub fn agent(url: &Url, connection: &Connection, is_trusted: bool) -> Result<Agent> {
    let timeout = Some(connection.timeout);
    let proxy = proxy(url, connection)?;
    let needs_tls = url.scheme() == "https"
        || proxy.as_ref().is_some_and(|proxy| proxy.uri().scheme_str() == Some("https"));
    let mut config = Agent::config_builder()
        .user_agent(concat!("whldiff/", env!("CARGO_PKG_VERSION")))
        .http_status_as_error(false)
        // The caller follows them, since each server has its own proxy, trust and credentials.
        .max_redirects(0)
        .max_idle_connections(2 * limits::RANGES_AT_ONCE)
        .max_idle_connections_per_host(2 * limits::RANGES_AT_ONCE)
        .timeout_resolve(timeout)
        .timeout_connect(timeout)
        .timeout_per_read(timeout)
        .timeout_per_write(timeout)
        .proxy(proxy);
    if needs_tls {
        config = config.tls_config(tls(connection, is_trusted)?);
    }
    Ok(config.build().into())
}

/// ureq's own lookup would take HTTPS_PROXY for any URL, where pip goes by the scheme.
fn proxy(url: &Url, connection: &Connection) -> Result<Option<Proxy>> {
    let variable = |name: &str| {
        [name.to_owned(), name.to_uppercase()]
            .iter()
            .find_map(|name| env::var(name).ok().filter(|value| !value.is_empty()))
    };
    let is_listed = |list: String| list.split(',').any(|entry| is_exempt(url, entry.trim()));
    let address = match &connection.proxy {
        Some(address) => Some(address.clone()),
        None if variable("no_proxy").is_some_and(is_listed) => None,
        None => variable(&format!("{}_proxy", url.scheme())).or(variable("all_proxy")),
    };
    let Some(mut address) = address else { return Ok(None) };
    if !address.contains("://") {
        address.insert_str(0, "http://");
    }
    match Proxy::new(&address) {
        Ok(proxy) if address.starts_with("http") => Ok(Some(proxy)),
        _ => Err(Error::usage(
            format!("{} is no HTTP proxy's address", redact(&address)),
            "write it as http://HOST:PORT",
        )),
    }
}

fn is_exempt(url: &Url, entry: &str) -> bool {
    if let (Some((network, bits)), Some(Host::Ipv4(address))) = (entry.split_once('/'), url.host())
    {
        let (Ok(network), Ok(bits)) = (network.parse::<Ipv4Addr>(), bits.parse()) else {
            return false;
        };
        return (network.to_bits() ^ address.to_bits()).leading_zeros() >= bits;
    }
    let domain = entry.trim_start_matches(['*', '.']);
    entry == "*"
        || host_spellings(url)
            .iter()
            .any(|host| host == domain || host.ends_with(&format!(".{domain}")))
}

fn host_spellings(url: &Url) -> [String; 2] {
    let host = url.host_str().unwrap_or_default();
    [host.to_owned(), format!("{host}:{}", url.port_or_known_default().unwrap_or_default())]
}

/// A slim container has no certificates, so Mozilla's stand in. A user who chose the system's
/// with a variable gets no others.
fn base_roots(system: &[CertificateDer], is_chosen: bool) -> Vec<Certificate<'static>> {
    if system.is_empty() && !is_chosen {
        return owned(webpki_root_certs::TLS_SERVER_ROOT_CERTS);
    }
    owned(system)
}

fn owned(certificates: &[CertificateDer]) -> Vec<Certificate<'static>> {
    certificates.iter().map(|der| Certificate::from_der(der).to_owned()).collect()
}

/// The authorities in a PEM file, or in a folder of them.
fn given_roots(path: &Path) -> Result<Vec<Certificate<'static>>> {
    if !path.is_dir() {
        return Ok(read_pem(path)?.0);
    }
    let found = rustls_native_certs::load_certs_from_paths(None, Some(path));
    if found.certs.is_empty() {
        let cause = found.errors.first().map_or("it holds none".into(), ToString::to_string);
        return Err(Error::input(
            format!("cannot read certificates from {}: {cause}", path.display()),
            "give a PEM file, or a folder of them",
        ));
    }
    Ok(owned(&found.certs))
}

/// Why a server's certificate was refused. Only an unknown authority is cured by `--cert`.
pub fn untrusted(url: &str, cause: &CertificateError) -> Error {
    let is_authority = matches!(cause, CertificateError::Other(other)
        if matches!(other.0.downcast_ref(), Some(webpki::Error::CaUsedAsEndEntity)));
    let (why, hint) = match cause {
        _ if is_authority => (
            "it is marked as an authority's (CA:TRUE), which a server's own may not be, \
             even with --cert"
                .to_owned(),
            "issue it again with basicConstraints=CA:FALSE, or skip the check with --trusted-host",
        ),
        CertificateError::UnknownIssuer => (
            "no known authority signed it".to_owned(),
            "give its authority's PEM file with --cert, or its own if it is self-signed",
        ),
        CertificateError::NotValidForName | CertificateError::NotValidForNameContext { .. } => (
            cause.to_string(),
            "use a host that its subjectAltName lists, or skip the check with --trusted-host",
        ),
        _ => (cause.to_string(), "have it issued again, or skip the check with --trusted-host"),
    };
    let message = format!("{url} has a certificate that can't be trusted: {why}");
    Error::network(message, hint)
}

fn tls(connection: &Connection, is_trusted: bool) -> Result<TlsConfig> {
    let is_set = |name| env::var_os(name).is_some_and(|value| !value.is_empty());
    let is_chosen = is_set("SSL_CERT_FILE") || is_set("SSL_CERT_DIR");
    let mut roots = base_roots(&rustls_native_certs::load_native_certs().certs, is_chosen);
    if let Some(path) = &connection.cert {
        roots.extend(given_roots(path)?);
    }
    let identify = |file: &Path| match read_pem(file)? {
        (chain, Some(key)) => Ok(ClientCert::new_with_certs(&chain, key)),
        _ => Err(Error::input(
            format!("{} holds no private key", file.display()),
            "put the client's key and certificate in one PEM file",
        )),
    };
    #[expect(deprecated, reason = "ring lacks post-quantum key exchange, but builds everywhere")]
    let provider = Arc::new(rustls::crypto::ring::default_provider());
    Ok(TlsConfig::builder()
        .unversioned_rustls_crypto_provider(provider)
        .root_certs(RootCerts::new_with_certs(&roots))
        .client_cert(connection.client_cert.as_deref().map(identify).transpose()?)
        .disable_verification(is_trusted)
        .build())
}

fn read_pem(
    file: &Path,
) -> Result<(Vec<Certificate<'static>>, Option<ureq::tls::PrivateKey<'static>>)> {
    let unreadable = |cause: String| {
        Error::input(
            format!("cannot read certificates from {}: {cause}", file.display()),
            "give a PEM file",
        )
    };
    let bytes = std::fs::read(file).map_err(|error| unreadable(error.to_string()))?;
    let (mut certificates, mut key) = (Vec::new(), None);
    for item in ureq::tls::parse_pem(encoding_rs::UTF_8.decode(&bytes).0.as_bytes()) {
        match item.map_err(|error| unreadable(error.to_string()))? {
            PemItem::Certificate(certificate) => certificates.push(certificate),
            PemItem::PrivateKey(found) => key = Some(found),
            _ => {}
        }
    }
    if certificates.is_empty() {
        Err(unreadable("it holds none".into()))
    } else {
        Ok((certificates, key))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn bundled_roots_serve_only_where_the_system_has_none() {
        assert!(base_roots(&[], false).len() > 50);
        assert_eq!(base_roots(&[], true).len(), 0);
        assert_eq!(base_roots(&[CertificateDer::from(vec![0])], false).len(), 1);
    }
}
