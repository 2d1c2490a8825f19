"""One method a file. `agent.py` says what a method is; start at `q_learning.py`."""
