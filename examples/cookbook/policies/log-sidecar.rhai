// Ships the files that drivers and executors write under /var/log/spark.

fn child(ctx, manifest) {
    if manifest.kind != "Pod" || manifest.metadata?.labels?["spark-role"] == () { return manifest; }

    let mount = #{ name: "spark-logs", mountPath: "/var/log/spark" };
    manifest.spec.containers = manifest.spec.containers.map(|container| merge(container, #{ volumeMounts: [mount] }));

    // An init container that always restarts is a native sidecar: Kubernetes stops it when Spark has finished.
    let shipper = #{
        name: "log-shipper",
        image: "registry.example.com/fluent-bit:4.0",
        args: ["-i", "tail", "-p", "path=/var/log/spark/*.log", "-o", "stdout"],
        restartPolicy: "Always",
        resources: #{ requests: #{ cpu: "20m", memory: "32Mi" } },
        volumeMounts: [mount + #{ readOnly: true }],
    };
    merge(manifest, #{ spec: #{ initContainers: [shipper], volumes: [#{ name: "spark-logs", emptyDir: #{} }] } })
}
