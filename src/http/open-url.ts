import { UserError } from '../model/errors.js';
import type { AuthSettings } from '../model/settings.js';
import { decode } from './body.js';
import { ACCEPT, Client } from './client.js';
import { fileCredentials } from './credentials.js';
import { failureOf, RequestFailure, timedOut } from './failure.js';
import { explain } from './remedy.js';

/** The body at a URL, inflated. Fails with a UserError when the server keeps us waiting for `timeoutSeconds` in all. */
export async function openUrl(
  url: string,
  auth: AuthSettings,
  timeoutSeconds: number,
): Promise<AsyncIterable<Uint8Array>> {
  const parsed = URL.canParse(url) ? new URL(url) : undefined;
  if (!parsed || !/^https?:$/.test(parsed.protocol)) throw new UserError('That is not an http or https URL.');
  if (parsed.username || parsed.password) {
    throw new UserError('A URL must not hold a user name or password. Use --token-file or --cert-file.');
  }
  const client = new Client(fileCredentials(auth, () => 0));
  await client.check();
  const abort = new AbortController();
  let leftMs = timeoutSeconds * 1000;

  async function withinTimeout<T>(step: Promise<T>): Promise<T> {
    const start = performance.now();
    const timer = setTimeout(() => abort.abort(), Math.max(0, leftMs));
    try {
      return await step;
    } catch (error) {
      const failure = abort.signal.aborted ? timedOut(timeoutSeconds) : failureOf(error);
      client.close();
      throw new RequestFailure(failure.failure, explain(failure, { server: 'server', url }), failure.facts);
    } finally {
      clearTimeout(timer);
      leftMs -= performance.now() - start;
    }
  }

  const answer = await withinTimeout(
    client.get(url, { accept: `${ACCEPT.page},*/*;q=0.1`, signal: abort.signal }),
  );
  return (async function* () {
    const chunks = decode(answer)[Symbol.asyncIterator]();
    try {
      for (
        let next = await withinTimeout(chunks.next());
        !next.done;
        next = await withinTimeout(chunks.next())
      ) {
        yield next.value;
      }
    } finally {
      abort.abort();
      client.close();
    }
  })();
}
