"""Draws the README's chart with gnuplot: one pair of bars for each program."""

import tempfile
from pathlib import Path

from bench.table import RatioTable
from harness.steps import step

STYLE = """
set terminal svg size 900,620 noenhanced font "sans,12" background "white"
set style data histograms
set style fill solid noborder
set xtics rotate by 45 right scale 0
set grid ytics
set border 3
set ytics nomirror
set key at screen 0.99, graph 1.16 right horizontal
set yrange [0:*]
set multiplot layout 2,1
"""
COLOURS = ["#2b6cb0", "#dd8a2b"]


def panel(name: str, title: str, table: RatioTable, line: float) -> str:
    """Shows the table's first quantity, with a dashed line at the height that is to be beaten."""
    rows = "\n".join(f'"{program}" {" ".join(map(str, ratios))}'
                     for program, ratios in table.ratios(0).items())
    bars = [f'${name} using {i + 2}:xtic(1) title "over {peer}" linecolor "{COLOURS[i]}"'
            for i, peer in enumerate(table.peers)]
    plots = ", ".join([*bars, f'{line} notitle dashtype 2 linecolor "black"'])
    return f'${name} << END\n{rows}\nEND\nset title "{title}"\nplot {plots}\n'


def draw(path: Path, code: RatioTable, compiling: RatioTable) -> None:
    script = (STYLE + panel("code", "Executed instructions at -O2 (lower is better)", code, 1)
              + panel("time", "CPU time to compile at -O2 (lower is better)", compiling, 0.1))
    with tempfile.NamedTemporaryFile("w") as file:
        print(script, "unset multiplot", file=file, flush=True)
        path.write_bytes(step("gnuplot", ["gnuplot", file.name]))
