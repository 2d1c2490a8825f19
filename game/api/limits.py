"""The least and the most of each count that a command and its function take."""

SEED = 0, 2**32 - 1
SWEEPS = 0, 10**6
TRAINING = 0, 10**15  # steps or episodes
JOBS = 1, 256
COPIES = 1, 16_384  # in a vector environment

# Of a comparison
SEEDS = 1, 10_000
FIRST_SEED = 0, 2**31
EPISODES = 1, 10**9
STEPS = 1, 10**12

# Of marking one file
SECONDS = 1, 3600
MEGABYTES = 100, 10**6
