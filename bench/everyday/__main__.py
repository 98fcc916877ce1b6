"""Times everyday array code in Heddle and in the peers that are installed, after checking that they agree.

Each figure after Heddle's own time is Heddle's speed over that peer's. It exits with 1 if a target is missed.
"""

import argparse
import functools
import statistics
import sys
import time
from collections.abc import Callable
from typing import Any

import libraries
import numpy as np
from workloads import WORKLOADS

ROUNDS = 7
# OpenMP's threads spin for a while after their work, and would slow the next library.
REST_SECONDS = {True: 0.0, False: 0.25}


def seconds(run: Callable[[], Any], wait: Callable[[Any], object], repeats: int) -> float:
    start = time.perf_counter()
    for _ in range(repeats - 1):
        run()
    wait(run())
    return (time.perf_counter() - start) / repeats


def agrees(found: Any, expected: Any) -> bool:
    if expected.dtype.kind != "f":  # Rounding may break a near tie another way.
        return found.shape == expected.shape and bool(np.mean(found != expected) < 1e-4)
    return found.shape == expected.shape and bool(
        np.abs(found - expected).max() <= 1e-3 * np.abs(expected).max()
    )


def measure(
    name: str, contenders: dict[str, libraries.Library], on_gpu: bool
) -> dict[str, tuple[float, float]]:
    """The seconds of each library's first call, and of a later one."""
    formula, inputs = WORKLOADS[name]
    arrays = inputs(1 << 25 if on_gpu else 1 << 23)
    times = {}
    expected: list[Any] = []
    for who, library in contenders.items():
        function = library.prepare(name, formula)
        if function is None:
            continue
        given = [library.upload(x) for x in arrays]
        library.wait(given)
        run = functools.partial(function, *given)
        first = seconds(run, library.wait, 1)
        results = run()
        found = [library.download(x) for x in (results if isinstance(results, tuple) else (results,))]
        expected = expected or found
        if not all(map(agrees, found, expected)):
            sys.exit(f"{name}: the result of {who} isn't Heddle's")
        del results
        # Heddle compiles a hot formula for the CPU in the background.
        warm = time.perf_counter() + (1.5 if who == "Heddle" and not on_gpu else 0.02)
        while time.perf_counter() < warm:
            seconds(run, library.wait, 1)
        repeats = max(1, int(0.01 / seconds(run, library.wait, 1)))
        times[who] = first, statistics.median(seconds(run, library.wait, repeats) for _ in range(ROUNDS))
        time.sleep(REST_SECONDS[on_gpu])
    return times


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("device", choices=["cuda", "threads"])
    parser.add_argument("workloads", nargs="*", help=f"some of {', '.join(WORKLOADS)}")
    parser.add_argument("--peers", type=lambda text: text.split(","), help="only these, with commas between")
    arguments = parser.parse_args()
    on_gpu = arguments.device == "cuda"
    peers = {}
    for who, make in (libraries.ON_GPU if on_gpu else libraries.ON_CPU).items():
        try:
            if arguments.peers is None or who in arguments.peers:
                peers[who] = make(on_gpu)
        except ImportError:
            print(f"{who} is skipped: it isn't installed")
    contenders = {"Heddle": libraries.heddle(on_gpu), **peers}

    speeds: dict[str, list[float]] = {who: [] for who in (*peers, "best")}
    firsts: dict[str, list[float]] = {who: [] for who in contenders}
    print(f"{'':18}{'first call':>12}{'later':>12}" + "".join(f"{who:>15}" for who in speeds))
    for name in arguments.workloads or WORKLOADS:
        times = measure(name, contenders, on_gpu)
        first, own = times["Heddle"]
        row = {who: later / own for who, (_, later) in times.items() if who in peers}
        row["best"] = min(row.values(), default=float("nan"))
        for who, speed in row.items():
            speeds[who].append(speed)
        for who, (took, _) in times.items():
            firsts[who].append(took)
        cells = "".join(f"{row[who]:15.2f}" if who in row else " " * 15 for who in speeds)
        print(f"{name:18}{first * 1e3:9.0f} ms{own * 1e6:9.1f} us{cells}", flush=True)

    means = {who: statistics.geometric_mean(each) for who, each in speeds.items() if each}
    print(f"{'geometric mean':42}" + "".join(f"{mean:15.2f}" for mean in means.values()))
    print(
        "first calls: "
        + ", ".join(f"{who} {statistics.geometric_mean(x) * 1e3:.0f} ms" for who, x in firsts.items() if x)
    )
    judged, goal = ("torch.compile", 1.1) if on_gpu else ("best", 2.5)
    mean, worst = means.get(judged, float("nan")), min(speeds["best"])
    is_met = mean >= goal and worst >= 0.7
    verdict = "met" if is_met else "MISSED"
    print(f"over {judged}: {mean:.2f}, target {goal}; worst {worst:.2f}, target 0.7: {verdict}")
    sys.exit(0 if is_met else 1)


main()
