settings:
  image: registry.example/notebook:1
  mostCores: 4
rules:
  - script: notebook.rhai
    for: {apiVersion: example.com/v1, kind: Notebook}
    component: notebook-controller
    children:
      - {apiVersion: v1, kind: Pod, hold: true, selector: example.com/notebook, fields: [metadata.annotations, status.phase]}
    lookups:
      - {apiVersion: v1, kind: ConfigMap, selector: example.com/notebook-defaults}
    metrics:
      - {name: notebook_running, type: gauge, help: Notebooks that are running., labels: [namespace]}
