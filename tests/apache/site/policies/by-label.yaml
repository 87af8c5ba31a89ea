params: {mostReplicas: 100}
