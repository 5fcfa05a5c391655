import type { ClusterHistory } from '../history/cluster.js';
import type { TargetHistory } from '../history/target.js';
import type { KnownBug } from '../model/report.js';
import type { Component } from '../model/target.js';

interface Row {
  issue: number;
  title: string;
  components: Component[];
  /** The findings that make it a lead in an affected release, with no profile. */
  causes: string[];
  /** The signatures that show it in a profile. */
  signatures?: string[];
  /** Only when the finding's culprit starts with this. */
  culprit?: string;
  /** The first release that has it. */
  from: string;
  /** The first release without it on each branch that got the fix, oldest first. Later branches never had it. */
  fixedIn: string[];
  /** In words, where no release of Kubernetes has a fix. */
  fixedElsewhere?: string;
  /** How the releases are known, for the manual. */
  source: string;
}

export const KNOWN_BUGS: Row[] = [
  {
    issue: 73587,
    title: 'The metrics of stopped reflectors are never removed',
    components: ['kubelet'],
    causes: ['series-leak'],
    culprit: 'reflector_',
    signatures: ['reflector-metrics'],
    from: '1.12.0',
    fixedIn: ['1.12.7', '1.13.5', '1.14.0'],
    source: 'Changelogs',
  },
  {
    issue: 65325,
    title: 'The taint manager keeps deleted pods that have tolerations',
    components: ['controller-manager'],
    causes: ['churn-leak'],
    signatures: ['pod-specs'],
    from: '1.6.0',
    fixedIn: ['1.8.15', '1.9.9', '1.10.6', '1.11.0'],
    source: 'Changelogs; 1.6 is the earliest report',
  },
  {
    issue: 115192,
    title: 'Stats calls to a stuck runtime have no timeout, so they pile up',
    components: ['kubelet'],
    causes: ['stats-hang'],
    signatures: ['stats-calls'],
    from: '1.0.0',
    fixedIn: ['1.29.0'],
    source:
      'The date of the merge; #94415 reports the same of 1.18 and earlier. The fix bounds the leak, not the hang',
  },
  {
    issue: 106538,
    title: 'The API client keeps series for each URL that it has requested',
    components: ['kubelet'],
    causes: ['series-leak'],
    culprit: 'rest_client_',
    from: '1.22.0',
    fixedIn: ['1.24.0'],
    source:
      'Release notes; 1.22 is the earliest report. Late patches of 1.22 and 1.23 have the fix too, and still match',
  },
  {
    issue: 68115,
    title: 'The API client keeps series for each namespace that was deleted',
    components: ['controller-manager'],
    causes: ['series-leak'],
    culprit: 'rest_client_',
    from: '1.11.0',
    fixedIn: ['1.11.4', '1.12.0'],
    source: "Kubermatic's changelog; for 1.12, the date of the merge",
  },
  // These releases have no in-flight gauge, so leaked connections can read as leaked streams.
  {
    issue: 64341,
    title: 'Connections to CSI plugins are never closed',
    components: ['kubelet'],
    causes: ['connection-leak', 'stream-leak'],
    from: '1.10.0',
    fixedIn: ['1.10.4', '1.11.0'],
    source: 'Changelogs',
  },
  {
    issue: 126918,
    title: 'Tracing keeps instruments for each gRPC client that was ever made',
    components: ['kubelet', 'apiserver'],
    causes: ['heap-leak', 'container-leak'],
    signatures: ['tracing-instruments'],
    from: '1.29.0',
    fixedIn: ['1.29.10', '1.30.6', '1.31.2', '1.32.0'],
    source: 'Changelogs',
  },
  {
    issue: 120622,
    title:
      'With SchedulerQueueingHints on, the scheduler keeps cluster events for pods that are no longer in flight',
    components: ['scheduler'],
    causes: ['heap-leak', 'container-leak'],
    from: '1.28.0',
    fixedIn: ['1.28.5'],
    source: 'Release notes. The fix turns the feature gate off',
  },
  {
    issue: 120613,
    title: 'The node shutdown manager leaves a D-Bus connection open at each failed start',
    components: ['kubelet'],
    causes: [],
    signatures: ['dbus'],
    from: '1.20.0',
    fixedIn: ['1.37.0'],
    source:
      'Release notes of 1.37.0-alpha.2; graceful shutdown came with 1.20. Patches that get the fix still match',
  },
  {
    issue: 139823,
    title: 'Each pod sync leaves a context behind',
    components: ['kubelet'],
    causes: ['heap-leak'],
    signatures: ['pod-sync-contexts'],
    from: '1.36.0',
    fixedIn: ['1.36.3'],
    source: 'Changelog',
  },
  {
    issue: 64137,
    title: 'Cgroups outlive their pods, and cAdvisor keeps a goroutine for each',
    components: ['kubelet'],
    causes: ['goroutine-leak'],
    culprit: 'pod churn',
    signatures: ['housekeeping'],
    from: '1.0.0',
    fixedIn: [],
    fixedElsewhere: 'newer releases of systemd, for the reported case',
    source: 'The issue',
  },
  {
    issue: 114066,
    title:
      'The garbage collector, like the quota monitor (#142072), keeps a handler and an informer (#79610) for each deleted CRD',
    components: ['controller-manager'],
    causes: [],
    signatures: ['informers'],
    from: '1.0.0',
    fixedIn: [],
    fixedElsewhere: 'no release so far',
    source: 'Profiles of 1.34.3, which also show #142072 and #79610',
  },
];

