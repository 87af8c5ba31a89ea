// `admit` and `after` are this policy's own helpers: the release calls only `input` and `child`.

fn child(ctx, manifest) {
    if admit(manifest) { after(manifest, #{ "example.com/site": "north" }) } else { manifest }
}

fn admit(manifest) { manifest.kind == "Pod" }

fn after(manifest, labels) { merge(manifest, #{ metadata: #{ labels: labels } }) }
