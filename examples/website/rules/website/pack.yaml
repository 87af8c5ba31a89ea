settings:
  image: "nginx:1.29"
  maxReplicas: 10
rules:
  - script: website.rhai
    for: {apiVersion: example.com/v1, kind: Website}
    component: website-controller
    children:
      - {apiVersion: apps/v1, kind: Deployment, selector: example.com/website}
      - {apiVersion: v1, kind: Service, selector: example.com/website}
      - {apiVersion: networking.k8s.io/v1, kind: Ingress, selector: example.com/website}
    lookups:
      - {apiVersion: v1, kind: ConfigMap, fields: [metadata.name]}
    metrics:
      - {name: website_ready_replicas, type: gauge, help: Replicas that are serving., labels: [namespace]}
