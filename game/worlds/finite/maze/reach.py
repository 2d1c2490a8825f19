"""Which cells can be reached, and in how many moves."""

import numpy as np

from agents.support.arrays import Bools, Ints, check_indices
from agents.support.jit import inline, kernel
from game.worlds.finite.maze.rules import Moves

_LEFT_EDGE, _RIGHT_EDGE = np.uint64(0x0101010101010101), np.uint64(0x8080808080808080)  # of a tile
_COLUMN, _ROW, _ACROSS, _DOWN = map(np.uint64, (1, 8, 7, 56))  # shifts: by one cell, and from edge to edge


def walking_distances(walls: Bools, sources: Ints) -> Ints:
    """Moves from the nearest source to each cell of a (rows, columns) map, by walls alone; −1 if cut off."""
    columns = walls.shape[1]
    check_indices(sources, walls.size)
    distance = _unvisited(walls)
    fenced = (sources + 2 * (sources // columns) + columns + 3).astype(np.int32)
    _flood(distance.ravel(), columns + 2, fenced, np.empty(distance.size + 1, np.int32))
    return np.maximum(distance[1:-1, 1:-1], -1).ravel()


def connected(walls: Bools, sources: Ints) -> Bools:
    """The cells of a (rows, columns) map that walls do not cut off from the sources.

    Every edit asks this, so it floods 8×8 tiles of cells at once, each as the bits of one number.
    """
    check_indices(sources, walls.size)
    marked = np.zeros(walls.shape, np.bool_)
    marked.ravel()[sources] = True
    floor = _tiles(~walls)
    wet = _tiles(marked) & floor
    _flood_tiles(floor.ravel(), wet.ravel(), wet.shape[1], np.empty(wet.size, np.int32), wet.ravel() > 0)
    by_row = wet[1:-1, 1:-1, None].view(np.uint8).transpose(0, 2, 1).reshape(-1, wet.shape[1] - 2)
    return np.unpackbits(by_row[: len(walls)], 1, walls.shape[1], "little").view(np.bool_)


def largest_area(walls: Bools) -> Bools:
    """The cells of the largest connected open area; of equals, the first in reading order."""
    distance = _unvisited(walls)
    cell = _in_largest_area(distance.ravel(), distance.shape[1], np.empty(distance.size + 1, np.int32))
    row, column = divmod(cell, distance.shape[1])
    return connected(walls, np.array([(row - 1) * walls.shape[1] + column - 1])).ravel()


def reachable(moves: Moves, sources: Ints) -> Bools:
    """The cells that some run from the sources can land on, under wind, teleports and endings."""
    check_indices(sources, len(moves.next_state))
    seen = np.zeros(len(moves.next_state), np.uint8)
    possible = moves.probability.sum(axis=0) > 0
    _follow(moves, possible, sources.astype(np.int32), seen, np.empty(len(seen), np.int32))
    return seen > 0


def _unvisited(walls: Bools) -> Ints:
    """−1 for open cells and −2 for walls, inside a fence of walls."""
    return np.pad(-1 - walls.astype(np.int32), 1, constant_values=-2)


def _tiles(flags: Bools) -> Ints:
    """Bit 8 × row + column of each tile is that cell's flag. There is a fence of empty tiles."""
    by_row = np.pad(np.packbits(flags, 1, "little"), ((8, 8 + -len(flags) % 8), (1, 1)))
    return by_row.reshape(-1, 8, by_row.shape[1]).transpose(0, 2, 1).copy().view(np.uint64)[..., 0]


@kernel
def _flood_tiles(floor: Ints, wet: Ints, stride: int, queue: Ints, queued: Bools) -> None:
    """The queue is a ring, which holds no tile twice."""
    done = count = 0
    for tile in range(len(queued)):
        if queued[tile]:
            queue[count] = tile
            count += 1
    while done < count:
        tile = queue[done % len(queue)]
        done += 1
        before, cells = np.uint64(0), wet[tile]
        while cells != before:
            sideways = (cells & ~_LEFT_EDGE) >> _COLUMN | (cells & ~_RIGHT_EDGE) << _COLUMN
            before, cells = cells, (cells | sideways | cells >> _ROW | cells << _ROW) & floor[tile]
        wet[tile], queued[tile] = cells, False
        for neighbour, spilt in (
            (tile - 1, (cells & _LEFT_EDGE) << _ACROSS),
            (tile + 1, (cells & _RIGHT_EDGE) >> _ACROSS),
            (tile - stride, cells << _DOWN),
            (tile + stride, cells >> _DOWN),
        ):
            if spilt & floor[neighbour] & ~wet[neighbour]:
                wet[neighbour] |= spilt & floor[neighbour]
                if not queued[neighbour]:
                    queue[count % len(queue)], queued[neighbour] = neighbour, True
                    count += 1


@kernel
def _flood(distance: Ints, stride: int, sources: Ints, queue: Ints) -> None:
    count = 0
    for cell in sources:
        if distance[cell] == -1:
            distance[cell], queue[count] = 0, cell
            count += 1
    _spread(distance, stride, queue, count)


@kernel
def _in_largest_area(distance: Ints, stride: int, queue: Ints) -> int:
    best, most = stride + 1, 0
    for cell in range(len(distance)):
        if distance[cell] == -1:
            distance[cell], queue[0] = 0, cell
            size = _spread(distance, stride, queue, 1)
            if size > most:
                best, most = cell, size
    return best


@inline
def _spread(distance: Ints, stride: int, queue: Ints, count: int) -> int:
    """Breadth-first search from the first `count` cells of the queue. Returns how many cells it covered."""
    done = 0
    while done < count:
        cell = queue[done]
        done += 1
        for neighbour in (cell - stride, cell - 1, cell + 1, cell + stride):
            # Sums, not branches: where the walls are is hard for a CPU to predict.
            fresh = distance[neighbour] == -1
            distance[neighbour] += fresh * (distance[cell] + 2)
            queue[count] = neighbour
            count += fresh
    return count


@kernel
def _follow(moves: Moves, possible: Bools, sources: Ints, seen: Ints, stack: Ints) -> None:
    """Marks 2 where the agent can act, and 1 where it can only end."""
    count = 0
    for cell in sources:
        if seen[cell] != 2:
            seen[cell], stack[count] = 2, cell
            count += 1
    while count:
        count -= 1
        cell = stack[count]
        for move in range(len(possible)):
            landing = moves.next_state[cell, move]
            if possible[move] and seen[landing] != 2:
                seen[landing] = 1 if moves.ended[cell, move] else 2
                if seen[landing] == 2:
                    stack[count] = landing
                    count += 1
