"""A table that comes with no path, as from the page."""

from __future__ import annotations

from dataclasses import dataclass, field


@dataclass(frozen=True)
class Upload:
    name: str  # for messages; "" for text that was pasted
    content: bytes = field(repr=False)

    @staticmethod
    def pasted(text: str) -> Upload:
        return Upload("", text.encode(errors="replace"))
