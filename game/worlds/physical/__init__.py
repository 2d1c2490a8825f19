"""The worlds that pymunk moves: cart-pole, ball and helicopter."""
