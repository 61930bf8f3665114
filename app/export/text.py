"""Makes text that someone typed safe to share, and to open in a spreadsheet."""

import re
from collections.abc import Callable, Iterable
from functools import partial

REMOVED = "[removed]"
# An ID this long cannot be part of a word by chance.
UNMISTAKABLE_LENGTH = 12

# A spreadsheet that splits at semicolons or tabs also starts a cell after those, and on each line.
_CELL_START = r"(^|[;\t\n])"
_FORMULA = r"([ ']*[-=+@])"
# The pattern and replacement that undo `guarded`.
UNGUARD = (f"{_CELL_START}'{_FORMULA}", r"\1\2")


def guarded(text: str) -> str:
    """With a ' before all that could run as a formula."""
    if re.fullmatch(r"[-+]\d+(\.\d+)?", text):
        return text
    return re.sub(_CELL_START + _FORMULA, r"\1'\2", re.sub("\r\n?", "\n", text))


def remover_of(ids: Iterable[str]) -> Callable[[str], str]:
    """People paste their recruiter's ID into a comment box, to be sure of their pay."""
    patterns = [
        re.escape(one)
        if len(one) >= UNMISTAKABLE_LENGTH
        else rf"(?<![^\W_]){re.escape(one)}(?![^\W_])"
        for one in sorted(ids, key=len, reverse=True)
        # A label such as 25 is far more likely to be an age.
        if len(one) >= (4 if one.isdecimal() else 2)
    ]
    return partial(re.compile("|".join(patterns) or "(?!)", re.IGNORECASE).sub, REMOVED)
