"""What a solver produced, where it was kept."""

import os

from tilecurate import limits
from tilecurate.model.runs import Run
from tilecurate.readers.files import Files

REPLY_FILE = "_reply.md"
# A harness's own records name the arm or hold scores, which a blind judge must not see.
_BOOKKEEPING = {"grading.json", "timing.json", "metrics.json", "eval_metadata.json", "transcript.md"}
_MOST_FILES = 200


def read_outputs(run: Run, files: Files) -> dict[str, str]:
    """Each text file by its name. Empty when nothing was kept."""
    if not run.outputs:
        return {REPLY_FILE: run.answer} if run.answer else {}
    return read_output_folder(run.outputs, files, own=bool(run.stored_at))


def read_output_folder(top: str, files: Files, own: bool) -> dict[str, str]:
    found = {}
    for path in [path for folder in files.walk(top) for path in folder.paths()][:_MOST_FILES]:
        name = path[len(top) + 1 :]
        if (own or name not in _BOOKKEEPING) and os.path.getsize(path) <= limits.OUTPUT_BYTES:
            text = files.text(path)
            found[name] = "(binary file)" if "\0" in text else text
    return found