export function versionOf(
  { vitals, node, component }: TargetHistory,
  { nodes }: ClusterHistory,
): string | undefined {
  return vitals.version ?? (component === 'kubelet' ? nodes.get(node)?.kubeletVersion : undefined);
}

/** The upstream bug that this version has and that looks like this finding. A match is a lead, not a proof. */
export function knownBug(
  cause: string,
  component: Component,
  version: string | undefined,
  culprit = '',
): KnownBug | undefined {
  const fits = (row: Row): boolean =>
    row.components.includes(component) &&
    row.causes.includes(cause) &&
    culprit.startsWith(row.culprit ?? '') &&
    (parseRelease(version) !== undefined || row.fixedElsewhere !== undefined);
  return firstBug(KNOWN_BUGS.filter(fits), version);
}

/** The upstream bug that has this signature, unless the version is known to be without it. */
export function bugOfSignature(
  signature: string,
  component: Component = 'process',
  version?: string,
): KnownBug | undefined {
  const fits = (row: Row): boolean =>
    row.components.includes(component) && row.signatures?.includes(signature) === true;
  return firstBug(KNOWN_BUGS.filter(fits), version);
}

function firstBug(rows: Row[], version: string | undefined): KnownBug | undefined {
  for (const row of rows) {
    const fixedIn = row.fixedElsewhere ?? fixFor(row, parseRelease(version));
    if (fixedIn === undefined) continue;
    return {
      issue: `kubernetes/kubernetes#${row.issue}`,
      url: `https://github.com/kubernetes/kubernetes/issues/${row.issue}`,
      title: row.title,
      fixedIn,
    };
  }
  return undefined;
}

/** The release to upgrade to, if this one has the bug; or all that have the fix, if this one is not known. */
function fixFor({ from, fixedIn }: Row, release: number | undefined): string | undefined {
  if (release === undefined) return fixedIn.join(', ');
  const fix = fixedIn.find((candidate) => branchOf(parseRelease(candidate) ?? 0) >= branchOf(release));
  return release >= (parseRelease(from) ?? 0) && release < (parseRelease(fix) ?? 0) ? fix : undefined;
}

/** A number that sorts as releases do. Vendors' suffixes are ignored. */
function parseRelease(version: string | undefined): number | undefined {
  const [, major, minor, patch] = /^v?(\d+)\.(\d+)\.(\d+)/.exec(version ?? '') ?? [];
  return patch === undefined ? undefined : (Number(major) * 1000 + Number(minor)) * 1000 + Number(patch);
}

function branchOf(release: number): number {
  return Math.floor(release / 1000);
}
