image:
  # A released chart names its image here. From a checkout, build the Dockerfile and push it to your registry.
  repository: ''
  # Defaults to the chart's appVersion.
  tag: ''
  # Such as sha256:…, which pins the image whatever its tag.
  digest: ''
  pullPolicy: IfNotPresent
imagePullSecrets: []

nameOverride: ''
fullnameOverride: ''
# For every object, and for the pods. Selectors do not use them.
commonLabels: {}

# Install only rules and a dashboard over what Prometheus already scrapes: no pod, no image, no rights.
rulesOnly: false

# How to reach kubelets: `direct`, or `proxy` through the API server.
# WARNING: `proxy` grants nodes/proxy, which allows running commands in any container on any node.
access: direct

profiles:
  # Take heap and goroutine profiles of a target that has a finding, to name the function. Grants those two paths.
  enabled: false
  # Of kubelets too. WARNING: this grants nodes/proxy, which allows running commands in any container on any node.
  # So with `access: direct`, it needs `kubeletTLS.mode: verify`.
  kubelets: false

kubeletTLS:
  # `verify` checks kubelets' certificates. Many clusters (kubeadm, kind) give kubelets self-signed ones,
  # which cannot pass. `insecure` skips the check, so whoever can pose as a kubelet can take kubeleak's token.
  mode: verify
  # A ConfigMap whose `ca.crt` signed the kubelets' certificates. Defaults to the cluster's authority.
  caConfigMap: ''

# Other processes to watch as well as the cluster, such as {name: cart, url: "http://cart.shop:8080/metrics"}.
targets: []

# The config file (docs/configuration.md). `config.alerting` tunes the PrometheusRule.
config: {}

prometheus:
  # Fill the history from here at start, such as http://prometheus-operated:9090, so that slow leaks show at once.
  # Its credentials and selector go under `config.prometheus`.
  url: ''
  # Without a `url`, use the Prometheus of the kube-prometheus-stack that `serviceMonitor.labels.release` names.
  fromStack: false

# More than one makes a StatefulSet whose pods share the nodes.
shards: 1

# The history is checkpointed to an emptyDir, which outlives a container but not its pod.
# A claim outlives both, and makes the workload a StatefulSet.
persistence:
  enabled: false
  size: 1Gi
  storageClassName: ''

# Node's heap is capped at half the memory limit. docs/performance.md has sizes for larger clusters.
resources:
  requests:
    cpu: 100m
    memory: 256Mi
  limits:
    memory: 512Mi

server:
  # A Secret with `tls.crt` and `tls.key`, to serve HTTPS. The ServiceMonitor also reads its `ca.crt`.
  tlsSecret: ''
  # A Secret with a `token`, which every route but the probes then requires.
  tokenSecret: ''

service:
  port: 9847
  annotations: {}

# Publishes the status page, and points the alerts' links at its first host. Set server.tokenSecret too,
# or have the ingress controller ask who is there: the page names every node and pod that has a finding.
ingress:
  enabled: false
  ingressClassName: ''
  labels: {}
  annotations: {}
  hosts: []
  # The controller must strip any other path from requests.
  path: /
  pathType: Prefix
  tls: []

serviceAccount:
  create: true
  name: ''
  annotations: {}

rbac:
  create: true

# The next two need the Prometheus Operator. kube-prometheus-stack ignores them without its `release` label.
serviceMonitor:
  enabled: false
  labels: {}
  interval: 30s
  scrapeTimeout: 10s
  # Applied after the chart's own.
  relabelings: []
  metricRelabelings: []

prometheusRule:
  enabled: false
  namespace: ''
  labels: {}

# ConfigMaps for Grafana's sidecar.
dashboards:
  enabled: false
  namespace: ''
  labels:
    grafana_dashboard: '1'
  annotations: {}

networkPolicy:
  enabled: false
  # Who may connect, as NetworkPolicy peers. Empty means the pods of kubeleak's namespace.
  from: []
  # NetworkPolicy egress rules. Empty leaves egress open, since nodes' addresses differ by cluster.
  egress: []

podSecurityContext:
  runAsNonRoot: true
  runAsUser: 1000
  runAsGroup: 1000
  fsGroup: 1000
  seccompProfile:
    type: RuntimeDefault

securityContext:
  allowPrivilegeEscalation: false
  readOnlyRootFilesystem: true
  capabilities:
    drop: [ALL]

podAnnotations: {}
podLabels: {}
priorityClassName: ''
nodeSelector:
  kubernetes.io/os: linux
tolerations: []
affinity: {}
extraArgs: []
# As in a container's `env`. A NODE_OPTIONS here replaces the chart's heap cap.
extraEnv: []
extraVolumes: []
extraVolumeMounts: []
