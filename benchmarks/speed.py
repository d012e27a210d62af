"""Time every command as a whole process, and `triage` against skill-eval-harness 0.6.0's `audit-manifest`.

    python benchmarks/speed.py [--repeats N] [--seed N] [--only WORD]

Needs ../shared. The peer is installed under .tools/ on first use. Each figure is the median of the repeats, after
one call that warms the disk cache; commands that are compared take turns. Memory is the largest process's peak.
"""

import argparse
import compileall
import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

ROOT = Path(__file__).resolve().parents[1]
SHARED = ROOT.parent / "shared"
PEER = ROOT / ".tools" / "peer"
OURS = str(Path(sys.executable).with_name("tilecurate"))
FLOOR = ["--floor", "floor-model"]
# Scenarios, and runs in each arm.
SUITES = {16: 2, 200: 5, 2000: 5}
CRITERIA = 5


def once(command, before):
    before()
    began = time.perf_counter()
    process = subprocess.Popen(command, cwd="/", stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if os.waitstatus_to_exitcode(status) not in (0, 1):
        sys.exit(f"failed: {command}")
    return time.perf_counter() - began, usage.ru_maxrss / 1024


class Timer:
    def __init__(self, repeats, only):
        self.repeats, self.only = repeats, only

    def __call__(self, commands, peer=None, before=lambda: None):
        commands = {name: [OURS, *map(str, words)] for name, words in commands.items() if self.only in name}
        commands |= peer if peer and commands else {}
        rounds = [[once(command, before) for command in commands.values()] for _ in range(self.repeats + 1)][1:]
        seconds = [median(seconds for seconds, _ in column) for column in zip(*rounds, strict=True)]
        for name, taken, (_, memory) in zip(commands, seconds, rounds[0], strict=True):
            ratio = f"{seconds[-1] / taken:.1f} times as fast" if peer and name not in peer else ""
            print(f"| {name} | {taken:.2f} s | {memory:.0f} MB | {ratio} |", flush=True)


def install_peer():
    if not (PEER / "bin/skill-benchmark").exists():
        subprocess.run([sys.executable, "-m", "venv", PEER], check=True)
        subprocess.run([PEER / "bin/pip", "install", "--quiet", "skill-eval-harness==0.6.0"], check=True)


def time_suite(timer, folder, size, seed):
    arguments = map(str, (folder, size, SUITES[size], CRITERIA, seed))
    subprocess.run([sys.executable, SHARED / "tools/make_suite.py", *arguments], check=True)
    tessl = [folder / "tile", "--results", folder / "tessl.json", *FLOOR]
    creator = [folder / "skill", "--results", folder / "workspace/iteration-1", "--solver", FLOOR[1], *FLOOR]
    peer = [PEER / "bin/skill-benchmark", "audit-manifest", folder / "evals/shared-benchmark.json"]
    peer += ["--runs", folder / "runs", "--out", folder / "audit.json"]
    timer(
        {f"{size}: triage, Tessl": ["triage", *tessl], f"{size}: triage, skill-creator": ["triage", *creator]},
        {f"{size}: the peer": peer} if size < 2000 else None,
    )
    others = ["triage --format json", "triage --format markdown", "triage --format html", "triage --diff", "audit"]
    others += ["audit --format html", "recheck --dry-run", "verify --dry-run"]
    timer({f"{size}: {name}": [name.split()[0], *tessl, *name.split()[1:]] for name in others})
    timer({f"{size}: {name}": [*name.split(), folder / "tile"] for name in ("review", "review --format sarif")})


def time_branches(timer, folder):
    """200 copies of the example's leaking scenario, each of which gets a branch."""
    example = ROOT / "examples/shipping"
    shutil.copytree(example / "skills", folder / "skills")
    for number in range(200):
        shutil.copytree(example / "evals/index-customer-emails", folder / f"evals/s{number}")
    rows = (f"s{number},{arm},100\n" for number in range(200) for arm in ("baseline", "with-context"))
    (folder / "results.csv").write_text("scenario,arm,score\n" + "".join(rows))
    git = ["git", "-C", folder, "-c", "user.name=Benchmark", "-c", "user.email=benchmark@example.com"]
    for step in (["init", "-q"], ["add", "."], ["commit", "-qm", "Tile"]):
        subprocess.run([*git, *step], check=True)
    branches = folder / ".git/refs/heads/tilecurate"
    timer(
        {"200 branches": ["triage", folder, "--branches"]}, before=lambda: shutil.rmtree(branches, ignore_errors=True)
    )
    timer({"200 branches, already written": ["triage", folder, "--branches"]})
    timer({"200: review --base": ["review", folder, "--base", "HEAD"], "200: lock": ["lock", folder]})


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--repeats", type=int, default=5)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--only", default="", help="time only the rows whose name holds this")
    args = parser.parse_args()
    install_peer()
    compileall.compile_dir(ROOT / "src", quiet=1)
    timer, data = Timer(args.repeats, args.only), SHARED / "data"
    print("| Scenarios: command | Time | Memory | Against the peer |\n|---|--:|--:|---|")
    with tempfile.TemporaryDirectory() as scratch:
        for size in SUITES:
            time_suite(timer, Path(scratch, str(size)), size, args.seed)
        time_branches(timer, Path(scratch, "branches"))
    timer({"audit, the study's 192 runs": ["audit", "--results", data / "paper/decisions.csv"]})
    for name in (
        "tiles/coralogix__cx-skills",
        "tiles/igmarin__elixir-phoenix-skills",
        "skill-creator/raddue__crucible",
    ):
        timer({f"{command}, {name.partition('__')[2]}": [command, data / name] for command in ("triage", "review")})


if __name__ == "__main__":
    main()
