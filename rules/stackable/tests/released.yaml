# The digests here are those of the first release, and clusters have them stored. If one of these scenarios fails, the
# change would restart servers at an upgrade: mend the rule, and never the value.
name: on the stackable platform, servers get the digests that the first release gave them
given:
  - file: objects/store.yaml
  - file: objects/connect.yaml
    with: {spec: {clusterOperation: {stopped: false}, connectors: {s3connection: {reference: store}}}}
  - file: objects/history.yaml
    with: {spec: {logFileDirectory: {customLogDirectory: null, s3: {prefix: logs/, bucket: {reference: events}}}}}
steps:
  - expect: StatefulSet/sql-server
    has:
      metadata:
        annotations:
          firesteel.dev/inputs: 95466cb9f3a68ac665cce9c2eb6a0ab747feea467b778589130b2a4a7d47f8f8
          firesteel.dev/pin: "0f3f8ca218f0e9ea"
  - expect: StatefulSet/past-node-main
    has:
      metadata:
        annotations:
          firesteel.dev/inputs: efa7b531e3f4a1a0b71a9b19f5974d273c03a5a28c225d8be40e7d3d0b063ff0
          firesteel.dev/pin: "929c1848a819614a"
---
name: on the plain platform, servers get the digests that the first release gave them
settings: {stackable: {platform: plain}}
given:
  - file: objects/store.yaml
  - file: objects/store-secrets.yaml
  - file: objects/connect.yaml
    with: {spec: {clusterOperation: {stopped: false}, connectors: {s3connection: {reference: store}}}}
  - file: objects/history.yaml
    with: {spec: {logFileDirectory: {customLogDirectory: null, s3: {prefix: logs/, bucket: {reference: events}}}}}
steps:
  - expect: StatefulSet/sql-server
    has:
      metadata:
        annotations:
          firesteel.dev/inputs: c713c4e16a48c4adef05f0443b31e2b90bb9bf03914e53bdda35f909c82e5020
          firesteel.dev/pin: "957c1d3771b32d79"
  - expect: StatefulSet/past-node-main
    has:
      metadata:
        annotations:
          firesteel.dev/inputs: f6fe3184db24d0f966f0e9a10464b0eba68873a1afbc5b82fc29392e0606220b
          firesteel.dev/pin: "de23beceaa1243d9"
