// A small service under its own steady load: node shop.js PORT LEAK SECONDS. See ../shops.js.
import { randomInt } from 'node:crypto';
import { closeSync, openSync } from 'node:fs';
import { createServer } from 'node:http';
import { collectDefaultMetrics, Counter, register } from 'prom-client';

const [port, leak, seconds] = process.argv.slice(2);
collectDefaultMetrics();
const orders = new Counter({ name: 'shop_orders_total', help: 'Orders.', labelNames: ['customer'] });
const cache = new Map();
const pool = [];
const kept = [];
let served = 0;

const newOrder = () =>
  Array.from({ length: 300 }, (_, index) => ({ item: `item-${served}-${index}`.padEnd(48), at: served }));

function serve() {
  served++;
  const order = JSON.parse(JSON.stringify(newOrder()));
  cache.set(served, order);
  cache.delete(served - 600);
  pool.push(openSync('/dev/null'));
  if (pool.length > 20 + randomInt(8)) pool.splice(0, 4).forEach((fd) => closeSync(fd));
  orders.inc({ customer: `c${randomInt(100)}` });
  if (leak === 'heap') kept.push(order);
  if (leak === 'descriptors' && served % 20 === 0) openSync('/dev/null');
  if (leak === 'series' && served % 5 === 0) orders.inc({ customer: `guest-${served}` });
}

setInterval(serve, 40);
setTimeout(() => process.exit(), seconds * 1000);
createServer(async (_request, response) => response.end(await register.metrics())).listen(port, '127.0.0.1');
