"""The one exception that users are meant to see, and the wording of messages."""


class CrosscorefError(Exception):
    """A fault in the input or set-up. Its message is one line: file, place and cause."""


def first_line(error: BaseException) -> str:
    """The gist of another library's exception."""
    lines = str(error).strip().splitlines()
    return lines[0] if lines else type(error).__name__


def counted(number: int, noun: str) -> str:
    plural = f"{noun[:-1]}ies" if noun.endswith("y") else f"{noun}s"
    return f"{number:,} {noun if number == 1 else plural}"


def and_more(number: int) -> str:
    """Follows a list that leaves this many out."""
    return f" and {number:,} more" if number > 0 else ""
