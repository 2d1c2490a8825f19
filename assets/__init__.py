"""Levels, icons, bundled demos and the agent template."""

from pathlib import Path

ASSETS = Path(__file__).parent
