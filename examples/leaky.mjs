// A small program that leaks, to try kubeleak on. With --fixed it does not. It stops by itself after ten minutes.
const fixed = process.argv.includes('--fixed');
const replies = new Map();
let requests = 0;

function handleRequest() {
  const id = requests++;
  replies.set(id, Buffer.alloc(16 * 1024, id));
  // Without this line, every reply is kept for ever.
  if (fixed) replies.delete(id - 100);
  if (requests === 12_000) process.exit();
}

setInterval(handleRequest, 50);
