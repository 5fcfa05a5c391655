"""A small service under its own steady load: python3 shop.py PORT LEAK SECONDS. See ../shops.js."""
import json
import os
import random
import sys
import time

from prometheus_client import Counter, start_http_server

port, leak, seconds = int(sys.argv[1]), sys.argv[2], float(sys.argv[3])
orders = Counter("shop_orders", "Orders.", ["customer"])
cache, pool, kept = {}, [], []


def serve(served):
    order = json.loads(json.dumps([{"item": os.urandom(24).hex(), "at": served} for _ in range(30)]))
    cache[served] = order
    cache.pop(served - 600, None)
    pool.append(os.open(os.devnull, os.O_RDONLY))
    if len(pool) > 20 + random.randrange(8):
        for _ in range(4):
            os.close(pool.pop(0))
    orders.labels(f"c{random.randrange(100)}").inc()
    if leak == "heap":
        kept.append(order)
    if leak == "descriptors" and served % 20 == 0:
        os.open(os.devnull, os.O_RDONLY)
    if leak == "series" and served % 5 == 0:
        orders.labels(f"guest-{served}").inc()


start_http_server(port, addr="127.0.0.1")
end = time.monotonic() + seconds
served = 0
while time.monotonic() < end:
    served += 1
    serve(served)
    time.sleep(0.04)
