"""Prints Foldwise's times beside its peers': python -m tests.benchmark [PART ...]"""

import argparse
import pkgutil
from importlib import import_module
from pathlib import Path

PARTS = [
    module.name.removeprefix("bench_")
    for module in pkgutil.iter_modules([str(Path(__file__).parent)])
    if module.name.startswith("bench_")
]

parser = argparse.ArgumentParser(prog="python -m tests.benchmark", description=__doc__)
parser.add_argument("parts", nargs="*", metavar="PART", help=", ".join(PARTS))
print("| Work | Foldwise | Against | Ratio | Goal |\n|---|---:|---|---:|---|")
for part in parser.parse_args().parts or PARTS:
    for row in import_module(f"tests.benchmark.bench_{part}").rows():
        print(row, flush=True)
