"""Prints Foldwise's times beside its peers': python -m tests.benchmark [PART ...]"""

import argparse
import multiprocessing
import pkgutil
import sys
from pathlib import Path

from tests.benchmark.timing import print_part

PARTS = [
    module.name.removeprefix("bench_")
    for module in pkgutil.iter_modules([str(Path(__file__).parent)])
    if module.name.startswith("bench_")
]

parser = argparse.ArgumentParser(prog="python -m tests.benchmark", description=__doc__)
parser.add_argument("parts", nargs="*", metavar="PART", help=", ".join(PARTS))
print("| Work | Foldwise | Against | Ratio | Goal |\n|---|---:|---|---:|---|", flush=True)
failed = []
for part in parser.parse_args().parts or PARTS:
    # A fresh process, since the window changes how Python collects garbage and shares its time.
    process = multiprocessing.get_context("spawn").Process(target=print_part, args=[part])
    process.start()
    process.join()
    if process.exitcode:
        failed.append(part)
sys.exit(f"These parts failed: {', '.join(failed)}" if failed else 0)
