"""Four forked workers that share 64 MiB. With "leak", one of them keeps each reply. They stop after five minutes."""
import collections
import os
import sys
import time

shared = b"x" * (64 << 20)


def work(leaks):
    replies = collections.deque(maxlen=None if leaks else 50)
    for request in range(6000):
        replies.append(bytes([request % 256]) * 32768)
        time.sleep(0.05)


for worker in range(4):
    if os.fork() == 0:
        work(worker == 0 and "leak" in sys.argv)
        os._exit(0)
print("ready", flush=True)
os.wait()
