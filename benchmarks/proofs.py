"""The CPU time of `prove`, at the sizes that the docs give.

python benchmarks/proofs.py [--timeout SECONDS]
"""

import argparse

from cmm_props import prove

SIZES = [
    ("prop1", 4, 2),
    ("thm1", 4, 2),
    ("thm1-covering", 4, 2),
    ("thm2", 8, 8),
    ("thm2", 10, 10),
    ("thm3", 3, 3),
    ("thm3", 6, 4),
    ("thm4", 3, 3),
    ("thm4", 5, 3),
    ("cor1", 3, 3),
    ("cor1", 4, 3),
]

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--timeout", type=float, default=150)
    timeout = parser.parse_args().timeout
    for claim, concepts, attributes in SIZES:
        proof = prove(claim, concepts=concepts, attributes=attributes, timeout=timeout)
        size = f"{concepts} × {attributes}"
        cost = f"{proof.instances:7,} instances {proof.seconds:7.1f} s"
        print(f"{claim:14}{size:9}{proof.status:9}{cost}", flush=True)
