#!/usr/bin/env python3
"""Draws pskel's speed over the hand-written code's, from the output of pskel-bench --json."""

import argparse
import json
from pathlib import Path

from matplotlib import pyplot


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("results", nargs="+", type=Path, help="one file for each machine")
    parser.add_argument("--output", default="performance.png")
    arguments = parser.parse_args()

    runs = [json.loads(path.read_text()) for path in arguments.results]
    names = [case["name"] for case in runs[0]["cases"] if "baseline" in case]
    figure, panels = pyplot.subplots(
        1, len(runs), sharey=True, squeeze=False, figsize=(1 + 3.4 * len(runs), 1 + len(names) / 5)
    )
    for panel, run in zip(panels[0], runs, strict=True):
        cases = [case for case in run["cases"] if case["name"] in names]
        ratios = [case["pskel"]["median"] / case["baseline"]["median"] for case in cases]
        panel.barh([names.index(case["name"]) for case in cases], ratios, color="#b8437a")
        panel.axvline(1, color="black", linewidth=0.8)
        panel.set_title(run["machine"], fontsize=10)
        panel.set_xlabel("times the hand-written code")
        panel.spines[["top", "right"]].set_visible(False)
    panels[0][0].set_yticks(range(len(names)), names, fontsize=9)
    panels[0][0].set_ylim(len(names), -1)
    figure.tight_layout()
    figure.savefig(arguments.output, dpi=90)


if __name__ == "__main__":
    main()
