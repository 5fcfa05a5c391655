import { createSecureContext, type Server } from 'node:tls';
import { readSecret } from '../http/credentials.js';
import { messageOf, UserError } from '../model/errors.js';
import type { Logger } from '../model/runtime.js';
import type { ServerSettings } from '../model/settings.js';

export interface Certificate {
  cert: string;
  key: string;
}

/** The server's certificate, or nothing when it serves plain HTTP. */
export async function readCertificate({
  certFile,
  keyFile,
}: ServerSettings): Promise<Certificate | undefined> {
  if (certFile === undefined || keyFile === undefined) return undefined;
  const certificate = { cert: await readPem(certFile, 'certFile'), key: await readPem(keyFile, 'keyFile') };
  try {
    createSecureContext(certificate);
  } catch (error) {
    throw new UserError(
      `Cannot serve HTTPS with ${certFile} and ${keyFile} (${messageOf(error)}). ` +
        'They must be a PEM certificate and its own unencrypted key.',
    );
  }
  return certificate;
}

async function readPem(file: string, setting: string): Promise<string> {
  const text = await readSecret(`server.${setting}`, file);
  if (!text?.includes('-----BEGIN '))
    throw new UserError(`${file} is not a PEM file. Check server.${setting}.`);
  return text;
}

/** Each connection has the files read again, so a renewed certificate serves from the one after it. */
export function followRenewals(server: Server, first: Certificate, files: ServerSettings, log: Logger): void {
  let current = first;
  let reloading = false;
  let lastProblem: string | undefined;

  async function reload(): Promise<void> {
    reloading = true;
    try {
      const next = await readCertificate(files);
      lastProblem = undefined;
      if (!next || next.cert === current.cert) return;
      server.setSecureContext(next);
      current = next;
      log.info({ file: files.certFile }, 'Serving a renewed certificate.');
    } catch (error) {
      if (lastProblem !== messageOf(error))
        log.warn({}, `${messageOf(error)} The old certificate stays in use.`);
      lastProblem = messageOf(error);
    } finally {
      reloading = false;
    }
  }

  server.on('connection', () => {
    if (!reloading) void reload();
  });
}
