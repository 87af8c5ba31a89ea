# The pod of a submit Job. A scenario adds the submission id.
apiVersion: v1
kind: Pod
metadata:
  name: pi-submitter
  labels: {sparkoperator.k8s.io/app-name: pi, spark-role: submitter}
spec:
  containers: [{name: spark-submit, image: docker.io/apache/spark:4.0.4}]
status: {phase: Running}
