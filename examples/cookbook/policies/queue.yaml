for:
  - {apiVersion: sparkoperator.k8s.io/v1beta2, kind: SparkApplication}
  - {apiVersion: spark.apache.org/v1, kind: SparkApplication}
params:
  # How many applications of one namespace run at a time.
  max: 5
  # An application names its priority in this label. With none, or one that is not listed, it has 0.
  label: priority
  priorities: {high: 100, low: -100}
