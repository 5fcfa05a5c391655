// `--prometheus auto`: the cluster's own store, by the labels that the usual charts and operators give its Service.
import type { Credentials } from '../../http/credentials.js';
import { type Fields, numberOf, objectOf, objectsOf, textOf } from '../../formats/json.js';
import { UserError } from '../../model/errors.js';
import type { Clock } from '../../model/runtime.js';
import type { Settings } from '../../model/settings.js';
import { printable } from '../../text/escape.js';
import { plural, someOf } from '../../text/format.js';
import { listAll } from '../kubernetes/list.js';

const NAMED = 10;
const BY_HAND = 'Or forward its port, and give --prometheus http://localhost:9090.';

/** By a Service's `app` or `app.kubernetes.io/name`. `prefix` comes before `/api/v1`. */
const STORES: { title: string; app: RegExp; prefix?: string }[] = [
  { title: 'Prometheus', app: /(?:^|-)prometheus$/ },
  { title: 'VictoriaMetrics', app: /^(?:vmsingle|victoria-metrics-single)$/ },
  { title: 'VictoriaMetrics', app: /^vmselect$/, prefix: '/select/0/prometheus' },
  { title: 'Thanos', app: /^thanos-query$/ },
];
/** Older charts give these the name `prometheus` too. */
const OTHER_PARTS = /alertmanager|pushgateway|exporter|kube-state-metrics|operator|agent|sidecar/;
const QUERY_PORTS = [9090, 8428, 8429, 8481];

interface Store {
  title: string;
  /** As `namespace/name`. */
  service: string;
  path: string;
  /** Operators add such a Service for the same pods as the one that is meant for clients. */
  headless: boolean;
}

function storeOf({ metadata, spec }: Fields): Store[] {
  const { namespace, name, labels } = objectOf(metadata);
  const label = (key: string): string => textOf(objectOf(labels)[key]) ?? '';
  const apps = [label('app'), label('app.kubernetes.io/name'), label('operated-prometheus') && 'prometheus'];
  const kind = STORES.find(({ app }) => apps.some((each) => app.test(each)));
  const ports = objectsOf(objectOf(spec).ports);
  const port =
    ports.find(({ port: number }) => QUERY_PORTS.includes(numberOf(number) ?? 0)) ??
    ports.find(({ name: use }) => /^(?:https?|web|http-web)$/.test(textOf(use) ?? '')) ??
    ports[0];
  if (!kind || !port || OTHER_PARTS.test(label('component') + label('app.kubernetes.io/component')))
    return [];
  const [space = '', own = ''] = [textOf(namespace), textOf(name)];
  const address = `${port.name === 'https' ? 'https:' : ''}${encodeURIComponent(own)}:${numberOf(port.port) ?? 0}`;
  const path = `/api/v1/namespaces/${encodeURIComponent(space)}/services/${address}/proxy${kind.prefix ?? ''}`;
  return [
    { title: kind.title, service: `${space}/${own}`, path, headless: objectOf(spec).clusterIP === 'None' },
  ];
}

function choose(services: Fields[], wanted: string | undefined): Store {
  const all = services.flatMap(storeOf);
  const spaceOf = ({ service }: Store): string => service.split('/')[0] ?? '';
  const isCopy = (store: Store): boolean =>
    store.headless &&
    all.some((other) => !other.headless && other.title === store.title && spaceOf(other) === spaceOf(store));
  const stores = all.filter((store) => (wanted === undefined ? !isCopy(store) : store.service === wanted));
  const [only] = stores;
  if (only && stores.length === 1) return only;
  if (all.length > 0) {
    const lead = only
      ? 'The cluster has several stores of metrics'
      : `The cluster has no store ${wanted ?? ''}, but it has`;
    const choices = (only ? stores : all)
      .slice(0, NAMED)
      .map(({ title, service }) => `\n  --prometheus auto:${service}  (${title})`);
    throw new UserError(`${lead} these. Choose one:${choices.join('')}`);
  }
  const alike = services
    .map(({ metadata }) => [objectOf(metadata).namespace, objectOf(metadata).name].map(textOf).join('/'))
    .filter((name) => /prom|victoria|thanos|mimir|monitor|metrics/.test(name));
  const seen = alike.length > 0 ? ` By their names, it may be one of ${someOf(alike, NAMED)}.` : '';
  throw new UserError(
    `Of the cluster's ${plural(services.length, 'Service')}, none has the labels of Prometheus or VictoriaMetrics.${seen} Give --prometheus its URL. ${BY_HAND}`,
  );
}

/** `wanted` is a Service, as `namespace/name`. The store is reached through the API server's proxy. */
export async function findPrometheus(
  settings: Settings,
  clock: Clock,
  wanted?: string,
): Promise<{ url: string; credentials: Credentials; description: string }> {
  const refused = `The API server refused to list Services (403), which --prometheus auto needs. Ask for that right. ${BY_HAND}`;
  const { items, url, credentials } = await listAll('/api/v1/services', settings, clock, refused);
  const { title, service, path } = choose(items, wanted);
  return { url: url + path, credentials, description: `${title} at the Service ${printable(service)}` };
}
