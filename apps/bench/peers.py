#!/usr/bin/env python3
"""Runs 2D and 3D heat, and 3D sound, in pskel, and in each peer that is installed.

Devito and Halide run on the CPU; JAX and torch.compile on the GPU. Each peer is tried in several
forms. Every form is checked against NumPy on a small grid, and the fastest one is reported.
"""

import argparse
import importlib.metadata
import importlib.util
import json
import math
import statistics
import subprocess
import sys
import time
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy

from peer_forms import CPU_PEERS, GPU_PEERS, Form, Grid, Peers, heat_step
from peer_sound import RADIUS, SOUND_PEERS, sound_after

SOUND = "acoustic-3d"
CASES = ("heat", "heat-3d", SOUND)
CHECK_SHAPES = {2: (200, 300), 3: (70, 80, 90)}


def random_grid(shape: Sequence[int]) -> Grid:
    return 1 + numpy.random.default_rng(1).random(shape, dtype=numpy.float32)


def heat_after(cells: Grid, steps: int) -> Grid:
    cells = cells.copy()
    for _ in range(steps):
        cells[(slice(1, -1),) * cells.ndim] = heat_step(cells)
    return cells


def check(form: Form, case: str, rank: int, steps: int) -> None:
    """Compares the cells that no edge has reached, since some forms leave the edges out."""
    start = random_grid(CHECK_SHAPES[rank])
    steps, radius, after = (3, RADIUS, sound_after) if case == SOUND else (steps, 1, heat_after)
    run, fetch = form(start.copy(), steps)
    run()
    middle = (slice(radius * steps, -radius * steps),) * rank
    numpy.testing.assert_allclose(fetch()[middle], after(start, steps)[middle], atol=1e-5, rtol=0)


def peers_of(case: str, device: str) -> Peers:
    if case == SOUND:
        return {} if device == "cuda" else SOUND_PEERS
    return GPU_PEERS if device == "cuda" else CPU_PEERS


def measure(form: Form, grid: Grid, steps: int, repeats: int) -> float:
    run, _ = form(grid, steps)
    run()  # Compiling and tuning are not timed.
    rates = []
    for _ in range(repeats):
        start = time.perf_counter()
        run()
        rates.append(math.prod(grid.shape) * steps / (time.perf_counter() - start) / 1e9)
    return statistics.median(rates)


def run_pskel(arguments: argparse.Namespace, case: str) -> dict[str, Any]:
    command = [arguments.bench, "--json", "--cases", case, "--device", arguments.device]
    command += ["--scale", str(arguments.scale), "--repeats", str(arguments.repeats)]
    finished = subprocess.run(command, stdout=subprocess.PIPE, check=False)
    if finished.returncode != 0:
        sys.exit(finished.returncode)
    result: dict[str, Any] = json.loads(finished.stdout)["cases"][0]
    return result


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--device", choices=["openmp", "cuda"], default="openmp")
    parser.add_argument("--bench", default=Path(__file__).parents[2] / "build/bin/pskel-bench")
    parser.add_argument("--scale", type=float, default=1, help="multiplies each grid's extents")
    parser.add_argument("--case", choices=CASES, help="one case, in place of all")
    parser.add_argument("--repeats", type=int, default=3)
    arguments = parser.parse_args()
    if not Path(arguments.bench).is_file():
        parser.error(f"there is no {arguments.bench}: run make, or pass --bench")

    # pskel goes first, since the GPU's peers keep the memory that they have used.
    results = [run_pskel(arguments, case) for case in CASES if arguments.case in (None, case)]
    for ours in results:
        grid = random_grid([int(extent) for extent in reversed(ours["size"].split("x"))])
        our_rate = ours["pskel"]["median"]
        steps = min(ours["steps"], 48 if grid.ndim == 2 else 24)
        print(f"{ours['name']} {ours['size']}: pskel {our_rate:.4g} Gcell/s", flush=True)
        for name, forms_for in peers_of(ours["name"], arguments.device).items():
            if importlib.util.find_spec(name) is None:
                print(f"  {name}: not installed")
                continue
            rates = {}
            for label, form in forms_for(grid.ndim).items():
                check(form, ours["name"], grid.ndim, steps)
                rates[label] = measure(form, grid, steps, arguments.repeats)
            version = importlib.metadata.version(name)
            best = max(rates.values())
            print(
                f"  {name} {version}: {best:.4g} Gcell/s; pskel is {our_rate / best:.2f} times that"
            )
            for label, rate in rates.items():
                print(f"    {rate:8.4g}  {label}", flush=True)


if __name__ == "__main__":
    main()
