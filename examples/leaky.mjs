// A small program that leaks, to try kubeleak on. With --fixed it does not. It stops by itself after ten minutes.
const fixed = process.argv.includes('--fixed');
const spareBuffers = [];
const inUse = new Set();
let requests = 0;

function handleRequest() {
  const buffer = spareBuffers.pop() ?? Buffer.alloc(16 * 1024);
  inUse.add(buffer);
  buffer.fill(`reply ${requests}`);
  // The leak: without these lines, no buffer is ever given back.
  if (fixed) {
    inUse.delete(buffer);
    spareBuffers.push(buffer);
  }
  if (++requests === 12_000) process.exit();
}

setInterval(handleRequest, 50);
