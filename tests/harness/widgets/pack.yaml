settings: {colour: red}
rules:
  - script: widget.rhai
    for: {apiVersion: GROUP/v1, kind: Widget}
    children:
      - {apiVersion: v1, kind: ConfigMap, selector: app=widget}
