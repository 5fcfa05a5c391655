import { isIPv6 } from 'node:net';
import { objectOf, objectsOf, numberOf, textOf } from '../../../formats/json.js';
import { hostAndPort } from '../../../http/address.js';
import type { Connection } from '../access/connect.js';
import type { Target } from '../poll/target.js';

const KUBELET_PORT = 10250;

/** Nothing for an address that is no host name or IP address, since credentials will be sent there. */
export function httpsUrl(host: string | undefined, port: number): string | undefined {
  if (host === undefined || !(isIPv6(host) || /^[\w.-]+$/.test(host))) return undefined;
  const url = `https://${hostAndPort(host, port)}`;
  return URL.canParse(url) ? url : undefined;
}

/** The way to a node's kubelet, or else why there is none. */
export function kubeletTarget(
  node: string,
  object: unknown,
  addressTypes: string[],
  connection: Connection,
): Target | string {
  const id = { node, component: 'kubelet' } as const;
  if (!connection.direct) {
    const url = `${connection.url}/api/v1/nodes/${encodeURIComponent(node)}/proxy`;
    return { ...id, url, client: connection.api, proxied: true };
  }
  const status = objectOf(objectOf(object).status);
  const listedPort = numberOf(objectOf(objectOf(status.daemonEndpoints).kubeletEndpoint).Port) ?? 0;
  const url = addressTypes
    .flatMap((wanted) => objectsOf(status.addresses).filter(({ type }) => type === wanted))
    .map(({ address }) => httpsUrl(textOf(address), listedPort > 0 ? listedPort : KUBELET_PORT))
    .find(Boolean);
  if (url) return { ...id, url, client: connection.direct };
  return `The node has no address of type ${addressTypes.join(', ')}. Add its type to cluster.addressTypes, or use --access proxy.`;
}
