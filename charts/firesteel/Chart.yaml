apiVersion: v2
name: firesteel
description: A Spark operator whose behaviour is hot-reloadable rules, with no JVM and no webhook
type: application
version: 0.1.0
appVersion: 0.1.0
keywords: [spark, operator]
