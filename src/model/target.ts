export type Component = 'kubelet' | 'controller-manager';

/** One process that is polled. */
export interface TargetId {
  node: string;
  component: Component;
}

export function targetKey({ node, component }: TargetId): string {
  return `${component}/${node}`;
}

export const PATHS = {
  metrics: '/metrics',
  summary: '/stats/summary',
  cadvisor: '/metrics/cadvisor',
  probes: '/metrics/probes',
} as const;

export type Path = (typeof PATHS)[keyof typeof PATHS];
