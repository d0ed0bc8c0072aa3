"""The kinds of model. Outside their own folders, nothing else knows one from another."""

from graph2text.core.errors import UserError, option
from graph2text.kinds.backbone.kind import BACKBONE
from graph2text.kinds.interface import Kind
from graph2text.kinds.sequence.kind import SEQUENCE
from graph2text.kinds.tree.kind import TREE
from graph2text.settings import Preprocessing

KINDS = {kind.name: kind for kind in (SEQUENCE, TREE, BACKBONE)}
CODEC_FILES = tuple(dict.fromkeys(name for kind in KINDS.values() for name in kind.codec.files))


def kinds_for(settings: Preprocessing) -> list[Kind]:
    """Return the kinds that can train on a corpus with these settings. The first is the default."""
    kinds = [kind for kind in (TREE, SEQUENCE, BACKBONE) if kind.serves(settings)]
    if not kinds:
        raise UserError(f"{option('backbone')} is not for {option('task', settings.task)}.")
    return kinds


def kind_for(settings: Preprocessing, mode: str | None) -> Kind | None:
    """Return the kind of this mode that can train on such a corpus, or None."""
    return next((kind for kind in kinds_for(settings) if mode in (None, kind.mode)), None)
