//! Puts objects straight into the etcd of a test's own cluster.
//!
//! Attempt ids and names derive from the parent's UID, and the API server gives each object that it creates a new one.

use std::io::{Read, Write};
use std::net::TcpStream;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use serde_json::{Value, json};

use super::objects::{is_custom, kind_of};
use crate::harness::{Cluster, name_of, text_at};

/// The API server reads JSON from etcd for every kind, though it writes protobuf for the built-in ones.
pub fn put(cluster: &Cluster, objects: &[Value]) {
    let address = cluster.etcd_url().trim_start_matches("http://");
    for object in objects {
        let [key, value] = [key_of(object), object.to_string()].map(|text| BASE64_STANDARD.encode(text));
        let body = json!({"key": key, "value": value}).to_string();
        let request = format!("POST /v3/kv/put HTTP/1.0\r\nContent-Length: {}\r\n\r\n{body}", body.len());
        let mut stream = TcpStream::connect(address).unwrap();
        stream.write_all(request.as_bytes()).unwrap();
        let mut response = String::new();
        stream.read_to_string(&mut response).unwrap();
        assert_eq!(response.split(' ').nth(1), Some("200"), "{response}");
    }
}

fn key_of(object: &Value) -> String {
    let kind = kind_of(object);
    let prefix = match (kind.0.split_once('/'), kind.1) {
        (Some((group, _)), plural) if is_custom(kind) => format!("{group}/{plural}"),
        (_, "services") => "services/specs".to_owned(),
        (_, "ingresses") => "ingress".to_owned(),
        (_, plural) => plural.to_owned(),
    };
    format!("/registry/{prefix}/{}/{}", text_at(object, "/metadata/namespace"), name_of(object))
}
