"""An episode in Redoubt's viewer."""

import html
import os
from dataclasses import dataclass, field
from pathlib import Path


@dataclass(frozen=True)
class Replay:
    """A page that needs no other file. A notebook shows it when it is a cell's value."""

    html: str = field(repr=False)

    def save(self, path: str | os.PathLike[str]) -> None:
        Path(path).write_text(self.html, "utf-8")

    def _repr_html_(self) -> str:
        # In a frame, so that its styles and the notebook's stay apart.
        return (
            f'<iframe title="Replay" sandbox="allow-scripts" srcdoc="{html.escape(self.html)}"'
            ' style="width: 100%; height: 800px; border: 0"></iframe>'
        )
