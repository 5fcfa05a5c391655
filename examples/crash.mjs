// A small program that leaks until its heap is full, to get a dump to try kubeleak on. It keeps 160 MB at most.
import { EventEmitter } from 'node:events';

const prices = new EventEmitter().setMaxListeners(0);

function checkOut(id) {
  const cart = { id, items: Array(1000).fill(id) };
  const reprice = (price) => (cart.price = price);
  prices.on('change', reprice);
  // The leak: the order is done, but nothing calls prices.off('change', reprice).
}

let orders = 0;
const timer = setInterval(() => {
  for (let count = 0; count < 100; count++) checkOut(++orders);
  if (orders >= 20_000) clearInterval(timer);
}, 1);
