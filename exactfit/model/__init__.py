"""Models: which names are data, which are parameters, and the form in which they are linear."""

from exactfit.model.binding import read_model
from exactfit.model.model import Model
from exactfit.model.scale import LinearForm, Scale

__all__ = ["LinearForm", "Model", "Scale", "read_model"]
