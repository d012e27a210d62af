"""Users' text made safe to show. Every report passes it through here."""

import re

# Control characters drive a terminal, direction marks reorder what a reader sees, and a lone
# surrogate cannot be encoded.
_UNSAFE = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_MARKDOWN = re.compile(r"[\\`*\[\]|~$]|(?<![^\W_])_|_(?![^\W_])|^[-+#=]")
# An `@name` or `#12` in a pull request comment would notify someone or link an issue.
_MENTION = re.compile(r"(?<=@)(?=\w)|(?<=#)(?=\d)")


def inert(text: str) -> str:
    """Text that keeps its lines and tabs, with anything that could act written as an escape."""
    return _UNSAFE.sub(lambda found: found[0].encode("unicode_escape").decode(), text)


def one_line(text: object, width: int | None = None) -> str:
    line = " ".join(str(text).split())
    line = line if line.isprintable() else inert(line)
    return line if width is None or len(line) <= width else line[: width - 3].rstrip() + "..."


def markdown(text: object, width: int | None = None) -> str:
    line = _MARKDOWN.sub(r"\\\g<0>", one_line(text, width))
    line = line.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
    return _MENTION.sub("&#8203;", line)


def fenced(text: str, language: str = "") -> str:
    """A Markdown code block that its content cannot close."""
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    return f"{fence}{language}\n{text.rstrip()}\n{fence}"


def count(amount: int, noun: str, plural: str | None = None) -> str:
    return f"{amount:,} {noun if amount == 1 else plural or noun + 's'}"


def listed(names: list[str], most: int = 3) -> str:
    more = f" and {len(names) - most} more" if len(names) > most else ""
    return ", ".join(names[:most]) + more


def wrapped(line: str, width: int, first: str = "", rest: str = "") -> str:
    """Break one line at its spaces. A path or a command longer than the width stays whole."""
    lines, indent = [], first
    while len(indent) + len(line) > width:
        at = line.rfind(" ", 0, max(width - len(indent), 0) + 1)
        if (at := at if at > 0 else line.find(" ")) < 0:
            break
        lines.append(indent + line[:at])
        line, indent = line[at + 1 :], rest
    return "\n".join([*lines, indent + line])


def number(value: float | None, form: str = ".1f") -> str:
    """A missing figure is a dash, never a zero."""
    return "-" if value is None else format(value, form)


def interval(low: float | None, high: float | None, form: str = "+.0f") -> str:
    return "-" if low is None or high is None else f"{low:{form}} to {high:{form}}"
