name: a finished application is deleted after a week
given:
  - file: objects/pi.yaml
steps:
  - {pod: pi-driver, phase: Succeeded}
  - advance: 167h
  - expect: SparkApplication/pi
    has: {status: {applicationState: {state: COMPLETED}}}
  - advance: 2h
  - expect: SparkApplication
    count: 0
---
name: an application's own time to live wins
given:
  - file: objects/pi.yaml
    with: {spec: {timeToLiveSeconds: 2592000}}
steps:
  - {pod: pi-driver, phase: Succeeded}
  - advance: 169h
  - expect: SparkApplication/pi
    count: 1
