"""Every setting, with its type, default and help. Presets change some of the defaults."""

from graph2text.settings.backbone import BackboneSettings, T5Shape
from graph2text.settings.base import LIMITS, SUBGRAPHS, Encoder, Training
from graph2text.settings.decoding import DecodeOptions
from graph2text.settings.preprocessing import Preprocessing
from graph2text.settings.resolving import Layer, build_settings, resolve
from graph2text.settings.sequence import Architecture, SequenceSettings
from graph2text.settings.tree import TreeSettings

__all__ = [
    "LIMITS",
    "SUBGRAPHS",
    "Architecture",
    "BackboneSettings",
    "DecodeOptions",
    "Encoder",
    "Layer",
    "Preprocessing",
    "SequenceSettings",
    "T5Shape",
    "Training",
    "TreeSettings",
    "build_settings",
    "resolve",
]
