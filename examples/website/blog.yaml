apiVersion: v1
kind: ConfigMap
metadata:
  name: blog-pages
data:
  index.html: <h1>Hello</h1>
---
apiVersion: example.com/v1
kind: Website
metadata:
  name: blog
spec:
  replicas: 2
  pages: blog-pages
  host: blog.example.com
