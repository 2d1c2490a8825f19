"""The `settings` that a student's agent reads. They follow the flags, sliders and schedules."""

from types import SimpleNamespace
from typing import Any

import numpy as np

from agents.catalogue import EverySetting
from agents.support.schedule import LiveSettings

_NAMES = {*LiveSettings.__annotations__, *EverySetting.__annotations__}


def student_settings(live: LiveSettings, seed: int) -> Any:
    """Every step reads γ, ε and α, so the host writes those into its `vars` before each call."""

    class Settings:
        def __getattr__(self, name: str) -> Any:
            if name not in _NAMES:
                raise AttributeError(f"there is no setting called {name}")
            value = getattr(live, name)
            return value.item() if isinstance(value, np.generic) else value

        def __setattr__(self, name: str, value: Any) -> None:
            """What a student assigns holds from then on, since a property hides what the host writes."""
            setattr(Settings, name, property(lambda _: value))

        def __reduce__(self) -> tuple[Any, ...]:
            """So that an agent can be copied or pickled, with its settings as they are now."""
            return SimpleNamespace, (), {name: getattr(self, name) for name in (*_NAMES, "seed")}

    settings = Settings()
    vars(settings)["seed"] = seed
    return settings
