//! The last bundle that went live, kept in a ConfigMap so that a restart has something to fall back on.
//!
//! Format 1: `data.format` is "1", and `binaryData["files.json.gz"]` is a gzipped JSON map from path to text. It holds
//! the site's files only, since the built-in ones come with each binary.

use std::collections::BTreeMap;
use std::io::Write;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use flate2::read::GzDecoder;
use flate2::write::GzEncoder;

use super::Api;
use crate::bundle::Bundle;
use crate::data::{Kind, Tree, map};
use crate::reconcile::ApiError;
use crate::script::Files;

const FILES: &str = "files.json.gz";

pub struct LastGood {
    pub namespace: String,
    pub name: String,
}

impl LastGood {
    async fn read(&self, api: &Api) -> Result<Option<Tree>, ApiError> {
        api.get(&Kind::guess("v1", "ConfigMap"), &self.namespace, &self.name).await
    }

    pub async fn load(&self, api: &Api) -> Result<Option<Files>, ApiError> {
        let stored = self.read(api).await?.filter(|stored| !stored["binaryData"][FILES].is_null());
        stored
            .map(|stored| {
                unpack(&stored).ok_or_else(|| ApiError::Invalid(format!("{} is not in a known format", stored.title())))
            })
            .transpose()
    }

    pub async fn save(&self, api: &Api, bundle: &Bundle) -> Result<(), ApiError> {
        let metadata = map! { "name": &self.name, "namespace": &self.namespace };
        let stored = self
            .read(api)
            .await?
            .unwrap_or_else(|| map! { "apiVersion": "v1", "kind": "ConfigMap", "metadata": metadata });
        if unpack(&stored).as_ref() != Some(&bundle.site) && api.may_write() {
            let data = map! { "format": "1", "digest": &bundle.digest };
            api.put(&stored.with("data", data).with("binaryData", Tree::Null.with(FILES, pack(&bundle.site)))).await?;
        }
        Ok(())
    }
}

fn pack(files: &Files) -> String {
    let json = Tree::from_entries(files.iter().map(|(path, text)| (path.into(), (**text).into()))).to_json();
    let mut encoder = GzEncoder::new(Vec::new(), flate2::Compression::default());
    BASE64_STANDARD
        .encode(encoder.write_all(json.as_bytes()).and_then(|()| encoder.finish()).expect("memory takes any write"))
}

fn unpack(stored: &Tree) -> Option<Files> {
    let packed = BASE64_STANDARD
        .decode(stored["binaryData"][FILES].str())
        .ok()
        .filter(|_| stored["data"]["format"].str() == "1")?;
    let files: BTreeMap<String, String> = serde_json::from_reader(GzDecoder::new(packed.as_slice())).ok()?;
    Some(files.into_iter().map(|(path, text)| (path, text.into())).collect())
}
