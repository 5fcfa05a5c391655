import { objectOf, objectsOf, textOf } from '../../../formats/json.js';
import { isLoopback } from '../../../http/address.js';
import type { Connection } from '../access/connect.js';
import type { Target } from '../poll/target.js';
import { httpsUrl } from './addresses.js';
import type { Collection } from './api.js';

/** kubeadm, RKE2 and most others label it so. Only kube-system is searched, since the token goes to what is found. */
export const CONTROLLER_MANAGER_PODS: Collection = {
  path: '/api/v1/namespaces/kube-system/pods',
  labelSelector: 'component=kube-controller-manager',
};

export const NO_CONTROLLER_MANAGERS =
  'No controller-manager pod is visible, as is usual on a managed cluster. If you can reach one, name it with --controller-manager.';

const FALLBACK = "Its memory is read from its node's summary instead.";

export interface ControllerManagerPod {
  name: string;
  /** The way to it, or else why there is none. */
  target: Target | string;
}

export function readControllerManager(
  object: unknown,
  { controllerManagers: client }: Connection,
): ControllerManagerPod | undefined {
  const { metadata, spec, status } = objectOf(object);
  const name = textOf(objectOf(metadata).name);
  const node = textOf(objectOf(spec).nodeName);
  if (!name || !node) return undefined;
  const words = objectsOf(objectOf(spec).containers).flatMap(({ command, args }) => [command, args].flat());
  const flag = (key: string): string | undefined =>
    new RegExp(`--${key}[= ](\\S+)`).exec(words.join(' '))?.[1];
  const address = textOf(objectOf(status).podIP);
  const url = httpsUrl(address, Number(flag('secure-port') ?? 10257));
  const outOfReach = (why: string): ControllerManagerPod => ({
    name,
    target: `The controller-manager on ${node} ${why} ${FALLBACK}`,
  });
  if (!client) return outOfReach("cannot be reached through the API server's proxy.");
  if (!url) return outOfReach('has no address yet.');
  if (isLoopback(flag('bind-address')) && !isLoopback(address)) {
    return outOfReach('listens on loopback only, as under kubeadm; --bind-address=0.0.0.0 would open it.');
  }
  return { name, target: { node, component: 'controller-manager', url, client } };
}
