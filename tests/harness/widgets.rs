//! A pack that is not built in: each Widget gets a ConfigMap `NAME-paint`, or runs away as its spec asks.

use serde_json::{Value, json};

use super::{Api, Cluster, Kind, wait_until};

pub const RULE_PATH: &str = "rules/widgets/widget.rhai";
pub const RULE: &str = include_str!("widgets/widget.rhai");
pub const TEMPLATE_PATH: &str = "templates/widgets/paint.yaml.j2";
pub const TEMPLATE: &str = include_str!("widgets/paint.yaml.j2");
/// The values of `spec.runaway`.
pub const RUNAWAYS: [&str; 5] = ["loop", "recursion", "string", "array", "map"];

/// The pack in an API group of one test's own, since a CRD is shared by the whole cluster.
pub struct Widgets {
    pub kind: Kind,
    group: &'static str,
    pack: String,
}

impl Widgets {
    pub fn in_group(group: &'static str) -> Self {
        let kind = Kind(format!("{group}/v1").leak(), "widgets");
        Self { kind, group, pack: include_str!("widgets/pack.yaml").replace("GROUP", group) }
    }

    /// The pack's part of a bundle.
    pub fn files(&self) -> [(&str, &str); 3] {
        [("rules/widgets/pack.yaml", &self.pack), (RULE_PATH, RULE), (TEMPLATE_PATH, TEMPLATE)]
    }

    pub fn install_crd(&self, cluster: &Cluster) {
        let version = json!({
            "name": "v1", "served": true, "storage": true, "subresources": {"status": {}},
            "schema": {"openAPIV3Schema": {"type": "object", "x-kubernetes-preserve-unknown-fields": true}},
        });
        let names = json!({"kind": "Widget", "plural": "widgets"});
        let spec = json!({"group": self.group, "scope": "Namespaced", "names": names, "versions": [version]});
        cluster.create(Kind::CRD, &json!({"metadata": {"name": self.crd_name()}, "spec": spec}));
        wait_until("widgets to be served", || cluster.send(http::Method::GET, &cluster.path(self.kind), None).is_ok());
    }

    pub fn remove_crd(&self, cluster: &Cluster) {
        cluster.delete(Kind::CRD, &self.crd_name());
        cluster.wait_until_gone(Kind::CRD, &self.crd_name());
    }

    #[track_caller]
    pub fn create(&self, api: &Api, name: &str, spec: Value) {
        let widget = json!({"apiVersion": self.kind.0, "kind": "Widget", "metadata": {"name": name}, "spec": spec});
        api.create(self.kind, &widget);
    }

    /// Creates a Widget, and waits until the rule has served it.
    #[track_caller]
    pub fn serve(&self, api: &Api, name: &str) {
        self.create(api, name, json!({}));
        api.wait_for_value(self.kind, name, "/status/ready", true);
    }

    fn crd_name(&self) -> String {
        format!("widgets.{}", self.group)
    }
}
