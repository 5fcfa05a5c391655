// A small service under its own steady load, on prom-client or OpenTelemetry. See ../cases.js.
// Usage: node shop.js PORT BEHAVIOUR SECONDS ORDER_BYTES [prom-client|opentelemetry|workers]
import cluster from 'node:cluster';
import { randomInt } from 'node:crypto';
import { EventEmitter } from 'node:events';
import { closeSync, openSync } from 'node:fs';
import { createServer } from 'node:http';

const PER_SECOND = 20;
const [port, behaviour, seconds, size, client = 'prom-client'] = process.argv.slice(2);
const requests = PER_SECOND * seconds;

class Order {
  constructor(id) {
    this.id = id;
    this.items = JSON.parse(JSON.stringify(Array(size / 256).fill({ name: `item-${id}`.padEnd(200) })));
  }
}

const orders = new Map();
const prices = new EventEmitter().setMaxListeners(0);
const pool = [];
let undo = () => {};

const BEHAVIOURS = {
  steady() {},
  cache: (order) => orders.set(order.id % (requests / 5), order),
  sawtooth: (order) => (orders.size < requests / 10 ? orders.set(order.id, order) : orders.clear()),
  'warm-up': (order) => orders.set(randomInt(Math.floor(requests / 6)), order),
  map: (order) => orders.set(order.id, order),
  listeners: (order) => prices.on('change', (price) => (order.price = price)),
  closure(order) {
    const earlier = undo;
    undo = () => [order, earlier];
  },
  timers: (order) => setInterval(() => order.id, 3_600_000),
  buffers: ({ id }) => orders.set(id, Buffer.alloc(Number(size), 1)),
  descriptors: ({ id }) => id % 20 === 0 && openSync('/dev/null'),
  series: ({ id }, count) => id % 5 === 0 && count(`guest-${id}`),
};

/** `count` counts an order of a customer. */
function serve(behave, count) {
  const start = performance.now();
  let served = 0;
  setInterval(() => {
    while (served < ((performance.now() - start) / 1000) * PER_SECOND) {
      pool.push(openSync('/dev/null'));
      if (pool.length > 20 + randomInt(8)) pool.splice(0, 4).forEach((fd) => closeSync(fd));
      count(`c${randomInt(20)}`);
      behave(new Order(++served), count);
    }
  }, 2000 / PER_SECOND);
}

const listen = (page) =>
  createServer(async (_request, response) => response.end(await page())).listen(port, '127.0.0.1');

async function withPromClient(behave, labels) {
  const { collectDefaultMetrics, Counter, AggregatorRegistry, register } = await import('prom-client');
  collectDefaultMetrics({ labels, eventLoopMonitoringPrecision: 1000 });
  const counter = new Counter({ name: 'shop_orders_total', help: 'Orders.', labelNames: ['customer'] });
  serve(behave, (customer) => counter.inc({ customer }));
  // A worker makes one to answer the primary's requests for its metrics.
  return cluster.isWorker ? new AggregatorRegistry() : listen(() => register.metrics());
}

const CLIENTS = {
  'prom-client': () => withPromClient(BEHAVIOURS[behaviour]),
  async opentelemetry() {
    const { PrometheusExporter } = await import('@opentelemetry/exporter-prometheus');
    const { RuntimeNodeInstrumentation } = await import('@opentelemetry/instrumentation-runtime-node');
    const { HostMetrics } = await import('@opentelemetry/host-metrics');
    const { MeterProvider } = await import('@opentelemetry/sdk-metrics');
    const exporter = new PrometheusExporter({ host: '127.0.0.1', port: Number(port) });
    const meterProvider = new MeterProvider({ readers: [exporter] });
    new RuntimeNodeInstrumentation({ monitoringPrecision: 1000 }).setMeterProvider(meterProvider);
    new HostMetrics({ meterProvider, metricGroups: ['process.memory'] }).start();
    const counter = meterProvider.getMeter('shop').createCounter('shop.orders');
    serve(BEHAVIOURS[behaviour], (customer) => counter.add(1, { customer }));
  },
  /** One page with a sample for each of two workers, of which only the first has the behaviour. */
  async workers() {
    const worker = cluster.worker?.id;
    if (worker) return withPromClient(BEHAVIOURS[worker === 1 ? behaviour : 'steady'], { worker });
    const registry = new (await import('prom-client')).AggregatorRegistry();
    cluster.fork();
    cluster.fork();
    listen(() => registry.clusterMetrics().catch(() => ''));
  },
};

await CLIENTS[client]();
setTimeout(() => process.exit(), 2 * seconds * 1000);
