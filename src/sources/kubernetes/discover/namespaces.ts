import { parseNamespace } from '../../../formats/namespace.js';
import { pickLabels } from '../../../model/owner.js';
import type { Namespace } from '../../../model/pod.js';
import type { EventType } from '../../../model/snapshot.js';
import type { Collection } from './api.js';
import { reportSource, type Discovery } from './context.js';
import { follow } from './follow.js';

export const NAMESPACES: Collection = { path: '/api/v1/namespaces' };

/** Reports the owner labels of each namespace. */
export function followNamespaces(discovery: Discovery): Promise<void> {
  function emit(type: EventType, { name, labels }: Namespace): void {
    const namespace = { name, labels: pickLabels(labels, discovery.settings.ownerLabels) };
    discovery.emit({ kind: 'namespace', type, namespace });
  }
  return follow<Namespace, true>(
    discovery,
    NAMESPACES,
    {
      read: parseNamespace,
      keyOf: ({ name }) => name,
      update(namespace, known) {
        emit(known ? 'MODIFIED' : 'ADDED', namespace);
        return true;
      },
      remove: (name) => emit('DELETED', { name }),
    },
    reportSource(discovery, 'namespaces'),
  );
}
