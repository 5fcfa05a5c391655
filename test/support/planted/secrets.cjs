// Keeps tokens as values and as keys on the way to a leak, and dumps its heap twice.
// Usage: node secrets.cjs FOLDER TOKEN...
const { EventEmitter } = require('node:events');
const { writeHeapSnapshot } = require('node:v8');

const [folder, ...tokens] = process.argv.slice(2);
const WRITTEN_IN_THE_CODE = 'plantedInTheSource';

global.vault = {
  byKey: {},
  byMap: new Map(),
  weak: new WeakMap(),
  bus: new EventEmitter().setMaxListeners(0),
};
const { vault } = global;

function listsUnder(token) {
  const [symbol, owner, pattern] = [Symbol(token), { token }, new RegExp(token)];
  const lists = { key: [], map: [], weak: [], symbol: [] };
  Object.assign(vault.byKey, { [token]: lists.key, [symbol]: lists.symbol });
  vault.byMap.set(token, { owner, pattern, list: lists.map });
  vault.weak.set(owner, lists.weak);
  return () => {
    const { owner, list } = vault.byMap.get(token);
    for (const each of [vault.byKey[token], vault.byKey[symbol], list, vault.weak.get(owner)])
      each.push(Buffer.alloc(2000, token).toString());
    vault.bus.on(token, () => token);
  };
}

const leaks = [...tokens, WRITTEN_IN_THE_CODE].map(listsUnder);
global.keepRunning = () => [leaks, WRITTEN_IN_THE_CODE];
for (const moment of ['before', 'after']) {
  for (let round = 0; round < 300; round++) leaks.forEach((leak) => leak());
  writeHeapSnapshot(`${folder}/${moment}.heapsnapshot`);
}
