import { createHash, timingSafeEqual } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import type { FastifyInstance } from 'fastify';
import { showSecretPath } from '../text/secret-path.js';
import { codeOf, messageOf, UserError } from '../model/errors.js';
import type { ServerContext } from './context.js';

export async function readToken(file: string): Promise<string> {
  const text = await readFile(file, 'utf8').catch((error: unknown) => {
    throw new UserError(
      `Cannot read the server's token file ${showSecretPath(file)} (${codeOf(error) ?? messageOf(error)}). Check server.tokenFile.`,
    );
  });
  const token = text.trim();
  if (!token)
    throw new UserError(`The server's token file ${file} is empty. Write a long random token to it.`);
  return token;
}

/** Guards the routes of `app` while a token file is set. It is read for each request, so it can rotate. */
export function requireToken(app: FastifyInstance, { settings, log }: ServerContext): void {
  let lastProblem: string | undefined;
  app.addHook('onRequest', async (request, reply) => {
    const { tokenFile } = settings().server;
    if (tokenFile === undefined) return;
    let token;
    try {
      token = await readToken(tokenFile);
      lastProblem = undefined;
    } catch (error) {
      if (lastProblem !== messageOf(error)) log.error({}, messageOf(error));
      lastProblem = messageOf(error);
      return reply
        .code(503)
        .send('kubeleak cannot read its token file, so it refuses everyone. See its log.\n');
    }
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
