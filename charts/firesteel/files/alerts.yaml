groups:
  - name: firesteel
    rules:
      - alert: FiresteelAbsent
        expr: absent(firesteel_leader)
        for: 10m
        labels: {severity: critical}
        annotations:
          summary: No firesteel is being scraped.
          description: Applications may be neither started nor tracked. Check the operator's pods, then the scrape.

      # Looking back catches one release that has vanished while others are up.
      - alert: FiresteelNoLeader
        expr: |
          group by (namespace, job) (last_over_time(firesteel_leader[6h]))
            unless on (namespace, job) firesteel_leader == 1
        for: 3m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.job }} has no leader."
          description: Running jobs carry on, but none is started or tracked. Check the pods, and who holds the Lease.

      - alert: FiresteelBundleRejected
        expr: max by (namespace, job) (firesteel_bundle_rejected) == 1
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.job }} rejected its bundle."
          description: The last good rules are still serving. The log line "bundle rejected" gives the file and the line.

      - alert: FiresteelWatchFailing
        expr: max by (namespace, job, kind) (firesteel_watches_failing) > 0
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.job }} cannot watch {{ $labels.kind }}."
          description: Changes to that kind go unseen. The log line "cannot watch" or "missing rights" gives the cause.

      # Retries back off to minutes apart, so the window is wide.
      - alert: FiresteelRuleFailing
        expr: sum by (namespace, job, rule) (increase(firesteel_passes_total{result="error"}[20m])) > 0
        for: 25m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.rule }} keeps failing."
          description: Some objects are making no progress. The log line "pass failed" names them.

      - alert: FiresteelWritesRetried
        expr: |
          sum by (namespace, job) (rate(firesteel_passes_total{result="retry"}[10m]))
            / sum by (namespace, job) (rate(firesteel_passes_total[10m])) > 0.25
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.job }} cannot get its writes through."
          description: The API server is failing or throttling, or the log says "missing rights".

      - alert: FiresteelFallingBehind
        expr: |
          sum by (namespace, job) (rate(firesteel_queue_wait_seconds_sum[5m]))
            / sum by (namespace, job) (rate(firesteel_queue_wait_seconds_count[5m])) > 10
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "Work waits over 10 s in the queue of {{ $labels.job }}."
          description: Give it more CPU or workers, or shard it by namespace.
