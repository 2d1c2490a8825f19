from game.files.levels import read_text, settled


def open_text(text, name, map_format=None, legend=None):
    """A level or map, as if it were pasted and its key accepted only when nothing is in doubt."""
    return settled(read_text(text, name, map_format, legend), name)
