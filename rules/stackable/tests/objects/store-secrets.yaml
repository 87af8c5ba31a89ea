# One is found by its label, the other by its name.
apiVersion: v1
kind: Secret
metadata:
  name: store-keys
  labels: {secrets.stackable.tech/class: login}
stringData: {accessKey: not-for-printing, secretKey: not-for-printing}
---
apiVersion: v1
kind: Secret
metadata: {name: authority}
stringData: {ca.crt: a certificate}
