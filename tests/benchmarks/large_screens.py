"""As `screens`, on a 1024×1024 maze and an MDP of 100,000 states and ten million transitions."""

from tests.benchmarks.screens import LARGE, main

if __name__ == "__main__":
    main(LARGE)
