apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: websites.example.com
spec:
  group: example.com
  scope: Namespaced
  names: {kind: Website, listKind: WebsiteList, plural: websites, singular: website}
  versions:
    - name: v1
      served: true
      storage: true
      subresources: {status: {}}
      additionalPrinterColumns:
        - {name: Ready, type: integer, jsonPath: .status.ready}
        - {name: URL, type: string, jsonPath: .status.url}
        - {name: Problem, type: string, jsonPath: .status.problem}
      schema:
        openAPIV3Schema:
          type: object
          properties:
            spec:
              type: object
              properties:
                replicas: {type: integer, minimum: 0, default: 1}
                pages: {type: string, description: The ConfigMap whose keys are the site's files.}
                host: {type: string, description: The host name of an Ingress. Without one the site is internal.}
            status:
              type: object
              properties:
                ready: {type: integer}
                url: {type: string}
                problem: {type: string}
