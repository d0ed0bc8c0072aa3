"""A model's networks in memory, and which options they can obey."""

import tempfile
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import torch

from graph2text.api.arguments import File, choice
from graph2text.api.opening import LoadOptions, OtherModeNeeded
from graph2text.core import storage, trust
from graph2text.core.devices import choose_device
from graph2text.core.errors import UserError, option
from graph2text.core.memory import enough_memory
from graph2text.kinds.interface import Codec, Generator
from graph2text.kinds.registry import CODEC_FILES, KINDS, kind_for
from graph2text.models import folder as model_folder
from graph2text.models.cache import load_in_int8
from graph2text.models.folder import MANIFEST, WEIGHTS, ModelConfig
from graph2text.models.locate import locate, rounds_by_default
from graph2text.nn.network import Network
from graph2text.nn.packed import is_x86
from graph2text.settings.decoding import MODES, DecodeOptions

ModelFiles = dict[str, bytes]  # of one model, by name


@dataclass(frozen=True, eq=False)
class LoadedModel:
    """One network, or those of an ensemble. A pickle of it holds the models' files, and no paths."""

    folders: Sequence[Path]
    checksums: Sequence[dict[str, str]]  # of each model's files when it was loaded, by name
    options: LoadOptions
    rounds: bool  # whether `auto` means int8 where the device has it
    precision: str  # with `auto` settled
    config: ModelConfig
    networks: Sequence[Network]
    generator: Generator
    warnings: set[str] = field(default_factory=set)  # kinds of warning that were given, so each comes once
    # A model from a pickle has no folders, so it keeps its files' contents.
    files: Sequence[ModelFiles] = field(default=(), repr=False)

    @classmethod
    def open(cls, models: Sequence[File], rounds: bool = False, **keywords: Any) -> "LoadedModel":
        """The keywords are the fields of `LoadOptions`. `rounds` treats folders as ready models' copies."""
        device, parser, precision, language_model = options = LoadOptions(**keywords)
        folders = [locate(model) for model in models]
        for folder in folders:
            _require_utf8(folder)
        checksums = [storage.checksums(folder, (MANIFEST, WEIGHTS, *CODEC_FILES)) for folder in folders]
        place, rounds = choose_device(device), rounds or all(map(rounds_by_default, models))
        if precision == "auto":
            precision = "int8" if rounds and is_x86(place) else "fp32"
        with enough_memory("this model is too large to load here"), torch.random.fork_rng(devices=[]):
            loaded = [_load(*model, place, precision) for model in zip(folders, checksums, strict=True)]
            configs, networks = [config for config, _ in loaded], [network for _, network in loaded]
            config = configs[0]
            if len(folders) > 1:
                _require_ensemble(configs, folders)
            if parser is not None:
                config = replace(config, codec=_with_parser(config.codec, parser, folders[0]))
            generator = config.kind.generator(config.codec, networks)
            if language_model is not None:
                _require_option(config, "language_model", option("language_model"), folders[0])
                generator.rescore_with(language_model)
        return cls(folders, checksums, options, rounds, precision, config, networks, generator)

    @property
    def codec(self) -> Codec:
        return self.config.codec

    def resolve(self, options: DecodeOptions) -> DecodeOptions:
        """Refuse the options that this model cannot obey, and fill in its defaults."""
        config, folder = self.config, self.folders[0]
        for name, spelt in options.requests.items():
            self.codec.task.require_option(name, spelt, folder)
            _require_option(config, name, spelt, folder)
        choice("mode", options.mode, MODES)
        if options.mode not in (None, config.kind.mode):
            cause = f"this model is not of {option('mode', options.mode)}"
            raise _other_mode(config, str(options.mode), cause, folder)
        return options.with_defaults(config.settings)

    def __reduce__(self) -> tuple[Any, ...]:
        return _unpickle, (self.files or self._read_files(), self.rounds, self.options._asdict())

    def _read_files(self) -> list[ModelFiles]:
        found = []
        for folder, checksums in zip(self.folders, self.checksums, strict=True):
            found.append(
                {name: (folder / name).read_bytes() for name in checksums if (folder / name).is_file()}
            )
            if storage.checksums(folder, checksums) != checksums:
                cause = "this model has changed since it was loaded"
                raise UserError(f"{cause}; load it again to pickle it", folder)
        return found


def _load(
    folder: Path, checksums: dict[str, str], device: torch.device, precision: str
) -> tuple[ModelConfig, Network]:
    if precision == "int8" and is_x86(device):
        config, network = load_in_int8(folder, checksums)
    else:
        config, network = model_folder.load(folder, device)
        network.optimize_for_inference(precision)
    if precision != "fp32":
        _require_option(config, "precision", option("precision", precision), folder)
    return config, network


def _unpickle(models: Sequence[ModelFiles], rounds: bool, keywords: dict[str, Any]) -> LoadedModel:
    with tempfile.TemporaryDirectory(prefix="g2t-model-", ignore_cleanup_errors=True) as scratch:
        folders = [Path(scratch, str(i)) for i in range(len(models))]
        for folder, files in zip(folders, models, strict=True):
            folder.mkdir()
            for name, content in files.items():
                (folder / name).write_bytes(content)
        return replace(LoadedModel.open(folders, rounds, **keywords), files=models)


def _require_utf8(folder: Path) -> None:
    """Refuse a path that is not UTF-8, as safetensors cannot open it."""
    try:
        str(folder).encode()
    except UnicodeEncodeError:
        raise UserError("this folder's name is not UTF-8; rename it", folder) from None


def _require_option(config: ModelConfig, name: str, spelt: str, folder: Path) -> None:
    """Refuse an option that only other kinds obey. Every kind obeys an option that none lists."""
    modes = [kind.mode for kind in KINDS.values() if name in kind.options]
    if modes and name not in config.kind.options:
        raise _other_mode(
            config, modes[0], f"{spelt} is only for models of {option('mode', modes[0])}", folder
        )


def _other_mode(config: ModelConfig, mode: str, cause: str, folder: Path) -> UserError:
    if not kind_for(config.codec.settings, mode):
        return UserError(cause, folder)
    error = OtherModeNeeded(cause, folder)
    error.mode = mode
    return error


def _require_ensemble(configs: Sequence[ModelConfig], folders: Sequence[Path]) -> None:
    for config, folder in zip(configs, folders, strict=True):
        _require_option(config, "ensemble", option("ensemble"), folder)
        if config.codec.identity() != configs[0].codec.identity():
            cause = f"this model's vocabulary is not that of {folders[0]}; train both on one prepared corpus"
            raise UserError(f"{cause}, or prepare the second with {option('start')}", folder)


def _with_parser(codec: Codec, parser: str, folder: Path) -> Codec:
    if not codec.takes_parser:
        cause = "is for a translation model that was trained on parsed sentences"
        raise UserError(f"{option('parser')} {cause}", folder)
    trust.grant(parser)
    return codec.with_settings(codec.settings.model_copy(update={"parser": parser}))
