name: site defaults reach Spark, and the application's own properties win
given:
  - file: objects/pi.yaml
    with: {spec: {sparkConf: {spark.sql.session.timeZone: Asia/Tokyo}}}
steps:
  - expect: ConfigMap/spark-drv-*
    has:
      data:
        spark.properties:
          $properties:
            spark.serializer: org.apache.spark.serializer.KryoSerializer
            spark.sql.session.timeZone: Asia/Tokyo
  - expect: SparkApplication/pi
    has: {spec: {sparkConf: {spark.serializer: null}}}
