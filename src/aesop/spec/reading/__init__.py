"""Reading English as a `ShotSpec`. A small network tags each word, and code puts the tagged words together."""

from aesop.spec.reading.reader import PromptReader

__all__ = ["PromptReader"]
