"""Any level as the Gymnasium environment `qarcade.gym:Qarcade-v0`, and any saved agent as a policy."""

from game.api.environment import QarcadeEnv, load_policy
from game.api.vector_environment import QarcadeVectorEnv

__all__ = ["QarcadeEnv", "QarcadeVectorEnv", "load_policy"]
