"""Tasks for worker processes, which must be able to import them."""

import os
import time


def misbehave(piece):
    if piece.title == "die":
        os._exit(1)
    if piece.title == "hang":
        time.sleep(600)
    return piece.title


def slowly(piece):
    time.sleep(0.01)
    return piece.title, os.getpid()
