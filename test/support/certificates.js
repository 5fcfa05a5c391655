// Certificates made at test time, so that no key is committed and no openssl is needed.
// Node can sign but not build X.509, hence the little DER writer.
import { generateKeyPairSync, randomBytes, sign, X509Certificate } from 'node:crypto';
import { writeFileSync } from 'node:fs';
import { isIPv4 } from 'node:net';
import { join } from 'node:path';
import { scratchFolder } from './programs.js';

function der(tag, ...parts) {
  const body = Buffer.concat(parts.map((part) => Buffer.from(part)));
  const size = body.length;
  const length = size < 128 ? [size] : size < 256 ? [0x81, size] : [0x82, size >> 8, size & 255];
  return Buffer.concat([Buffer.from([tag, ...length]), body]);
}
const sequence = (...parts) => der(0x30, ...parts);
const oid = (hex) => der(0x06, Buffer.from(hex, 'hex'));
const TRUE = der(0x01, [255]);
const ECDSA_WITH_SHA256 = sequence(oid('2a8648ce3d040302'));
const OIDS = { commonName: '550403', organization: '55040a', constraints: '551d13', altNames: '551d11' };

const attribute = (name, value) => der(0x31, sequence(oid(OIDS[name]), der(0x0c, value)));
const extension = (name, value) => sequence(oid(OIDS[name]), der(0x04, value));
const altName = (host) => (isIPv4(host) ? der(0x87, host.split('.').map(Number)) : der(0x82, host));
const inDays = (days) =>
  der(0x17, new Date(Date.now() + days * 86_400_000).toISOString().replace(/^\d\d|[-:T]|\.\d+/g, ''));

function certificate({ name, groups = [], hosts = [], days = 2, isAuthority = false }, issuer) {
  const { publicKey, privateKey } = generateKeyPairSync('ec', { namedCurve: 'P-256' });
  const subject = sequence(
    ...groups.map((group) => attribute('organization', group)),
    attribute('commonName', name),
  );
  const extensions = [extension('constraints', isAuthority ? sequence(TRUE) : sequence())];
  if (hosts.length > 0) extensions.push(extension('altNames', sequence(...hosts.map(altName))));
  const body = sequence(
    der(0xa0, der(0x02, [2])),
    der(0x02, [1], randomBytes(8)),
    ECDSA_WITH_SHA256,
    issuer?.subject ?? subject,
    sequence(inDays(-10), inDays(days)),
    subject,
    publicKey.export({ type: 'spki', format: 'der' }),
    der(0xa3, sequence(...extensions)),
  );
  const signature = der(0x03, [0], sign('sha256', body, issuer?.key ?? privateKey));
  const cert = new X509Certificate(sequence(body, ECDSA_WITH_SHA256, signature)).toString();
  const key = privateKey.export({ type: 'sec1', format: 'pem' });
  const folder = scratchFolder();
  const [certFile, keyFile] = [join(folder, 'tls.crt'), join(folder, 'tls.key')];
  writeFileSync(certFile, cert);
  writeFileSync(keyFile, key);
  return { cert, key, certFile, keyFile, subject };
}

const LOOPBACK = { name: 'localhost', hosts: ['localhost', '127.0.0.1'] };

/** An authority and what it signs. Each certificate is `{cert, key, certFile, keyFile}`, in PEM. */
export function createAuthority(name = 'test authority', issuer = undefined) {
  const authority = certificate({ name, isAuthority: true }, issuer);
  return {
    ...authority,
    server: (hosts = LOOPBACK.hosts) => certificate({ name: hosts[0], hosts }, authority),
    client: (user = 'test client', groups = []) => certificate({ name: user, groups }, authority),
    expired: () => certificate({ ...LOOPBACK, days: -1 }, authority),
    wrongName: () => certificate({ name: 'other.invalid', hosts: ['other.invalid'] }, authority),
  };
}

export const selfSigned = () => certificate(LOOPBACK);
