import type { KnownBug } from '../model/report.js';
import type { Component } from '../model/target.js';

interface Row {
  issue: number;
  title: string;
  component: Component;
  causes: string[];
  /** Only when the finding's culprit starts with this. */
  culprit?: string;
  /** The first release that has it. */
  from: string;
  /** The first release without it on each branch that got the fix, oldest first. Later branches never had it. */
  fixedIn: string[];
}

const ROWS: Row[] = [
  {
    issue: 73587,
    title: 'The metrics of stopped reflectors are never removed',
    component: 'kubelet',
    causes: ['series-leak'],
    culprit: 'reflector_',
    from: '1.12.0',
    fixedIn: ['1.12.7', '1.13.5', '1.14.0'],
  },
  // 1.6 is the earliest release with a report of it.
  {
    issue: 65325,
    title: 'The taint manager keeps deleted pods that have tolerations',
    component: 'controller-manager',
    causes: ['churn-leak'],
    from: '1.6.0',
    fixedIn: ['1.8.15', '1.9.9', '1.10.6', '1.11.0'],
  },
  // The fix has no release note, so its release is inferred from when it was merged. It bounds the leak, not the hang.
  {
    issue: 115192,
    title: 'Stats calls to a stuck runtime have no timeout, so they pile up',
    component: 'kubelet',
    causes: ['stats-hang'],
    from: '1.22.0',
    fixedIn: ['1.29.0'],
  },
  // 1.22 is the earliest release with a report of it. Late patches of 1.22 and 1.23 have the fix too.
  {
    issue: 106538,
    title: 'The API client keeps series for each URL that it has requested',
    component: 'kubelet',
    causes: ['series-leak'],
    culprit: 'rest_client_',
    from: '1.22.0',
    fixedIn: ['1.24.0'],
  },
  {
    issue: 68115,
    title: 'The API client keeps series for each namespace that was deleted',
    component: 'controller-manager',
    causes: ['series-leak'],
    culprit: 'rest_client_',
    from: '1.11.0',
    fixedIn: ['1.11.4', '1.12.0'],
  },
  // These releases have no in-flight gauge, so leaked connections can read as leaked streams.
  {
    issue: 64341,
    title: 'Connections to CSI plugins are never closed',
    component: 'kubelet',
    causes: ['connection-leak', 'stream-leak'],
    from: '1.10.0',
    fixedIn: ['1.10.4', '1.11.0'],
  },
  {
    issue: 126918,
    title: 'Tracing keeps instruments for each gRPC client that was ever made',
    component: 'kubelet',
    causes: ['heap-leak'],
    from: '1.29.0',
    fixedIn: ['1.29.10', '1.30.6', '1.31.2', '1.32.0'],
  },
  {
    issue: 139823,
    title: 'Each pod sync leaves a context behind',
    component: 'kubelet',
    causes: ['heap-leak'],
    from: '1.36.0',
    fixedIn: ['1.36.3'],
  },
];

/** The upstream bug that this version has and that looks like this finding. A match is a lead, not a proof. */
export function knownBug(
  cause: string,
  component: Component,
  version: string | undefined,
  culprit = '',
): KnownBug | undefined {
  const release = parseRelease(version);
  if (release === undefined) return undefined;
  for (const row of ROWS) {
    if (row.component !== component || !row.causes.includes(cause) || !culprit.startsWith(row.culprit ?? ''))
      continue;
    const fix = row.fixedIn.find((candidate) => branchOf(parseRelease(candidate) ?? 0) >= branchOf(release));
    if (fix === undefined || release < (parseRelease(row.from) ?? 0) || release >= (parseRelease(fix) ?? 0))
      continue;
    return {
      issue: `kubernetes/kubernetes#${row.issue}`,
      url: `https://github.com/kubernetes/kubernetes/issues/${row.issue}`,
      title: row.title,
      fixedIn: fix,
    };
  }
  return undefined;
}

/** A number that sorts as releases do. Vendors' suffixes are ignored. */
function parseRelease(version: string | undefined): number | undefined {
  const [, major, minor, patch] = /^v?(\d+)\.(\d+)\.(\d+)/.exec(version ?? '') ?? [];
  return patch === undefined ? undefined : (Number(major) * 1000 + Number(minor)) * 1000 + Number(patch);
}

function branchOf(release: number): number {
  return Math.floor(release / 1000);
}
