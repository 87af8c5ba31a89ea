name: Kubeflow's metrics follow a run, and a restart counts nothing again
given: [{file: lifecycle/app.yaml, with: {metadata: {labels: {app-type: etl}}}}]
steps:
  - advance: 45s
  - {pod: pi-driver, phase: Running}
  - metrics:
      'spark_application_count{app_type="etl"}': 1
      'spark_application_submit_count{app_type="etl"}': 1
      'spark_application_running_count{app_type="etl"}': 1
      'spark_application_submit_latency_seconds_count{app_type="etl"}': 1
      'spark_application_submit_latency_seconds_histogram_bucket{app_type="etl",le="0.5"}': 1
      'spark_application_start_latency_seconds_sum{app_type="etl"}': 45
      'spark_application_start_latency_seconds_histogram_bucket{app_type="etl",le="30"}': 0
      'spark_application_start_latency_seconds_histogram_bucket{app_type="etl",le="60"}': 1
  - advance: 55s
  - {pod: pi-driver, phase: Succeeded}
  - metrics:
      'spark_application_running_count{app_type="etl"}': 0
      'spark_application_success_count{app_type="etl"}': 1
      'spark_application_success_execution_time_seconds_sum{app_type="etl"}': 100
      'spark_application_failure_count{app_type="etl"}': null
  - offline: []
  - metrics:
      'spark_application_count{app_type="etl"}': null
      'spark_application_success_count{app_type="etl"}': null
---
name: metrics take a prefix and labels, and a retried run is no failure
settings: {kubeflow: {prometheus: {metrics: {prefix: my-, labels: [namespace, example.com/team]}}}}
given:
  - file: lifecycle/app.yaml
    with: {metadata: {labels: {example.com/team: maps}}, spec: {restartPolicy: {type: OnFailure, onFailureRetries: 1}}}
steps:
  - advance: 10s
  - {pod: pi-driver, phase: Failed, exitCode: 1}
  - advance: 7s
  - {pod: pi-driver, phase: Failed, exitCode: 1}
  - metrics:
      'my_spark_application_submit_count{example_com_team="maps",namespace="default"}': 2
      'my_spark_application_submit_latency_seconds_count{example_com_team="maps",namespace="default"}': 1
      'my_spark_application_failure_count{example_com_team="maps",namespace="default"}': 1
      'my_spark_application_failure_execution_time_seconds_sum{example_com_team="maps",namespace="default"}': 7
