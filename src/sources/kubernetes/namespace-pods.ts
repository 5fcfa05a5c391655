import { parsePod } from '../../formats/pod.js';
import { failureOf, RequestFailure } from '../../http/failure.js';
import type { Pod } from '../../model/pod.js';
import type { Clock } from '../../model/runtime.js';
import type { Settings } from '../../model/settings.js';
import { connect } from './access/connect.js';
import { Api, type Cursor } from './discover/api.js';

/** Needs only `list` on that namespace's pods. Fails with a RequestFailure that says what to do. */
export async function listPodsOf(namespace: string, settings: Settings, clock: Clock): Promise<Pod[]> {
  const connection = await connect(settings, { env: process.env, now: () => clock.now() });
  const api = new Api(connection, clock, new AbortController().signal, settings.timeout);
  const collection = { path: `/api/v1/namespaces/${encodeURIComponent(namespace)}/pods` };
  const pods: Pod[] = [];
  try {
    let next: Cursor | undefined;
    do {
      const page = await api.list(collection, next);
      pods.push(...page.items.flatMap((item) => parsePod(item) ?? []));
      ({ next } = page);
    } while (next);
    return pods;
  } catch (error) {
    const failure = failureOf(error);
    const refused = `The API server refused to list its pods (403). Check its name, and: kubectl auth can-i list pods -n ${namespace}`;
    throw new RequestFailure(
      failure.failure,
      failure.failure === 'forbidden' ? refused : api.explain(failure, collection),
    );
  } finally {
    connection.close();
  }
}
