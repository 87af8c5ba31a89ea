// Fills in what the `restricted` Pod Security Standard asks for, so that ordinary manifests run where it is enforced.
// What a job sets itself is kept: Pod Security Admission is the judge of that.

// Apache's image names its user, and the kubelet can only tell that a number is not root.
const POD = #{ runAsNonRoot: true, runAsUser: 185, seccompProfile: #{ type: "RuntimeDefault" } };
const CONTAINER = #{ allowPrivilegeEscalation: false, capabilities: #{ drop: ["ALL"] } };

fn child(ctx, manifest) {
    switch manifest.kind {
        "Pod" => manifest.spec = restrict(manifest.spec),
        "Job" => manifest.spec.template.spec = restrict(manifest.spec.template.spec),
    }
    manifest
}

fn restrict(pod) {
    pod.securityContext = merge(global::POD, pod.securityContext ?? #{});
    for list in ["initContainers", "containers"] {
        for index in 0..(pod[list] ?? []).len() {
            pod[list][index].securityContext = merge(global::CONTAINER, pod[list][index].securityContext ?? #{});
        }
    }
    pod
}
