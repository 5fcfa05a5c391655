apiVersion: v2
name: kubeleak
description: Finds memory leaks in Kubernetes clusters and names their cause
type: application
version: 0.3.0
appVersion: 0.3.0
keywords: [kubelet, memory, monitoring, prometheus]
