# For a kube-prometheus-stack whose Helm release is named kube-prometheus-stack.
# If `helm list -A` shows another name, put it in both `release` labels, or Prometheus ignores kubeleak.
serviceMonitor:
  enabled: true
  labels:
    release: kube-prometheus-stack

prometheusRule:
  enabled: true
  labels:
    release: kube-prometheus-stack

dashboards:
  enabled: true

prometheus:
  # A new pod, as after each upgrade, refills its history from the stack's Prometheus. Helm looks that up.
  # Where it cannot, as under Argo CD, it assumes the namespace `monitoring`: set `url` if yours is another.
  fromStack: true

kubeletTLS:
  # A choice for you to make. `insecure` works on every cluster, but whoever can pose as a kubelet can take
  # kubeleak's token, which lists pods and nodes. Use `verify` where the cluster's authority signs the
  # kubelets' certificates (serverTLSBootstrap). `kubeleak doctor` tells which you have.
  mode: insecure
