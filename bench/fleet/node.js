export const PODS_PER_NODE = 30;

/** About 100 KB of metrics in 100 families, as real kubelets serve. */
export const fleetNode = (name) => ({ name, pods: PODS_PER_NODE, families: 90 });
