//! Both certificates are their own authority, name `cluster.example`, and are valid from late 2026 to late 2036.

use std::time::Duration;

use rustls::pki_types::pem::PemObject;

use super::*;

const TRUSTED: &str = include_str!("trusted.pem");
const STRANGER: &str = include_str!("stranger.pem");

fn accepts(presented: &str, host: &str, year: u64) -> bool {
    let read = |pem: &str| CertificateDer::from_pem_slice(pem.as_bytes()).unwrap();
    let mut config = Config::new("https://cluster.example".parse().unwrap());
    config.root_cert = Some(vec![read(TRUSTED).to_vec()]);
    let provider = config.rustls_client_config().unwrap().crypto_provider().clone();
    let verifier = Verifier::new(vec![read(TRUSTED)], provider).unwrap();
    let now = UnixTime::since_unix_epoch(Duration::from_hours((year - 1970) * 8766));
    verifier.verify_server_cert(&read(presented), &[], &host.try_into().unwrap(), &[], now).is_ok()
}

#[test]
fn a_server_that_is_its_own_authority_is_accepted_only_as_trusted_by_its_name_and_in_date() {
    assert!(accepts(TRUSTED, "cluster.example", 2030));
    assert!(!accepts(STRANGER, "cluster.example", 2030));
    assert!(!accepts(TRUSTED, "other.example", 2030));
    assert!(!accepts(TRUSTED, "cluster.example", 2020));
    assert!(!accepts(TRUSTED, "cluster.example", 2040));
}
