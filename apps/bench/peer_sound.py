"""Sound at eighth order, from rest, as Devito would have it written. See peer_forms.py."""

import functools

import numpy

from peer_forms import Form, Grid, Peers, RunAndFetch, autotuned

RADIUS = 4
WEIGHTS = (-205 / 72, 1.6, -0.2, 8 / 315, -1 / 560)
SPEED = 0.75


def sound_after(cells: Grid, steps: int) -> Grid:
    now, before = cells, cells
    for _ in range(steps):
        laplacian = sum(
            WEIGHTS[abs(by)] * numpy.roll(now, by, axis)
            for axis in range(3)
            for by in range(-RADIUS, RADIUS + 1)
        )
        now, before = (2 * now - before + 0.05 * SPEED * laplacian).astype(numpy.float32), now
    return now


def devito_form(buffers: int, cells: Grid, steps: int) -> RunAndFetch:
    import devito

    devito.configuration["log-level"] = "ERROR"
    devito.configuration["language"] = "openmp"
    extent = tuple(length - 1.0 for length in cells.shape)
    grid = devito.Grid(shape=cells.shape, extent=extent, dtype=numpy.float32)
    u = devito.TimeFunction(
        name="u", grid=grid, space_order=2 * RADIUS, time_order=2, save=devito.Buffer(buffers)
    )
    u.data[:] = cells
    speed = devito.Function(name="speed", grid=grid)
    speed.data[:] = SPEED
    equation = devito.Eq(u.forward, 2 * u - u.backward + 0.05 * speed * u.laplace)
    operator = devito.Operator(equation, subs=grid.spacing_map, opt="advanced")
    return autotuned(operator, steps), lambda: numpy.array(u.data[steps % buffers])


def devito_forms(_rank: int) -> dict[str, Form]:
    return {
        "advanced, autotuned": functools.partial(devito_form, 3),
        "the same, in place": functools.partial(devito_form, 2),
    }


SOUND_PEERS: Peers = {"devito": devito_forms}
