"""Time mcsa beside its peers, and print a Markdown table: run.py BUILD 'GLOB|GLOB'"""
import fnmatch
import json
import re
import resource
import subprocess
import sys
import time
from pathlib import Path

import peer_jax
import peer_matplotlib
import peer_numba
import peer_numpy
import peer_pandas
import peer_polars
import peer_quantecon
import peer_ziggurat
from inputs import CORES
from jobs import JOBS, RECURSIONS

PEERS = [peer_numpy, peer_jax, peer_numba, peer_quantecon, peer_pandas, peer_matplotlib]
# These are shown for comparison, and left out of the ratios.
YARDSTICKS = [peer_polars, peer_ziggurat]
MOST_RUNS, ENOUGH_SECONDS = 7, 2
CLAIMS = 100


def best_of(run):
    """The fastest (seconds, answer) of several runs. The first may include compiling."""
    runs, began = [run()], time.perf_counter()
    while len(runs) < MOST_RUNS and time.perf_counter() - began < ENOUGH_SECONDS:
        runs.append(run())
    return min(runs, key=lambda timed: timed[0])


def time_call(call):
    def run():
        began = time.perf_counter()
        answer = call()
        return time.perf_counter() - began, answer
    return best_of(run)


def output_of(*command):
    done = subprocess.run(list(map(str, command)), stdout=subprocess.PIPE)
    if done.returncode not in (0, 1):
        sys.exit(f"{command} failed")
    return done.stdout


def time_program(program, job):
    """A C program times itself, and prints nothing for work that it does not do."""
    words = [job.kind, getattr(job, "count", 0), getattr(job, "steps", 0)]
    words += [job.file] if hasattr(job, "file") else []
    if output_of(program, *words[:1], 1, 1, *words[3:]):
        return best_of(lambda: tuple(map(float, output_of(program, *words).split())))


def time_peers(build, job):
    timed = {"GSL": time_program(build / "tools/bench/peer_gsl", job)}
    for peer in PEERS + YARDSTICKS:
        if call := getattr(peer, getattr(job, "work", job.kind), lambda _: None)(job):
            seconds, answer = time_call(call)
            timed[peer.NAME] = seconds, getattr(job, "score", float)(answer)
    return {name: result for name, result in timed.items() if result}


def milliseconds(seconds):
    return f"{float(f'{1000 * seconds:.3g}'):,g}"


def table_row(build, name, job):
    command, _ = time_call(lambda: output_of(build / "mcsa", *job.command))
    ours, tolerance = job.answer(json.loads(output_of(build / "mcsa", *job.command, "--json")))
    library, peers = time_program(build / "tools/bench/library", job), time_peers(build, job)
    for who, (_, answer) in {**peers, "the library": library or (0, ours)}.items():
        if not abs(answer - ours) <= tolerance:
            sys.exit(f"{name}: {who} gives {answer}, and the command {ours}")
    aside = {peer.NAME: peers.pop(peer.NAME)[0] for peer in YARDSTICKS if peer.NAME in peers}
    fastest = min(seconds for seconds, _ in peers.values())
    # The command has to read its model, so against it a peer is charged for reading too.
    reads = job.kind in ("solve", "episodes", "mc_basic", "control")
    reading = time_call(peer_pandas.read(job))[0] if reads else 0
    times = ", ".join(f"{who} {milliseconds(seconds)}"
                      for who, (seconds, _) in sorted(peers.items(), key=lambda p: p[1][0]))
    times += "".join(f" ({who} {milliseconds(seconds)})" for who, seconds in aside.items())
    direct = [milliseconds(library[0]), f"**{fastest / library[0]:.1f}**"] if library else ["", ""]
    return [name, times + (f"; reading {milliseconds(reading)}" if reads else ""),
            milliseconds(command), f"**{(fastest + reading) / command:.1f}**", *direct]


def processor_seconds(*command):
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    output_of(*command)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def verify_when_busy(mcsa):
    """Beside one endless loop for each core, the processor time of all threads over that of one."""
    loop = ["timeout", "300", "sh", "-c", "while :; do :; done"]
    loops = [subprocess.Popen(loop) for _ in range(CORES)]
    try:
        ratio = processor_seconds(mcsa, "verify") / processor_seconds(mcsa, "verify", "--threads=1")
    finally:
        for running in loops:
            running.terminate()
    return f"{ratio:.2f} times the processor time of one thread"


def wall_time(*arguments):
    return lambda mcsa: milliseconds(time_call(lambda: output_of(mcsa, *arguments))[0]) + " ms"


def manuscript(mcsa):
    """The first statements of the corpora of ordinary claims."""
    text, count = "", 0
    for name in ("chapter.md", "textbook.md"):
        corpus = (Path(__file__).parents[1] / "typed/corpus" / name).read_text()
        for block in re.findall(r"^```\{\.mcsa.*?^```$", corpus, re.M | re.S):
            statements = len(re.findall(r"^(claim|refute) ", block, re.M))
            if count + statements <= CLAIMS:
                text += re.sub(r"#[^ }]+", f"#block{count}", block, count=1) + "\n\n"
                count += statements
    file = mcsa.parent / "bench/inputs/manuscript.md"
    file.write_text(text)
    return wall_time("check", file)(mcsa)


def by_theorem(mcsa):
    command = ["check", RECURSIONS, "--only=sine"]
    basis = json.loads(output_of(mcsa, *command, "--json"))["claims"][0]["basis"]
    return wall_time(*command)(mcsa) + ("" if basis == "theorem" else f", but by {basis}")


WITHOUT_PEERS = {
    "verify": wall_time("verify"),
    "verify on a busy machine": verify_when_busy,
    "check momentum, to k = 1e4": wall_time("check", RECURSIONS, "--only=momentum", "--steps=1e4"),
    "check momentum": wall_time("check", RECURSIONS, "--only=momentum"),
    "check Adam": wall_time("check", RECURSIONS, "--only=adam"),
    "check Q-learning": wall_time("check", RECURSIONS, "--only=q_learning"),
    "check, a verdict by theorem": by_theorem,
    f"check, a manuscript of {CLAIMS} claims": manuscript,
}


def chosen(names, patterns):
    return [name for name in names
            if any(fnmatch.fnmatch(name, glob) for glob in (patterns or "*").split("|"))]


def main(build, pattern):
    folder = Path(build) / "bench/inputs"
    folder.mkdir(parents=True, exist_ok=True)
    print("| Work | Peers (ms) | Command (ms) | Ratio | Library (ms) | Ratio |")
    print("|---|---|--:|--:|--:|--:|")
    for name in chosen(JOBS, pattern):
        make, *sizes = JOBS[name]
        print("|", " | ".join(table_row(Path(build), name, make(folder, *sizes))), "|", flush=True)
    print("\n| Work | Command |\n|---|--:|")
    for name in chosen(WITHOUT_PEERS, pattern):
        print(f"| {name} | {WITHOUT_PEERS[name](Path(build) / 'mcsa')} |", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
