"""Importing this gives a `reply` that has already loaded all that it needs."""

import gc

from exactfit.web.replies import reply, warming_up

__all__ = ["reply"]

list(warming_up())
gc.freeze()
