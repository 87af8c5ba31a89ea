apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: notebooks.example.com}
spec:
  group: example.com
  scope: Namespaced
  names: {kind: Notebook, plural: notebooks, singular: notebook}
  versions:
    - name: v1
      served: true
      storage: true
      subresources: {status: {}}
      schema:
        openAPIV3Schema:
          type: object
          properties:
            spec:
              type: object
              required: [user]
              properties: {user: {type: string}, cores: {type: integer, default: 1}}
            status:
              type: object
              properties: {phase: {type: string}}
