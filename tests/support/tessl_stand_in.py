"""A stand-in for the `tessl` CLI, built from what is public about it. Every criterion passes in both arms.

It keeps its calls and runs under $HOME. While $HOME/hold exists, runs stay in progress.
"""

import json
import sys
from pathlib import Path

home, arguments = Path.home(), sys.argv[1:]
with open(home / "calls.jsonl", "a") as log:
    print(json.dumps(arguments), file=log)
print("A newer version is available.")

if (home / "no-credits").exists():
    print(json.dumps({"error": {"message": "Out of credits"}}))
    sys.exit(1)

if arguments[:2] == ["eval", "run"]:
    tile, run = Path(arguments[2]), f"run-{len(list(home.glob('run-*')))}"
    (scenario,) = (tile / "evals").iterdir()
    checklist = json.loads((scenario / "criteria.json").read_text())["checklist"]
    results = [{"name": each["name"], "score": each["max_score"], "max_score": each["max_score"]} for each in checklist]
    solutions = [{"id": run + arm, "variant": arm, "assessmentResults": results} for arm in ("baseline", "usage-spec")]
    attributes = {
        "model": arguments[arguments.index("--model") + 1],
        "scenarios": [{"path": f"evals/{scenario.name}", "solutions": solutions}],
        "uploaded": sorted(path.relative_to(tile).as_posix() for path in tile.rglob("*") if path.is_file()),
    }
    (home / run).write_text(json.dumps(attributes))
    print(json.dumps([{"evalRunId": run}]))
else:
    status = {"status": "in_progress" if (home / "hold").exists() else "completed"}
    print(
        json.dumps({"data": {"id": arguments[2], "attributes": json.loads((home / arguments[2]).read_text()) | status}})
    )
