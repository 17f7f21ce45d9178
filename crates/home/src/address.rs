//! Addresses as people write them, and which network each one leads to.

use std::net::{IpAddr, Ipv4Addr};

use tabreel_error::Error;
use url::{Host, Url};

/// In order of how much an outsider could gain by steering a browser there.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Network {
    Public,
    Private,
    Loopback,
    /// Where cloud machines keep their credentials: any link-local address, and a few others.
    Metadata,
}

const METADATA_ADDRESSES: [&str; 9] = [
    "100.100.100.200",    // Alibaba Cloud
    "168.63.129.16",      // Azure
    "192.0.0.192",        // Oracle Cloud
    "fd00:c1::a9fe:a9fe", // Oracle Cloud
    "fd00:ec2::254",      // Amazon EC2
    "fd00:ec2::23",       // Amazon EKS
    "fd20:ce::254",       // Google Cloud
    "fd00:a9fe:a9fe::1",  // Akamai
    "fd00:42::42",        // Scaleway
];
/// Behind a proxy a name is all that we see.
const METADATA_NAMES: [&str; 3] =
    ["metadata.google.internal", "metadata.goog", "metadata.tencentyun.com"];

/// Without a scheme, an address is `https`, unless it names this machine or a port or is a number.
pub fn parse_address(text: &str) -> Result<Url, Error> {
    let text = text.trim();
    let has_scheme = text.split_once(':').is_some_and(|(scheme, rest)| {
        scheme.chars().all(|letter| letter.is_ascii_alphabetic() || letter == '-')
            && !rest.starts_with(|letter: char| letter.is_ascii_digit())
    });
    let parsed = if has_scheme {
        Url::parse(text)
    } else {
        Url::parse(&format!("http://{text}")).and_then(|url| {
            let is_local =
                url.port().is_some_and(|port| port != 443) || literal_network(&url).is_some();
            if is_local { Ok(url) } else { Url::parse(&format!("https://{text}")) }
        })
    };
    match parsed {
        Ok(url) if has_scheme || !text.starts_with(['/', '\\', '.', '~']) => Ok(url),
        _ => Err(Error::usage(
            format!("{text:?} is not a web address"),
            "Give one such as https://example.com/page.",
        )),
    }
}

pub fn is_web(url: &Url) -> bool {
    matches!(url.scheme(), "http" | "https")
}

/// In lower case, and without the dot that may end a name.
pub fn host_of(url: &Url) -> String {
    match url.host() {
        Some(Host::Ipv6(address)) if address.to_ipv4_mapped().is_some() => {
            address.to_canonical().to_string()
        }
        _ => url.host_str().unwrap_or_default().trim_end_matches('.').to_owned(),
    }
}

pub fn literal_network(url: &Url) -> Option<Network> {
    match url.host()? {
        Host::Ipv4(address) => Some(network_at(address.into())),
        Host::Ipv6(address) => Some(network_at(address.into())),
        Host::Domain(_) if METADATA_NAMES.contains(&host_of(url).as_str()) => {
            Some(Network::Metadata)
        }
        Host::Domain(_) => {
            let host = host_of(url);
            (host == "localhost" || host.ends_with(".localhost")).then_some(Network::Loopback)
        }
    }
}

pub fn network_at(address: IpAddr) -> Network {
    let is_shared =
        |v4: Ipv4Addr| v4.to_bits() >> 22 == Ipv4Addr::new(100, 64, 0, 0).to_bits() >> 22;
    match address.to_canonical() {
        address if METADATA_ADDRESSES.iter().any(|known| known.parse() == Ok(address)) => {
            Network::Metadata
        }
        // NAT64 carries an IPv4 address in the last four bytes.
        IpAddr::V6(v6) if v6.segments().starts_with(&[0x64, 0xff9b, 0, 0, 0, 0]) => {
            network_at(Ipv4Addr::from_bits(v6.to_bits() as u32).into())
        }
        address if address.is_loopback() || address.is_unspecified() => Network::Loopback,
        IpAddr::V4(v4) if v4.is_link_local() => Network::Metadata,
        IpAddr::V4(v4) if v4.is_private() || is_shared(v4) => Network::Private,
        IpAddr::V6(v6) if v6.is_unicast_link_local() => Network::Metadata,
        IpAddr::V6(v6) if v6.is_unique_local() => Network::Private,
        _ => Network::Public,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_missing_scheme_is_supplied() {
        for (written, meant) in [
            ("example.com/a:b", "https://example.com/a:b"),
            (" HTTP://Example.com ", "http://example.com/"),
            ("localhost:3000/x", "http://localhost:3000/x"),
            ("192.168.1.4", "http://192.168.1.4/"),
            ("file:///etc/hosts", "file:///etc/hosts"),
        ] {
            assert_eq!(parse_address(written).unwrap().as_str(), meant);
        }
        for wrong in ["", "two words", "/etc/hosts", "https://"] {
            assert!(parse_address(wrong).is_err(), "{wrong}");
        }
    }

    #[test]
    fn every_spelling_of_an_address_has_its_network() {
        for (host, network) in [
            ("169.254.1.1", Network::Metadata),
            ("0xa9fe0101", Network::Metadata),
            ("[::ffff:169.254.1.1]", Network::Metadata),
            ("[fe80::1]", Network::Metadata),
            ("100.100.100.200", Network::Metadata),
            ("[::ffff:168.63.129.16]", Network::Metadata),
            ("[fd00:ec2:0::254]", Network::Metadata),
            ("[64:ff9b::169.254.1.1]", Network::Metadata),
            ("Metadata.Google.Internal.", Network::Metadata),
            ("127.1", Network::Loopback),
            ("0.0.0.0", Network::Loopback),
            ("app.localhost.", Network::Loopback),
            ("10.0.0.8", Network::Private),
            ("100.100.1.1", Network::Private),
            ("[fd00::1]", Network::Private),
            ("203.0.113.5", Network::Public),
        ] {
            assert_eq!(
                literal_network(&Url::parse(&format!("http://{host}/")).unwrap()),
                Some(network),
                "{host}"
            );
        }
    }
}
