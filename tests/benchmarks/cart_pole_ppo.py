"""Training time to a greedy 475 on the cart-pole, beside stable-baselines3's PPO. Needs the `ppo` group."""

import time

import numpy as np

from tests.benchmarks.physical_learning import cart_pole_to_475
from tests.physical_checks import gymnasium_return

SEEDS = range(5)
_BUDGET = 100_000
_CHECK_EVERY = 1024  # four rollouts


def ppo_seconds(seed):
    """With RL Baselines3 Zoo's settings for CartPole-v1. As for ours, evaluation is not timed."""
    import torch
    from stable_baselines3 import PPO
    from stable_baselines3.common.env_util import make_vec_env

    torch.set_num_threads(1)
    left = 1.0  # the share of the budget; both rates fall with it
    model = PPO(
        "MlpPolicy", make_vec_env("CartPole-v1", n_envs=8, seed=seed), n_steps=32, batch_size=256,
        gae_lambda=0.8, gamma=0.98, n_epochs=20, learning_rate=lambda _: 0.001 * left,
        clip_range=lambda _: 0.2 * left, seed=seed, device="cpu",
    )  # fmt: skip

    def act(observation):
        return int(model.predict(observation, deterministic=True)[0])

    seconds = 0.0
    while model.num_timesteps < _BUDGET:
        began = time.process_time()
        model.learn(_CHECK_EVERY, reset_num_timesteps=False)
        seconds += time.process_time() - began
        left = 1 - model.num_timesteps / _BUDGET
        # Its evaluation is slow, so a short trial comes first, and 20 episodes count as proof.
        if gymnasium_return(act, 3) >= 400 and gymnasium_return(act, 20) >= 475:
            return seconds
    return np.inf


def main():
    print(f"{'seed':<8}{'Qarcade s':>10}{'PPO s':>10}")
    times = []
    for seed in SEEDS:
        times.append((cart_pole_to_475(seed)[1], ppo_seconds(seed)))
        print(f"{seed:<8}{times[-1][0]:>10.3f}{times[-1][1]:>10.2f}", flush=True)
    ours, theirs = np.median(times, axis=0)
    print(f"{'median':<8}{ours:>10.3f}{theirs:>10.2f}   {theirs / ours:.0f}× as fast; target 30×")


if __name__ == "__main__":
    main()
