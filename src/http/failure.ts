import { codeOf, messageOf, UserError } from '../model/errors.js';
import type { Failure } from '../model/snapshot.js';
import { ParseError } from '../formats/errors.js';
import { failureOfStatus } from '../formats/status.js';
import { printable } from '../text/escape.js';
import { formatDuration } from '../text/format.js';

/** A request that gave nothing to read. Its message never holds a credential or a body. */
export class RequestFailure extends UserError {
  override name = 'RequestFailure';

  constructor(
    readonly failure: Failure,
    message: string,
    readonly facts: {
      status?: number;
      code?: string;
      retryAfter?: number;
      /** What the error's body says, if it was read. */
      said?: string;
      /** Where the proxy was named, if it is the proxy that failed. */
      proxySetting?: string;
    } = {},
  ) {
    super(message);
  }
}

const TLS_CODES = /CERT|^ERR_(TLS|O?SSL)_|^UNABLE_TO_|^EPROTO$|^INVALID_(CA|PURPOSE)$/;

const UNTRUSTED = 'Its certificate is not signed by a trusted CA';
const MEANINGS: Partial<Record<string, string>> = {
  ECONNREFUSED: 'The connection was refused',
  ENOTFOUND: 'The host name is not in DNS',
  EAI_AGAIN: 'DNS did not answer',
  EHOSTUNREACH: 'There is no route to the host',
  ENETUNREACH: 'There is no route to the network',
  ETIMEDOUT: 'The host does not respond',
  DEPTH_ZERO_SELF_SIGNED_CERT: 'Its certificate is self-signed',
  SELF_SIGNED_CERT_IN_CHAIN: 'Its certificate is self-signed',
  UNABLE_TO_VERIFY_LEAF_SIGNATURE: UNTRUSTED,
  UNABLE_TO_GET_ISSUER_CERT_LOCALLY: UNTRUSTED,
  UNABLE_TO_GET_ISSUER_CERT: UNTRUSTED,
  CERT_SIGNATURE_FAILURE: UNTRUSTED,
  CERT_HAS_EXPIRED: 'Its certificate has expired',
  CERT_NOT_YET_VALID: 'Its certificate is not valid yet',
  ERR_TLS_CERT_ALTNAME_INVALID: 'Its certificate is for another name or address',
};

const STATUS_MEANINGS: Partial<Record<Failure, string>> = {
  unauthorized: ' Unauthorized',
  forbidden: ' Forbidden',
  connection: ', as a proxy does when it cannot reach its target',
};

/** Names an error of the network, of TLS or of node-fetch. Their own messages may quote a URL or a header. */
export function failureOf(error: unknown): RequestFailure {
  if (error instanceof RequestFailure) return error;
  if (error instanceof ParseError) return new RequestFailure(error.failure, error.message);
  if (error instanceof UserError) return new RequestFailure('unauthorized', printable(messageOf(error)));
  const code = codeOf(error) ?? 'ECONNRESET';
  if (code.startsWith('HPE_')) return new RequestFailure('bad-response', 'The answer is not HTTP.', { code });
  const isTls = TLS_CODES.test(code);
  const otherwise = isTls
    ? 'The TLS handshake failed'
    : 'The connection was dropped before the answer was whole';
  return new RequestFailure(isTls ? 'tls' : 'connection', `${MEANINGS[code] ?? otherwise} (${code}).`, {
    code,
  });
}

export function timedOut(seconds: number, failure: Failure = 'timeout'): RequestFailure {
  return new RequestFailure(failure, `No whole answer came in ${formatDuration(seconds)}.`);
}

export function statusFailure(status: number, retryAfter?: string | null, said?: string): RequestFailure {
  const failure = failureOfStatus(status);
  const redirect = status >= 300 && status < 400 ? ', a redirect, which kubeleak never follows' : '';
  return new RequestFailure(failure, `It answered ${status}${STATUS_MEANINGS[failure] ?? redirect}.`, {
    status,
    said,
    retryAfter: /^\d+$/.test(retryAfter ?? '') ? Number(retryAfter) : undefined,
  });
}
