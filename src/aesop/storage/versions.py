"""The mark that every stored JSON document carries, and the way from an older version to today's."""

import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from aesop.errors import AesopError
from aesop.storage.atomic import replacing

Document = dict[str, Any]


@dataclass(frozen=True)
class StoredFormat:
    """A format starts at version 1, and each of its `migrations` takes a document one version further."""

    name: str
    migrations: Sequence[Callable[[Document], Document]] = ()
    needs_mark: bool = True  # false where people write the document by hand: unmarked, it counts as version 1

    @property
    def version(self) -> int:
        return len(self.migrations) + 1

    def marked(self, content: Document) -> Document:
        return {"format": self.name, "version": self.version} | content

    def content(self, document: object) -> Document:
        """A parsed document at today's version, without its mark.

        An error gives the cause alone, for the caller to put a path before it. A migration's own errors pass through.
        """
        content = ({} if self.needs_mark else {"format": self.name, "version": 1}) | (
            document if isinstance(document, dict) else {"format": None}
        )
        if content.pop("format", None) != self.name:
            raise AesopError(f"not in the {self.name} format")
        version = content.pop("version", None)
        if type(version) is not int or version < 1:
            raise AesopError(
                f"the version of the {self.name} format must be a whole number from 1, not {version!r:.40}"
            )
        if version > self.version:
            raise AesopError(
                f"version {version} of the {self.name} format needs a newer aesop; this reads {self.version}"
            )
        for migrate in self.migrations[version - 1 :]:
            content = migrate(content)
        return content

    def read(self, path: Path) -> Document:
        """The content of a file that aesop wrote."""
        try:
            return self.content(json.loads(path.read_bytes()))
        except AesopError as error:
            raise AesopError(f"{path}: {error}") from error
        except (ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
            raise AesopError(f"{path} is damaged ({error!r:.200})") from error

    def write(self, path: Path, content: Document) -> None:
        with replacing(path) as scratch:
            scratch.write_text(json.dumps(self.marked(content), indent=2) + "\n", encoding="ascii")
