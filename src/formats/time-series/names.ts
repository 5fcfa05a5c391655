import { printable } from '../../text/escape.js';
import { someOf } from '../../text/format.js';

type Labels = Record<string, string>;

const PAIR = /(?:^|[{,\s])"?([a-zA-Z_][\w.]*)"?\s*(?:=|:(?=\s*"))\s*(?:"((?:[^"\\]|\\.)*)"|([^\s,}"]+))/g;
const PLACE = /^(?:exported_|kubernetes_|k8s[_.])?(cluster|node|namespace|pod|container)(?:[_. ]name)?$/i;
const NAME = '[a-z0-9][a-z0-9.-]*';
/** Only a pod's name, with its ordinal or its random end, tells `shop/cart-0/api` from any other path. */
const PATH = new RegExp(
  `^(${NAME})/(${NAME}-(?:\\d+|[bcdfghjklmnpqrstvwxz24-9]{5}))(?:(?:/|: ?| - | \\(?)(${NAME})\\)?)?$`,
);
const MEASURE = /^(?:limits?|requests?|usage|used|memory|rss|wss|cache)$/;

/** Adds `namespace`, `pod` and `container` where they go by another name, such as `pod_name`. */
export function withPlace(labels: Labels): Labels {
  const placed = { ...labels };
  for (const [name, value] of Object.entries(labels)) {
    const place = PLACE.exec(name)?.[1]?.toLowerCase();
    // With `exported_pod`, the label `pod` is that of the exporter.
    if (place && (!placed[place] || name.startsWith('exported_'))) placed[place] = value;
  }
  // cAdvisor's names for a whole pod and for its sandbox.
  if (placed.container === '' || placed.container === 'POD') delete placed.container;
  return placed;
}

/** What a legend says: `name{pod="cart-0"}`, `pod=cart-0, container=api` or `shop/cart-0/api`. */
export function labelsOfLegend(legend: string): Labels {
  const text = legend.slice(0, 4096);
  const [, namespace, pod, container] = PATH.exec(text) ?? [];
  if (namespace && pod)
    return { namespace, pod, ...(container && !MEASURE.test(container) && { container }) };
  const pairs = [...text.matchAll(PAIR)].map(([, name = '', quoted, bare = '']) => [
    name,
    quoted?.replace(/\\(.)/g, '$1') ?? bare,
  ]);
  const metric = /^([a-zA-Z_:][\w:]*) ?\{/.exec(text)?.[1];
  return withPlace({ ...(metric && { __name__: metric }), ...(Object.fromEntries(pairs) as Labels) });
}

/** As Prometheus prints a series. */
export function textOfLabels({ __name__: metric = '', ...labels }: Labels): string {
  const pairs = Object.entries(labels).map(([name, value]) => `${name}=${JSON.stringify(value)}`);
  return metric && pairs.length === 0 ? metric : `${metric}{${pairs.join(', ')}}`;
}

export function isPlaceLabel(name: string): boolean {
  return PLACE.test(name);
}

/** The first few names of columns or series, safe to print. */
export function quoted(names: string[], max = 3): string {
  const shortened = (name: string): string => (name.length > 48 ? `${name.slice(0, 45)}...` : name);
  return someOf(
    names.map((name) => `\`${printable(shortened(name))}\``),
    max,
  );
}
