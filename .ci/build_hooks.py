"""How a wheel is built, so that an install adds the one name `qarcade`.

A checkout keeps `agents`, `assets` and `game` at its top level, where editors and mypy read them plainly.
Installed there, they would collide with other packages and with students' own files.
"""

import re
import tempfile
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface
from hatchling.metadata.plugin.interface import MetadataHookInterface

PACKAGES = ("agents", "assets", "game")
_IMPORT = re.compile(rf"^(\s*from )(?=(?:{'|'.join(PACKAGES)})\b[\w.]* import )".encode(), re.MULTILINE)


class Requirements(MetadataHookInterface):
    def update(self, metadata: dict[str, Any]) -> None:
        lines = Path(self.root, "requirements.txt").read_text("utf-8").splitlines()
        metadata["dependencies"] = [line for line in lines if line and not line.startswith("#")]


class OneName(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        self._copies = tempfile.TemporaryDirectory()
        for package in () if version == "editable" else ("qarcade", *PACKAGES):
            for path in Path(self.root, package).rglob("*"):
                if path.is_file() and "__pycache__" not in path.parts:
                    name = Path("qarcade" * (package in PACKAGES), path.relative_to(self.root))
                    (copy := Path(self._copies.name, name)).parent.mkdir(parents=True, exist_ok=True)
                    data = path.read_bytes()
                    copy.write_bytes(_IMPORT.sub(rb"\1qarcade.", data) if path.suffix == ".py" else data)
                    build_data["force_include"][str(copy)] = name.as_posix()

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        self._copies.cleanup()
