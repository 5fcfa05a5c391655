export type Severity = 'critical' | 'warning' | 'info';

/** What a user may change of one alert. */
export interface AlertTuning {
  enabled?: boolean;
  threshold?: number;
  /** Seconds. */
  for?: number;
  severity?: Severity;
  labels?: Record<string, string>;
  annotations?: Record<string, string>;
}

/** Everything that `generate` reads from the config. */
export interface AlertingSettings {
  /** By alert name. */
  alerts: Record<string, AlertTuning>;
  /** PromQL label matchers, such as `job="kubelet"`. */
  selectors: {
    kubeleak: string;
    kubelet: string;
    cadvisor: string;
    controllerManager: string;
    kubeStateMetrics: string;
  };
  clusterLabel: string;
  /** The alert's name is appended to it. */
  runbookUrl: string;
  resource: { name: string; namespace?: string; labels: Record<string, string> };
}
