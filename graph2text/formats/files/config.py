"""Settings in a TOML file."""

import re

import tomli

from graph2text.core.errors import UserError
from graph2text.formats.files.lines import read_lines, whole
from graph2text.settings import Layer

KEY = re.compile(r"""[\s\["']*([\w-]+)""")


def read_config(path: str) -> Layer:
    return parse_config(whole(read_lines(path, remedy="save it as UTF-8"), path), path)


def parse_config(text: str, path: str) -> Layer:
    try:
        values = tomli.loads(text)
    except tomli.TOMLDecodeError as error:
        is_value = error.msg == "Invalid value"
        hint = "; put a word in straight quotes, and write true or false" if is_value else ""
        line = min(error.lineno, text.count("\n"))
        raise UserError(f"this is not valid TOML: {error.msg}{hint}", path, line) from None
    except (RecursionError, ValueError):
        raise UserError("a value here is nested too deeply or is too long to be a setting", path) from None
    keys = [
        (match[1], number) for number, line in enumerate(text.split("\n"), 1) if (match := KEY.match(line))
    ]
    return Layer(values, path, dict(reversed(keys)))
