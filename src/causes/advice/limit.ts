// Raising a memory limit: one change, as a command and as a part of a manifest.
import type { Snippet, Step } from '../../model/guide.js';
import type { ContainerSetup } from '../../model/pod.js';
import type { Finding } from '../../model/report.js';
import { MiB } from '../../model/units.js';
import { formatQuantity } from '../../text/format.js';
import { sh } from './shell.js';
import { isRollable } from './steps.js';

const LIMIT_STEP = 32 * MiB;

export interface LimitFacts extends Pick<ContainerSetup, 'init' | 'podLimitBytes' | 'sharesLimit'> {
  limitBytes?: number;
  suggestedLimitBytes?: number;
}

type Tree = string | Tree[] | { [key: string]: Tree };

export function roundLimit(bytes: number): number {
  return Math.ceil(bytes / LIMIT_STEP) * LIMIT_STEP;
}

/** A strategic merge patch for the workload. The API server refuses a container's limit above its pod's. */
function patchOf(facts: LimitFacts, { subject, workloadKind }: Finding): Tree {
  const { limitBytes = 0, suggestedLimitBytes = 0, podLimitBytes, sharesLimit, init } = facts;
  const resources = (bytes: number): Tree => ({ limits: { memory: formatQuantity(bytes) } });
  const container = { name: subject.container ?? '', resources: resources(suggestedLimitBytes) };
  const spec = {
    ...(podLimitBytes && { resources: resources(podLimitBytes + suggestedLimitBytes - limitBytes) }),
    ...(!sharesLimit && { [init ? 'initContainers' : 'containers']: [container] }),
  };
  if (workloadKind === 'Pod') return { spec };
  const template = { spec: { template: { spec } } };
  return workloadKind === 'CronJob' ? { spec: { jobTemplate: template } } : template;
}

function yamlLines(tree: Tree): string[] {
  if (typeof tree === 'string')
    return [/^[a-z][a-z\d-]{5,}$|^\d+[MG]i$/.test(tree) ? tree : JSON.stringify(tree)];
  if (Array.isArray(tree))
    return tree.flatMap((item) => yamlLines(item).map((line, at) => (at === 0 ? '- ' : '  ') + line));
  return Object.entries(tree).flatMap(([key, value]) =>
    typeof value === 'string'
      ? `${key}: ${yamlLines(value).join()}`
      : [`${key}:`, ...yamlLines(value).map((line) => `  ${line}`)],
  );
}

/** The command and the snippet of a step that raises a limit to the one suggested. */
export const RAISE_LIMIT: Pick<Step<LimitFacts>, 'command' | 'snippet'> = {
  command({ namespace, kind, workload, container, limit }, facts, finding) {
    const object = [kind, '/', workload];
    const isCronJob = finding?.workloadKind === 'CronJob';
    if (!isRollable(finding?.workloadKind) && !isCronJob) return undefined;
    return facts && finding && (facts.podLimitBytes ?? isCronJob)
      ? sh`kubectl -n ${namespace} patch ${object} -p ${JSON.stringify(patchOf(facts, finding))}`
      : sh`kubectl -n ${namespace} set resources ${object} -c ${container} --limits=memory=${limit}`;
  },
  snippet: (facts, finding): Snippet | undefined =>
    finding?.subject.namespace === undefined
      ? undefined
      : { use: 'manifest', yaml: yamlLines(patchOf(facts, finding)).join('\n') },
};

/** Follows "Raise". */
export function whichLimit({ sharesLimit, podLimitBytes, suggestedLimitBytes = 0 }: LimitFacts): string {
  const size = formatQuantity(suggestedLimitBytes);
  if (sharesLimit) return `the pod's limit to ${size}`;
  return `the limit to ${size}${podLimitBytes === undefined ? '' : ", and the pod's by as much"}`;
}
