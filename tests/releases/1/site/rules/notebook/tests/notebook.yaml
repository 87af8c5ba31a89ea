name: a notebook runs once, and a new image restarts nothing
now: 2026-03-01T12:00:00Z
settings: {notebook: {image: "notebook:2"}}
given:
  - {apiVersion: example.com/v1, kind: Notebook, metadata: {name: sketch}, spec: {user: ada}}
steps:
  - expect: Pod/sketch-*
    has: {metadata: {finalizers: [firesteel.dev/hold]}, spec: {containers: [{image: "notebook:2", args: [--user=ada]}]}}
  - {pod: sketch-*, phase: Running}
  - metrics: {'notebook_running{namespace="default"}': 1}
  - set: {notebook: {image: "notebook:3"}}
  - offline: [{pod: sketch-*, phase: Succeeded}, {delete: Pod/sketch-*}]
  - {expect: Notebook/sketch, history: {status.phase: [Pending, Running, Succeeded]}}
  - {expect: Pod, count: 0}
  - {expect: Pod, created: 1}
  - events: {$includes: [{type: Normal, reason: Closed, message: {$matches: "^Pod sketch-[0-9a-f]{8} has ended$"}}]}
---
name: a notebook with too many cores is refused
given:
  - {apiVersion: example.com/v1, kind: Notebook, metadata: {name: sketch}, spec: {user: ada, cores: 5}}
steps:
  - {expect: Notebook/sketch, has: {status: {$exactly: {phase: Refused}}}}
  - {expect: Pod, created: 0}
