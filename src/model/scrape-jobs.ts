// The scrape jobs as kube-prometheus-stack labels them.

export const DEFAULT_SELECTORS = {
  kubeleak: '',
  kubelet: 'job="kubelet", metrics_path="/metrics"',
  cadvisor: 'job="kubelet", metrics_path="/metrics/cadvisor"',
  controllerManager: 'job="kube-controller-manager"',
  kubeStateMetrics: 'job="kube-state-metrics"',
};

export const DEFAULT_JOBS: Record<string, string> = {
  apiserver: 'job="apiserver"',
  scheduler: 'job="kube-scheduler"',
  etcd: 'job="kube-etcd"',
  coredns: 'job="coredns"',
};
