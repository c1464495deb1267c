"""Print a Markdown table of times, and fail if a contender did not reach a comparable score."""

import argparse
import os
import statistics
import sys

from benchmarks.race import race, workloads
from benchmarks.workload import OURS, Workload

PEERS = ["jax", "numpy", "sklearn", "torch", "numba"]


def matrix_peak(product: Workload) -> float:
    """Floating-point operations a second."""
    results = race("peak", list(product.contenders), 9)
    return product.flops / min(result.seconds for result in results.values())


def main() -> int:
    everything = workloads()
    product = everything.pop("peak")
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("names", nargs="*", help=f"default: all of {', '.join(everything)}")
    parser.add_argument("--peers", nargs="*", choices=PEERS, default=PEERS)
    parser.add_argument("--cores", nargs="+", choices=["one", "all"], default=["one", "all"])
    parser.add_argument("--repeats", type=int, default=9)
    args = parser.parse_args()

    all_cores, comparable = os.sched_getaffinity(0), True
    for cores in args.cores:
        os.sched_setaffinity(0, all_cores if cores == "all" else {max(all_cores)})
        peak, ratios = matrix_peak(product), []
        print(f"\nOn {cores} of {len(all_cores)} cores; ms; peak {peak / 1e9:.0f} GFLOP/s\n")
        columns = ["workload", OURS, *args.peers, "ratio", "score: ours, fastest peer", "of peak"]
        print("| " + " | ".join(columns) + " |\n" + "|---" * len(columns) + "|")
        for name in args.names or everything:
            workload = everything[name]
            entered = [c for c in (OURS, *args.peers) if c in workload.contenders]
            results = race(name, entered, args.repeats)
            ours = results.pop(OURS)
            fastest = min(results.values(), key=lambda result: result.seconds, default=ours)
            ratios.append(fastest.seconds / ours.seconds)
            times = [ours, *(results.get(peer) for peer in args.peers)]
            cells = [name, *(f"{r.seconds * 1e3:.4g}" if r else "" for r in times)]
            cells += [f"{ratios[-1]:.1f}x", f"{ours.score:.3g}, {fastest.score:.3g}"]
            cells += [f"{workload.flops / ours.seconds / peak:.0%}" if workload.flops else ""]
            print("| " + " | ".join(cells) + " |", flush=True)
            for peer, result in results.items():
                if not abs(result.score - ours.score) <= workload.tolerance:
                    comparable = False
                    print(f"{name}: {peer} scored {result.score:.3g}", file=sys.stderr)
        print(f"\nGeometric mean over the fastest peers: {statistics.geometric_mean(ratios):.1f}x")
    return 0 if comparable else 1


if __name__ == "__main__":
    sys.exit(main())
