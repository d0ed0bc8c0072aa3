"""The options of decoding: one record for the command, for Python and for the server."""

from pydantic import Field

from graph2text.settings.base import Checked, Training

MODEL_DEFAULTS = ("beam", "length_penalty", "break_loops", "lifting", "verify")  # a model's settings too


class DecodeOptions(Checked):
    """None stands for the model's own default."""

    beam: int | None = Field(default=None, ge=1)
    length_penalty: float | None = Field(default=None, ge=0, le=10)
    break_loops: bool | None = None
    lifting: bool | None = None
    verify: bool | None = None
    n_best: int = Field(default=1, ge=1, le=1000)
    faithful: bool = False
    sample: bool = False
    seed: int = Field(default=1, ge=0)
    temperature: float = Field(default=1.0, ge=0.01, le=100)
    top_p: float = Field(default=0.85, ge=0.01, le=1)
    batch_size: int | None = Field(default=None, ge=1)

    def with_defaults(self, settings: Training) -> "DecodeOptions":
        """With each option that was left open as the model's settings have it."""
        open_options = [name for name in MODEL_DEFAULTS if getattr(self, name) is None]
        return self.model_copy(update={name: getattr(settings, name, None) for name in open_options})
