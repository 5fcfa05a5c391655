import type { Fields } from '../../formats/json.js';
import type { Credentials } from '../../http/credentials.js';
import { failureOf, RequestFailure } from '../../http/failure.js';
import type { Clock } from '../../model/runtime.js';
import type { Settings } from '../../model/settings.js';
import { connect } from './access/connect.js';
import { Api } from './discover/api.js';

/** Lists one collection once, and says how the API server was reached. `refused` is the message for a 403. */
export async function listAll(
  path: string,
  settings: Settings,
  clock: Clock,
  refused: string,
): Promise<{ items: Fields[]; url: string; credentials: Credentials }> {
  const connection = await connect(settings, { env: process.env, now: () => clock.now() });
  const api = new Api(connection, clock, new AbortController().signal, settings.timeout);
  const collection = { path };
  const items: Fields[] = [];
  try {
    for await (const page of api.pages(collection)) items.push(...page.items);
    return { items, url: connection.url, credentials: connection.api.credentials };
  } catch (error) {
    const failure = failureOf(error);
    throw new RequestFailure(
      failure.failure,
      failure.failure === 'forbidden' ? refused : api.explain(failure, collection),
    );
  } finally {
    connection.close();
  }
}
