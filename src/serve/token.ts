import { createHash, timingSafeEqual } from 'node:crypto';
import type { FastifyInstance } from 'fastify';
import { readSecret } from '../http/credentials.js';
import { messageOf } from '../model/errors.js';
import type { ServerContext } from './context.js';

export const readToken = (file?: string): Promise<string | undefined> => readSecret('server.tokenFile', file);

/** Guards the routes of `app` while a token file is set. It is read for each request, so it can rotate. */
export function requireToken(app: FastifyInstance, { settings, log }: ServerContext): void {
  let lastProblem: string | undefined;
  app.addHook('onRequest', async (request, reply) => {
    let token;
    try {
      token = await readToken(settings().server.tokenFile);
      lastProblem = undefined;
    } catch (error) {
      if (lastProblem !== messageOf(error)) log.error({}, messageOf(error));
      lastProblem = messageOf(error);
      return reply
        .code(503)
        .send('kubeleak cannot read its token file, so it refuses everyone. See its log.\n');
    }
    if (token === undefined) return;
    if (timingSafeEqual(digest(offeredToken(request.headers.authorization)), digest(token))) return;
    return reply
      .code(401)
      .header('www-authenticate', ['Basic realm="kubeleak", charset="UTF-8"', 'Bearer realm="kubeleak"'])
      .send(
        'Send the token as "Authorization: Bearer TOKEN", or in a browser as the password of any user.\n',
      );
  });
}

/** A browser cannot send a bearer token, so a Basic password counts as one. */
function offeredToken(authorization = ''): string {
  const [, scheme = '', value = ''] = /^(bearer|basic) +(.*)$/i.exec(authorization) ?? [];
  if (scheme.toLowerCase() !== 'basic') return value;
  const pair = Buffer.from(value, 'base64').toString();
  return pair.slice(pair.indexOf(':') + 1);
}

// Digests have one length, so the comparison gives away neither the token's bytes nor its length.
function digest(text: string): Buffer {
  return createHash('sha256').update(text).digest();
}
