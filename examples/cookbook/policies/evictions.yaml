for:
  - {apiVersion: sparkoperator.k8s.io/v1beta2, kind: SparkApplication}
  - {apiVersion: spark.apache.org/v1, kind: SparkApplication}
params:
  # Disrupted is an eviction, a preemption or a node's shutdown. Add Lost for a driver that was deleted.
  causes: [Disrupted]
  # After this many failures in a row they count again. A job that fills its node's disk is evicted every time.
  maxInARow: 10
