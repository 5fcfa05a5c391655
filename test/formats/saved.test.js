import { readFileSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import t from '#tap';
import { bytesOf } from '#src/formats/saved.js';
import { decodeText } from '#src/formats/text.js';
import { SUMMARY } from '../support/kubelet.js';
import { fullDump, KILLED_POD, pageWith, savedAs } from '../support/pages.js';
import { readAny } from '../support/read-any.js';

const HEADERS = 'HTTP/1.1 200 OK\r\nContent-Type: text/plain\r\nContent-Length: 7\r\n\r\n';
const utf16 = (text) => Buffer.from(text, 'utf16le');

const WAYS = {
  CRLF: (text) => text.replaceAll('\n', '\r\n'),
  CR: (text) => text.replaceAll('\n', '\r'),
  'a byte-order mark': (text) => `\ufeff${text}`,
  "PowerShell's >": (text) => utf16(`\ufeff${text.replaceAll('\n', '\r\n')}`),
  'big-endian UTF-16': (text) => utf16(`\ufeff${text}`).swap16(),
  'no final newline': (text) => text.trimEnd(),
  'blank lines': (text) => `\n\n${text.replaceAll('\n', '\n\n')}`,
  gzip: gzipSync,
  'gzipped UTF-16': (text) => gzipSync(utf16(`\ufeff${text}`)),
  'gzip twice': (text) => gzipSync(gzipSync(text)),
  'curl -i': (text) => HEADERS + text,
  'curl -i through a proxy': (text) =>
    `HTTP/1.1 200 Connection established\r\n\r\nHTTP/2 200 \r\ndate: x\r\n\r\n${text}`,
  'curl -i of a gzipped body': (text) => Buffer.concat([Buffer.from(HEADERS), gzipSync(text)]),
  'a bare prompt': (text) => `$ kubectl get --raw /metrics\n${text}`,
  'a root prompt': (text) =>
    `[root@worker-1 ~]# curl -sk -H "Authorization: Bearer $T" https://localhost:10250/metrics\n${HEADERS}${text}`,
  'an arrow prompt': (text) => `❯ cat dump\n${text}`,
  'a PowerShell prompt': (text) => utf16(`\ufeffPS C:\\Users\\me> kubectl get pods -o json\r\n${text}`),
  'a prompt below too': (text) => `me@laptop:~$ cat dump\n${text}me@laptop:~$ `,
};

const FILES = {
  page: `${pageWith(3)}names{who="é😀"} 1\n`,
  summary: `${JSON.stringify(JSON.parse(SUMMARY), null, 1)}\n`,
  pods: `${JSON.stringify({ kind: 'List', items: [KILLED_POD] }, null, 1)}\n`,
  recording: readFileSync(new URL('fixtures/version-1.jsonl', import.meta.url), 'utf8'),
  goroutines: fullDump([[3, 'select', 'main.wait']]),
};

for (const [kind, text] of Object.entries(FILES)) {
  t.test(`${kind}: the same however it was saved`, async (t) => {
    const expected = JSON.stringify(await readAny(text));
    for (const [way, save] of Object.entries(WAYS))
      t.equal(JSON.stringify(await readAny(save(text), 1001)), expected, way);
  });
}

t.test('a small file is decoded the same ways', async (t) => {
  for (const way of ['a byte-order mark', 'big-endian UTF-16', 'gzipped UTF-16']) {
    t.equal(decodeText(Buffer.from(WAYS[way]('é: 1\n'))).trimStart(), 'é: 1\n', way);
  }
  t.equal(decodeText(Buffer.from('$ a: 1\nb: 2\n')), '$ a: 1\nb: 2\n', 'but no line is taken for a prompt');
  t.throws(() => decodeText(gzipSync('x'.repeat(2000)), 1000), { failure: 'too-large' });
});

t.test('binary input keeps every byte, gzipped or not', async (t) => {
  const bytes = Buffer.from('\n \n\x04\x08\x01\x10\x02\xff\xfe$ cat x\n', 'latin1');
  for (const content of [bytes, gzipSync(bytes)]) {
    const saved = await savedAs(content);
    t.ok(saved.binary);
    t.strictSame(await bytesOf(saved, 100, 'profile'), bytes);
  }
});

t.test('JSON may come in a code block, or under a remark', async (t) => {
  t.strictSame(await readAny(`# from staging\n${FILES.summary}`), await readAny(FILES.summary));
  t.strictSame(await readAny(`\`\`\`\n${FILES.recording}\`\`\`\n`), await readAny(FILES.recording));
  t.strictSame(await readAny(`\`\`\`json\n${FILES.pods}\`\`\`\n`), await readAny(FILES.pods));
});

t.test('line numbers count the preamble', async (t) => {
  t.strictSame((await readAny(`$ curl -i\n${HEADERS}a_b 1\nb 1\n???\n`)).warnings, [
    '1 line could not be parsed, the first at line 8.',
  ]);
});

t.test('a gzip cut short gives a lower bound, and a damaged one an error', async (t) => {
  const zipped = gzipSync(pageWith(2000));
  const { result, warnings } = await readAny(zipped.subarray(0, zipped.length / 2));
  t.ok(result.truncated && result.series > 10_000 && result.series < 48_000);
  t.match(warnings, [/cut short/]);
  zipped[zipped.length - 6] ^= 1;
  await t.rejects(readAny(zipped), /damaged gzip/);
});

t.test('a file of the wrong kind is told what it seems to be', async (t) => {
  const cases = [
    ['', /empty/],
    ['\n \n', /empty/],
    ['<!DOCTYPE html>\n<html>\nError 502\n</html>\n', /HTML page/],
    ['Unauthorized', /"Unauthorized".*no valid token/],
    ['HTTP/1.1 401 Unauthorized\r\nContent-Length: 12\r\n\r\nUnauthorized', /"Unauthorized"/],
    ['Forbidden (user=x, verb=get, resource=nodes, subresource=metrics)', /nodes\/metrics/],
    ['{\n "kind": "Status",\n "status": "Failure",\n "reason": "NotFound"\n}', /Kubernetes Status error/],
    ['404 page not found\n', /path was wrong/],
    [utf16('go_goroutines 7\n'), /save it as UTF-8/],
    ['k8s\0\n\r\n\x02v1\x12\x07PodList', /Kubernetes protobuf/],
    ['\x4f\n\x0dgo_goroutines\x12\x05help.\x18\x01"\x0b', /binary, perhaps a protobuf/],
    ['apiVersion: v1\nkind: Service\n', /YAML, but not of pods/],
    ['Error 500', /error message with an HTTP status/],
    ['{"items": "oops"}', /not a list of Kubernetes objects/],
    ['{"kind": "PodList", "items": [1, 2]}', /not a list of Kubernetes objects/],
    ['{"kind": "ServiceList", "items": []}', /JSON of another kind/],
    ['NAME   CPU(cores)   MEMORY(bytes)\ncart   9m   30Mi\n', /"kubectl top".*kubectl get pods/],
    ['Type: inuse_space\n      flat  flat%   sum%        cum   cum%\n', /"pprof -top".*debug\/pprof\/heap/],
    ['CONTAINER   NAME   CPU %   MEM   DISK   INODES\n', /"crictl stats".*stats\/summary/],
    ['[    0.000000] Linux version 6.8.0\n', /kernel log with no OOM kill/],
    ['Name:  worker-1\nRoles:  <none>\n', /describes a node/],
    ['NAME    READY   STATUS\ncart    1/1     Running\n', /table from kubectl/],
    ['{"kind": "PodList",\n"items": [{"a": 1},\n{"b"', /cut short or broken/],
    ['{"hello": 1}', /JSON of another kind/],
    ['PK\x03\x04\x14\0\0\0xl/workbook.xml', /workbook.*save it as CSV/],
    [Buffer.from('\x89PNG\r\n\x1a\n\0', 'latin1'), /picture.*CSV/],
    ['Dear reader,\nthis is prose.\n', /of no kind that kubeleak reads/],
  ];
  for (const [content, message] of cases) await t.rejects(readAny(content), message, String(message));
});

t.test('a save that failed is told from a file of another kind', async (t) => {
  const failedSave = (content) => readAny(content).catch((error) => error.failedSave);
  const login = '<html><head><title>Sign in</title></head></html>';
  for (const content of [
    '',
    'Error from server (Forbidden): pods is forbidden\n',
    'curl: (7) Failed\n',
    login,
  ])
    t.equal(await failedSave(content), true, content);
  for (const content of ['Notes on the incident\n', '<html><title>Report</title>', 'time,cpu\n0,3\n60,4\n'])
    t.equal(await failedSave(content), false, content);
});
