export type Component = 'kubelet' | 'controller-manager' | 'apiserver' | 'scheduler' | 'etcd' | 'process';

/** One process that is polled. */
export interface TargetId {
  /** Empty for a named target whose node is not known. */
  node: string;
  /** For a named target, `process` until its page is recognised. */
  component: Component;
  /** The name of a target that is not known by its node. It alone is then its identity. */
  target?: string;
}

export function targetKey({ node, component, target }: TargetId): string {
  return target === undefined ? `${component}/${node}` : `target/${target}`;
}

/** The id alone, of anything that carries one. */
export function idOf({ node, component, target }: TargetId): TargetId {
  return target === undefined ? { node, component } : { node, component, target };
}

/** The labels of a target, which hold nothing empty. */
export function subjectOf({ node, component, target }: TargetId): Partial<TargetId> {
  if (target === undefined) return node === '' ? { component } : { node, component };
  return node === '' ? { component, target } : { node, component, target };
}

/** The target that a subject is about; for a container, its node's kubelet. */
export function targetOf({ node = '', component = 'kubelet', target }: Partial<TargetId>): TargetId {
  return idOf({ node, component, target });
}

export interface ContainerId {
  node: string;
  namespace: string;
  pod: string;
  container: string;
}

/** A container that is worth a closer look: it `leaks`, or else is among the fastest growing. */
export interface SuspectContainer extends ContainerId {
  leaks: boolean;
}

/** The target that is a container's own metrics page. */
export function ownPageOf({ node, namespace, pod, container }: ContainerId): TargetId {
  return { node, component: 'process', target: `${namespace}/${pod}/${container}` };
}

/** The reverse. No target that a user names has a node. */
export function containerBehind({ node, target }: Partial<TargetId>): ContainerId | undefined {
  const [namespace, pod, container] = target?.split('/') ?? [];
  return node && namespace && pod && container ? { node, namespace, pod, container } : undefined;
}

/** A named target's one page counts as `/metrics`, wherever it is served. */
export const PATHS = {
  metrics: '/metrics',
  summary: '/stats/summary',
  cadvisor: '/metrics/cadvisor',
  probes: '/metrics/probes',
} as const;

export type Path = (typeof PATHS)[keyof typeof PATHS];
