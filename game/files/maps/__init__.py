"""Maps made with other tools.

Two questions are kept apart. `detection` finds the grid of symbols, however it is written down. `meanings`
says what each symbol stands for. `drawing` makes a level of the two answers.
"""
