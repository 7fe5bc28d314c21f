"""Where a wrong figure came from: the problem is recomputed in the ways that a person might have."""

from exactfit.verify.causes.search import with_causes

__all__ = ["with_causes"]
