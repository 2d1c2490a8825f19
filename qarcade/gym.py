"""Any level as the Gymnasium environment `qarcade.gym:Qarcade-v0`, and any saved agent as a policy."""

from game.api.environment import QarcadeEnv, load_policy

__all__ = ["QarcadeEnv", "load_policy"]
