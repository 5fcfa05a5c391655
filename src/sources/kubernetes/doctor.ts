import { UserError } from '../../model/errors.js';
import type { MetricsPage } from '../../model/census.js';
import { KINDS } from '../../model/kinds.js';
import { PAGE_SIGNALS, RUNTIMES, SIGNALS } from '../../model/signals.js';
import type { Clock } from '../../model/runtime.js';
import type { Settings } from '../../model/settings.js';
import type { PollSnapshot } from '../../model/snapshot.js';
import { PATHS, type Component } from '../../model/target.js';
import { formatDuration, plural } from '../../text/format.js';
import { connect, type Connection } from './access/connect.js';
import { kubeletTarget } from './discover/addresses.js';
import { API_SERVER_ENDPOINTS, replicasIn } from './discover/api-servers.js';
import { Api, type Collection } from './discover/api.js';
import {
  CONTROLLER_MANAGER_PODS,
  NO_CONTROLLER_MANAGERS,
  readControllerManager,
} from './discover/controller-manager-pod.js';
import { type ListedNode, NO_NODES, nodeCollection, readNode } from './discover/nodes.js';
import { NAMESPACES } from './discover/namespaces.js';
import { PODS } from './discover/pods.js';
import { failureOf } from '../../http/failure.js';
import { askOnce, type ExchangeOptions } from './poll/exchange.js';
import { AwakeTime } from './poll/stopwatch.js';
import type { Target } from './poll/target.js';
import { discovers, openStaticTargets } from './static-targets.js';

/** Nodes are set up alike, so a few stand for all unless `--node` names others. */
const SAMPLE_NODES = 3;
const NO_MEMORY =
  "Its page says nothing of its memory, so only its series are watched. Turn on its client library's process metrics.";

export interface Step {
  /** A `note` is a limit that kubeleak works around. */
  outcome: 'ok' | 'note' | 'failed';
  name: string;
  detail: string;
}

type Steps = AsyncGenerator<Step>;

function step(outcome: Step['outcome'], name: string, detail: string): Step {
  return { outcome, name, detail };
}

function describe({ page, summary, seconds }: PollSnapshot): string {
  const content = summary
    ? plural(summary.pods.length, 'pod')
    : plural(page?.series ?? 0, 'series', 'series');
  return `${content} in ${formatDuration(seconds)}`;
}

function whatItShows(name: string, component: Component, { vitals }: MetricsPage): Step {
  const signals = PAGE_SIGNALS.filter((signal) => vitals[signal] !== undefined);
  const kind = [vitals.runtime && RUNTIMES[vitals.runtime].title, KINDS[component].title]
    .filter(Boolean)
    .join(' ');
  const titles = signals.map((signal) => SIGNALS[signal].title.toLowerCase()).join(', ');
  return step(titles ? 'ok' : 'note', `${name}: ${kind}`, titles || NO_MEMORY);
}

async function* tryTarget(target: Target, options: ExchangeOptions, bad: Step['outcome'] = 'failed'): Steps {
  const name = target.target === undefined ? `${target.component} ${target.node}` : `target ${target.target}`;
  for (const path of KINDS[target.component].paths) {
    const poll = await askOnce(target, path, options);
    if (poll.failure === 'tls' || (poll.failure === 'connection' && path === PATHS.metrics)) {
      yield step(bad, `${name}: ${poll.failure === 'tls' ? 'TLS' : 'address'}`, poll.detail ?? '');
      return;
    }
    if (path === PATHS.metrics) yield step('ok', `${name}: address`, target.url.replace(/\?.*/, ''));
    // Without the probes page, a hang of both main paths cannot be told from a dead node; all else works.
    const outcome = !poll.failure ? 'ok' : path === PATHS.probes ? 'note' : bad;
    const shown = target.target === undefined ? path : new URL(target.url).pathname;
    yield step(outcome, `${name}: ${shown}`, poll.detail ?? describe(poll));
    if (target.target !== undefined && poll.page && !poll.failure)
      yield whatItShows(name, poll.component, poll.page);
  }
}

async function tryRights(api: Api, collection: Collection): Promise<Step & { reached: boolean }> {
  const name = `list and watch ${collection.path.split('/').at(-1) ?? ''}`;
  try {
    const { resourceVersion } = await api.list(collection, undefined, 1);
    await api.watch(collection, resourceVersion, { onOpen: () => undefined, onEvent: () => undefined }, 1);
    return { ...step('ok', name, 'allowed'), reached: true };
  } catch (error) {
    const failure = failureOf(error);
    const reached = failure.failure === 'forbidden' || failure.facts.status === 400;
    return { ...step('failed', reached ? name : 'API server', api.explain(failure, collection)), reached };
  }
}

