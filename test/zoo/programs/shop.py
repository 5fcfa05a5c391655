"""A small service under its own steady load, on prometheus_client. See ../cases.js.

Usage: python3 shop.py PORT BEHAVIOUR SECONDS ORDER_BYTES
"""
import ctypes
import json
import os
import random
import sys
import time

from prometheus_client import Counter, start_http_server

PER_SECOND = 20
port, behaviour, size = int(sys.argv[1]), sys.argv[2], int(sys.argv[4])
requests = PER_SECOND * int(sys.argv[3])
orders = Counter("shop_orders", "Orders.", ["customer"])
libc = ctypes.CDLL(None)
libc.malloc.restype = ctypes.c_void_p
kept, pool = {}, []


def serve(served):
    order = json.loads(json.dumps([{"item": "x" * 750, "at": served} for _ in range(size // 1024)]))
    pool.append(os.open(os.devnull, os.O_RDONLY))
    if len(pool) > 20 + random.randrange(8):
        for _ in range(4):
            os.close(pool.pop(0))
    orders.labels(f"c{random.randrange(20)}").inc()
    if behaviour == "cache":
        kept[served % (requests // 5)] = order
    elif behaviour == "sawtooth":
        kept[served] = order
        if len(kept) >= requests // 10:
            kept.clear()
    elif behaviour == "warm-up":
        kept[random.randrange(requests // 6)] = order
    elif behaviour == "map":
        kept[served] = order
    elif behaviour == "malloc":
        ctypes.memset(libc.malloc(size), 1, size)
    elif behaviour == "descriptors" and served % 20 == 0:
        os.open(os.devnull, os.O_RDONLY)
    elif behaviour == "series" and served % 5 == 0:
        orders.labels(f"guest-{served}").inc()


start_http_server(port, addr="127.0.0.1")
start = time.monotonic()
for served in range(1, 2 * requests):
    serve(served)
    time.sleep(max(0, start + served / PER_SECOND - time.monotonic()))
