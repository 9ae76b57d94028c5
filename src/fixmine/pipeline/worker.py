"""A worker process: it reads jobs from standard input until that closes."""

import gc
import os
import pickle
import sys

from fixmine.git.objects import tune_for_reading
from fixmine.pipeline import jobs


def serve() -> None:
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # a stray print must not end up in a reply
    tune_for_reading()
    gc.freeze()
    gc.set_threshold(50_000)  # the jobs make many short-lived objects, and hardly a cycle
    try:
        while True:
            name, unit = pickle.load(sys.stdin.buffer)
            pickle.dump(getattr(jobs, name)(unit), replies, pickle.HIGHEST_PROTOCOL)
            replies.flush()
    except (EOFError, BrokenPipeError):
        os._exit(0)


if __name__ == "__main__":
    serve()