async function* tryNodes(
  api: Api,
  connection: Connection,
  { cluster }: Settings,
  options: ExchangeOptions,
): Steps {
  const nodes: ListedNode[] = [];
  let hasMore = false;
  for await (const { items, next } of api.pages(nodeCollection(cluster))) {
    nodes.push(...items.flatMap((object) => readNode(object, cluster) ?? []));
    hasMore = next !== undefined;
    if (cluster.nodes.length === 0) break;
  }
  const real = nodes
    .filter(({ state }) => !state.virtual)
    .sort((a, b) => Number(b.state.ready) - Number(a.state.ready));
  const sample = cluster.nodes.length > 0 ? real : real.slice(0, SAMPLE_NODES);
  const missing = cluster.nodes.filter((name) => !nodes.some(({ state }) => state.name === name));
  for (const name of missing) yield step('failed', `node ${name}`, NO_NODES);
  if (real.length === 0 && missing.length === 0) yield step('failed', 'nodes', NO_NODES);
  if (sample.length < real.length) {
    const found = `${hasMore ? 'over ' : ''}${plural(real.length, 'node')}`;
    yield step('note', 'nodes', `Trying ${sample.length} of ${found}. Choose others with --node.`);
  }
  for (const { state, object } of sample) {
    const target = kubeletTarget(state.name, object, cluster.addressTypes, connection);
    if (typeof target === 'object') yield* tryTarget(target, options);
    else yield step('failed', `kubelet ${state.name}: address`, target);
  }
}

async function* tryControllerManagers(api: Api, connection: Connection, options: ExchangeOptions): Steps {
  const { items } = await api.list(CONTROLLER_MANAGER_PODS);
  const targets = items.flatMap((object) => readControllerManager(object, connection)?.target ?? []);
  for (const target of targets.length > 0 ? targets : [NO_CONTROLLER_MANAGERS]) {
    if (typeof target === 'object') yield* tryTarget(target, options, 'note');
    else yield step('note', 'controller-manager', target);
  }
}

async function* tryApiServers(api: Api, connection: Connection, options: ExchangeOptions): Steps {
  const rights = await tryRights(api, API_SERVER_ENDPOINTS);
  yield rights;
  if (rights.outcome !== 'ok') return;
  const [slice] = (await api.list(API_SERVER_ENDPOINTS)).items;
  const replicas = await replicasIn(slice, api, connection);
  if (replicas.length === 0)
    yield step('failed', 'API servers', 'The Service "kubernetes" lists none. Name each with --target.');
  for (const replica of replicas) yield* tryTarget(replica, options);
}

async function* tryCluster(settings: Settings, options: ExchangeOptions): Steps {
  const { clock } = options.time;
  const connection = await connect(settings, { env: process.env, now: () => clock.now() });
  yield step('ok', 'credentials', `from ${connection.origin}`);
  const api = new Api(connection, clock, new AbortController().signal, settings.timeout);
  try {
    const nodes = await tryRights(api, nodeCollection(settings.cluster));
    const access = connection.direct ? 'directly' : 'through its proxy';
    if (nodes.reached) yield step('ok', 'API server', `${connection.url}; kubelets are reached ${access}`);
    yield nodes;
    if (!nodes.reached) return;
    const pods = settings.cluster.watchPods ? await tryRights(api, PODS) : undefined;
    if (pods) yield pods;
    if (settings.ownerLabels.length > 0) yield await tryRights(api, NAMESPACES);
    if (nodes.outcome === 'ok') yield* tryNodes(api, connection, settings, options);
    if (pods?.outcome === 'ok' && settings.cluster.findControllerManagers) {
      yield* tryControllerManagers(api, connection, options);
    }
    if (settings.cluster.apiServers.enabled) yield* tryApiServers(api, connection, options);
  } finally {
    connection.close();
  }
}

async function* tryStaticTargets(settings: Settings, options: ExchangeOptions): Steps {
  const listed = await openStaticTargets({ ...settings, shard: 0, totalShards: 1 }, () =>
    options.time.clock.now(),
  );
  for (const target of listed.targets) yield* tryTarget(target, options);
  listed.close();
}

/** Tries, once, each thing that `serve` needs. */
export async function* examine(settings: Settings, clock: Clock): Steps {
  const options = { time: new AwakeTime(clock), timeout: settings.timeout };
  try {
    yield* tryStaticTargets(settings, options);
    if (discovers(settings)) yield* tryCluster(settings, options);
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    const name = error.name === 'RequestFailure' ? 'API server' : 'credentials';
    yield step('failed', name, error.message);
  }
}
