// Parts of a pod that Kubernetes refuses. Each function gives a list of problems, which name the user's field.

import "unique" as unique;

export const NAME = `^[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?$`;
export const OBJECT_NAME = `^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$`;
const KEY = `^([a-z0-9]([-.a-z0-9]*[a-z0-9])?/)?[a-zA-Z0-9]([-_.a-zA-Z0-9]{0,61}[a-zA-Z0-9])?$`;
const LABEL_VALUE = `^([a-zA-Z0-9]([-_.a-zA-Z0-9]{0,61}[a-zA-Z0-9])?)?$`;

/// The labels, annotations and node selector of the pod template at `path`.
fn template_metadata(template, path) {
    metadata(template.metadata, `${path}.metadata`)
        + labels(template.at("spec.nodeSelector"), `${path}.spec.nodeSelector`)
}

/// The `labels` and `annotations` of the map at `path`.
fn metadata(given, path) {
    labels(given.at("labels"), `${path}.labels`) + annotations(given.at("annotations"), `${path}.annotations`)
}

/// The first bad label, if there is one. A node selector has the same rules.
fn labels(labels, field) {
    for label in labels.entries() {
        if !label.key.matches(KEY) { return [bad_key(field, label.key)]; }
        // Spark trims a value from conf, and fills in {{APP_ID}} and {{EXECUTOR_ID}}.
        let value = label.text_at("value").trimmed();
        if !value.matches(LABEL_VALUE) && !value.replace_all(`\{\{(APP|EXECUTOR)_ID\}\}`, "0").matches(LABEL_VALUE) {
            return [`${field}[${to_json(label.key)}]: Kubernetes refuses ${to_json(value)}; ` +
                `use up to 63 letters, digits, "-", "_" and "."`];
        }
    }
    []
}

fn annotations(annotations, field) {
    for annotation in annotations.entries() {
        // Unlike a label's, an annotation's prefix may have capitals.
        if !annotation.key.to_lower().matches(KEY) { return [bad_key(field, annotation.key)]; }
    }
    []
}

fn bad_key(field, key) {
    `${field}: Kubernetes refuses the key ${to_json(key)}; use letters, digits, "-", "_" and "."`
}

/// For a sidecar or an init container.
fn container(container, path) {
    let name = container.text_at("name");
    if !name.matches(NAME) { return [bad_name(path, name)]; }
    if is_blank(container.image) { return [`${path} has no image; give it one`]; }
    for request in container.at("resources.requests").entries() {
        let limit = container.at(["resources", "limits", request.key]);
        if is_below(limit, request.value) {
            let field = `${path}.resources.limits.${request.key}`;
            return [`${field}: ${limit} is below the request of ${request.value}; raise it`];
        }
    }
    unique::paths(unique::uses(container.list_at("volumeMounts"), "mountPath", `${path}.volumeMounts`))
}

fn bad_name(field, name) {
    `${field}.name: Kubernetes refuses ${to_json(name)}; use up to 63 of a-z, 0-9 and "-"`
}

// False if either is missing or is no quantity. A bad quantity is refused where it is read.
fn is_below(limit, request) {
    let below = false;
    try { below = quantity(limit) < quantity(request); } catch { return false; }
    below
}

/// For a container's security context. Kubernetes refuses such a container if it may not escalate its privileges.
fn is_privileged(context) {
    context.at("privileged") == true || "CAP_SYS_ADMIN" in context.list_at("capabilities.add")
}
