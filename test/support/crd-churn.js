// The load that makes a real controller-manager leak: it keeps an informer for every CRD that it has ever seen.
import { setTimeout as sleep } from 'node:timers/promises';

const ROUND_SECONDS = 15;
const CRDS_A_ROUND = 30;
/** The controllers look for new resources every 30 seconds, and lose a turn if one goes before they have listed it. */
const ROUNDS_ALIVE = 5;

function crd(round, index) {
  const [group, plural] = [`round${round}.example.com`, `things${index}`];
  const schema = { openAPIV3Schema: { type: 'object' } };
  return {
    apiVersion: 'apiextensions.k8s.io/v1',
    kind: 'CustomResourceDefinition',
    metadata: { name: `${plural}.${group}`, labels: { round: String(round) } },
    spec: {
      group,
      scope: 'Namespaced',
      names: { plural, kind: `Thing${index}` },
      versions: [{ name: 'v1', served: true, storage: true, schema }],
    },
  };
}

export function createCrds({ kubectl }, round, count) {
  const items = Array.from({ length: count }, (_, index) => crd(round, index));
  return kubectl(
    ['create', '--validate=false', '-f', '-'],
    JSON.stringify({ apiVersion: 'v1', kind: 'List', items }),
  );
}

/** Creates and deletes CRDs for so many `seconds`, or until `signal` is aborted. */
export async function churnCrds({ kubectl }, seconds, signal) {
  const began = performance.now();
  const path = '/apis/apiextensions.k8s.io/v1/customresourcedefinitions';
  // Deleting takes seconds, and must not hold up the next round.
  const deletions = [];
  for (let round = 0; round * ROUND_SECONDS < seconds && !signal?.aborted; round++) {
    if (round >= ROUNDS_ALIVE)
      deletions.push(kubectl(['delete', '--raw', `${path}?labelSelector=round=${round - ROUNDS_ALIVE}`]));
    await createCrds({ kubectl }, round, CRDS_A_ROUND);
    const left = began + 1000 * (round + 1) * ROUND_SECONDS - performance.now();
    await sleep(Math.max(0, left), undefined, { signal }).catch(() => {});
  }
  await Promise.all(deletions);
}
