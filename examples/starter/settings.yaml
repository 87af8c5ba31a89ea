# Settings, keyed by pack. `firesteel init DIR --eject kubeflow` writes the pack out; its pack.yaml lists them all.
kubeflow:
  uiService:
    enable: true
