name: a site gets a Deployment and a Service, and reports when it is ready
given:
  - {apiVersion: example.com/v1, kind: Website, metadata: {name: blog}}
steps:
  - expect: Deployment/blog
    has: {spec: {replicas: 1, template: {spec: {containers: [{image: "nginx:1.29"}]}}}}
  - expect: Service/blog
    has: {spec: {selector: {example.com/website: blog}}}
  - expect: Website/blog
    has: {status: {ready: 0, url: "http://blog.default.svc"}}
  - edit: Deployment/blog
    with: {status: {readyReplicas: 1}}
  - expect: Website/blog
    has: {status: {ready: 1}}
  - events: [{type: Normal, reason: Serving}]
  - metrics: {'website_ready_replicas{namespace="default"}': 1}
---
name: the Ingress comes and goes with the host
given:
  - {apiVersion: example.com/v1, kind: Website, metadata: {name: blog}, spec: {host: blog.example.com}}
steps:
  - expect: Ingress/blog
    has: {spec: {rules: [{host: blog.example.com}]}}
  - edit: Website/blog
    with: {spec: {host: null}}
  - expect: Ingress
    count: 0
  - expect: Deployment/blog
    created: 1
---
name: a change by hand is undone, and a new setting is rolled out
given:
  - {apiVersion: example.com/v1, kind: Website, metadata: {name: blog}, spec: {replicas: 2}}
steps:
  - edit: Deployment/blog
    with: {spec: {replicas: 7}}
  - expect: Deployment/blog
    has: {spec: {replicas: 2}}
  - set: {website: {image: "nginx:1.28"}}
  - expect: Deployment/blog
    has: {spec: {template: {spec: {containers: [{image: "nginx:1.28"}]}}}}
---
name: a site waits for its pages
given:
  - {apiVersion: example.com/v1, kind: Website, metadata: {name: blog}, spec: {pages: blog-pages}}
steps:
  - expect: Website/blog
    has: {status: {problem: {$contains: 'no ConfigMap "blog-pages"'}}}
  - expect: Deployment
    count: 0
  - create: {apiVersion: v1, kind: ConfigMap, metadata: {name: blog-pages}, data: {index.html: Hello}}
  - expect: Deployment/blog
    has: {spec: {template: {spec: {volumes: [{configMap: {name: blog-pages}}]}}}}
  - expect: Website/blog
    has: {status: {problem: null}}
---
name: asking for too many replicas leaves the site as it was
given:
  - {apiVersion: example.com/v1, kind: Website, metadata: {name: blog}, spec: {replicas: 2}}
steps:
  - edit: Website/blog
    with: {spec: {replicas: 11}}
  - expect: Website/blog
    has: {status: {problem: "spec.replicas: 11 is too many; ask for at most 10"}}
  - expect: Deployment/blog
    has: {spec: {replicas: 2}}
---
name: deleting a site removes what it owns
given:
  - {apiVersion: example.com/v1, kind: Website, metadata: {name: blog}}
steps:
  - expect: Deployment
    count: 1
  - delete: Website/blog
  - expect: Deployment
    count: 0
  - expect: Service
    count: 0
