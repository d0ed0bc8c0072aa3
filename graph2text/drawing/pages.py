"""An HTML page in one file, with the styles and the script that all our pages share."""

import base64
import fnmatch
import hashlib
from importlib.resources import files
from typing import Any

import jinja2

from graph2text import __version__
from graph2text.drawing import svg


def render(package: str, name: str, **values: Any) -> str:
    """From `templates/NAME.html`, `.css` and `.js` in `package`. The template extends our `page.html`.

    Any scripts `NAME.PART.js` come before `NAME.js`.
    The page's policy lets no other script run, so that a user's text could not, even if it became markup.
    """
    names = sorted(file.name for file in files(package).joinpath("templates").iterdir())
    parts = [*fnmatch.filter(names, f"{name}.*.js"), f"{name}.js"]
    script = _read(__package__, "page.js") + "".join(_read(package, part) for part in parts)
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader(__package__),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
    )
    environment.policies["json.dumps_kwargs"] = {"sort_keys": False}
    return environment.from_string(_read(package, f"{name}.html")).render(
        style=svg.STYLE + _read(__package__, "page.css") + _read(package, f"{name}.css"),
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        version=__version__,
        **values,
    )


def _read(package: str, name: str) -> str:
    return files(package).joinpath(f"templates/{name}").read_text(encoding="utf-8")
