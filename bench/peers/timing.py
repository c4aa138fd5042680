"""What every peer script shares: its request, its clock and its reply."""

import json
import sys
import time


def request():
    return json.loads(sys.argv[1])


def best_time(work, runs=3):
    """The least processor time of several runs in milliseconds, and the last result."""
    best = float("inf")
    for _ in range(runs):
        start = time.process_time()
        result = work()
        best = min(best, (time.process_time() - start) * 1000)
    return best, result


def reply(**fields):
    print(json.dumps(fields))
