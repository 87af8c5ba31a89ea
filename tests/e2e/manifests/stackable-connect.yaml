# No store answers at this connection. It makes the pods read the keys and build their truststores.
apiVersion: v1
kind: Secret
metadata: {name: login}
stringData: {accessKey: read by the $pod, secretKey: unused}
---
apiVersion: v1
kind: Secret
metadata: {name: authority}
stringData:
  ca.crt: |
    -----BEGIN CERTIFICATE-----
    MIIBiTCCAS+gAwIBAgIUciJLDWOhx7UEuGuudX2SFykJkgswCgYIKoZIzj0EAwIw
    GTEXMBUGA1UEAwwOdGVzdC1hdXRob3JpdHkwIBcNMjYxMjI1MTE0NzMwWhgPMjEy
    NjEyMDExMTQ3MzBaMBkxFzAVBgNVBAMMDnRlc3QtYXV0aG9yaXR5MFkwEwYHKoZI
    zj0CAQYIKoZIzj0DAQcDQgAEOf7MidqO5hpnVcIEJQ5IvqEyQ22lFERWq/ZPFQTC
    LvTkj1cxeuv4IbsVjejXrmNVCgHr/qO58g+nMvjM73AOh6NTMFEwHQYDVR0OBBYE
    FOzmLFsR360WkRWFv5kqFsRHJQ5RMB8GA1UdIwQYMBaAFOzmLFsR360WkRWFv5kq
    FsRHJQ5RMA8GA1UdEwEB/wQFMAMBAf8wCgYIKoZIzj0EAwIDSAAwRQIgJNSuP6fc
    QknywPeDiC1ynIl3Yw1OVyEGCeydJ1n1flkCIQCaeq0tUkHm49IzYWWTD9LDX9aZ
    /pQFWI8jyEAcaRfGSw==
    -----END CERTIFICATE-----
---
apiVersion: spark.stackable.tech/v1alpha1
kind: SparkConnectServer
metadata: {name: sql}
spec:
  image: {productVersion: 4.0.4, pullPolicy: IfNotPresent}
  connectors:
    s3connection:
      inline:
        host: store.invalid
        credentials: {secretClass: login}
        tls: {verification: {server: {caCert: {secretClass: authority}}}}
  executor:
    config: {resources: {cpu: {min: 300m}}}
    configOverrides: {spark-defaults.conf: {spark.executor.instances: "1"}}
