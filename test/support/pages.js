// Inputs for the parsers' tests.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { openSaved } from '#src/formats/saved.js';
import { leakyPage } from '../../bench/leaky-page.js';
import { scratchFolder } from './programs.js';

export const pageWith = (reflectors) => [...leakyPage(reflectors)].join('');

/** Saves `content` in a scratch folder and gives its path. */
export function fileWith(content, name = 'input') {
  const path = join(scratchFolder(), name);
  writeFileSync(path, content);
  return path;
}

/** Like a file being read, it hands every chunk over in the same buffer. */
export function* chunksOf(content, size) {
  const bytes = Buffer.from(content);
  const reused = Buffer.alloc(size);
  for (let at = 0; at < bytes.length; at += size) yield reused.subarray(0, bytes.copy(reused, 0, at));
}

export const savedAs = (content, size = 5000) => openSaved(chunksOf(content, size));

/** Without the fields that are `undefined`. */
export const plain = (value) => JSON.parse(JSON.stringify(value));

export const KILLED_POD = {
  kind: 'Pod',
  metadata: {
    namespace: 'shop',
    name: 'cart-7c9d5b6f84-x2v4q',
    uid: 'uid-1',
    annotations: { note: 'secret-annotation' },
    ownerReferences: [{ kind: 'ReplicaSet', name: 'cart-7c9d5b6f84', controller: true }],
  },
  spec: {
    nodeName: 'worker-1',
    containers: [
      {
        name: 'basket',
        args: ['secret-argument'],
        env: [{ name: 'KEY', value: 'secret-value' }],
        resources: { limits: { memory: '128Mi' } },
      },
    ],
  },
  status: {
    containerStatuses: [
      {
        name: 'basket',
        lastState: {
          terminated: {
            reason: 'OOMKilled',
            containerID: 'containerd://abc',
            startedAt: '2026-01-05T09:00:00Z',
            finishedAt: '2026-01-05T09:02:00Z',
          },
        },
      },
    ],
  },
};

/** A goroutine dump as pprof writes it with debug=2: `[count, state, ...functions]` for each stack. */
export function fullDump(stacks) {
  let id = 0;
  const one = (state, functions) =>
    `goroutine ${++id} [${state}]:\n` +
    functions.map((name) => `${name}(0xc000${id}, {0x1, 0x2})\n\t/go/src/file.go:12 +0x4f\n`).join('') +
    `created by main.start in goroutine 1\n\t/go/src/main.go:3 +0x1\n\n`;
  return stacks
    .flatMap(([count, state, ...functions]) => Array.from({ length: count }, () => one(state, functions)))
    .join('');
}
