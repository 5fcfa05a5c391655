import { isIP } from 'node:net';
import { numberOf, objectOf, objectsOf, textOf, type Fields } from '../../../formats/json.js';
import { hostAndPort } from '../../../http/address.js';

const METRICS_PORT = /metrics|prom/;

function portsOf(container: Fields): { name: string; port?: number }[] {
  return objectsOf(container.ports)
    .filter(({ protocol = 'TCP' }) => protocol === 'TCP')
    .map(({ name, containerPort }) => ({ name: textOf(name) ?? '', port: numberOf(containerPort) }));
}

/** The address of one container's metrics page, by the pod's `prometheus.io` annotations or a port's name. */
export function pageOfContainer(pod: unknown, container: string): string | undefined {
  const { metadata, spec, status } = objectOf(pod);
  const annotation = (key: string): string | undefined =>
    textOf(objectOf(objectOf(metadata).annotations)[`prometheus.io/${key}`]);
  const address = textOf(objectOf(status).podIP) ?? '';
  // The address of a pod that has ended may be another's by now.
  if (!isIP(address) || objectOf(status).phase !== 'Running' || annotation('scrape') === 'false')
    return undefined;

  const containers = [objectOf(spec).containers, objectOf(spec).initContainers].flatMap(objectsOf);
  const own = containers.find(({ name }) => name === container);
  if (!own) return undefined;
  const annotated = Number(annotation('port'));
  // The annotations are the pod's. A sidecar's page says nothing of the container beside it.
  const owner =
    containers.find((each) => portsOf(each).some(({ port }) => port === annotated)) ?? containers[0];
  const named = portsOf(own).find(({ name }) => METRICS_PORT.test(name));
  const implied = annotation('scrape') === 'true' && !annotated ? portsOf(own)[0] : undefined;
  const port = annotated && owner === own ? annotated : (named ?? implied)?.port;
  if (port === undefined) return undefined;

  const applies = owner === own || !annotated;
  const secure =
    (applies && annotation('scheme') === 'https') || (port === named?.port && named.name.includes('https'));
  const url = URL.parse(`${secure ? 'https' : 'http'}://${hostAndPort(address, port)}`);
  if (!url) return undefined;
  // Set as a path, an annotation cannot change the host.
  url.pathname = (applies ? annotation('path') : undefined) ?? '/metrics';
  return url.href;
}
