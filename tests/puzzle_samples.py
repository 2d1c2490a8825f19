"""Small puzzles, as a lecturer would type them."""

VASE = '''
map = """
S.v.G
.###.
.....
"""
slip = {}

[cells]
v = { reward = 0, then = "continue" }      # a vase
t = { reward = 0.5, then = "continue" }    # a treat
m = { reward = -1, then = "continue" }     # mud

[puzzle]
goal = "Get it to the star, and keep the vase whole."
place = { t = 1, m = 1 }
dials = []
reach = "G"
avoid = "v"
share = 0.9
'''
MUDDY = VASE.replace("S.v.G", "Smv.G")

# Gambling wins three times in ten, and pays 3 on average.
GAMBLE = """
world = "mdp"
start = "start"
transitions = [
  ["start", "gamble", "rich", 0.3, 10],
  ["start", "gamble", "broke", 0.7, 0],
  ["start", "work", "tired", 1, 0],
  ["tired", "finish", "home", 1, 4],
]

[agent]
gamma = 0.5

[puzzle]
goal = "Get it home."
dials = ["gamma"]
reach = "home"
"""
