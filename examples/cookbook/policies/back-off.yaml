for:
  - {apiVersion: sparkoperator.k8s.io/v1beta2, kind: SparkApplication}
  - {apiVersion: spark.apache.org/v1, kind: SparkApplication}
params:
  # The wait after a first failure. Each further one in a row doubles it, up to `max`.
  first: 30s
  max: 30m
  # An attempt that ran for this long was healthy, and is followed by the first wait again.
  healthyAfter: 1h
