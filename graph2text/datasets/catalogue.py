"""The corpora that `g2t fetch` offers. Each address names a commit, so that its bytes never change."""

from collections.abc import Callable
from typing import NamedTuple

from graph2text.datasets import splits
from graph2text.datasets.splits import SPLITS, Files

HOST = "https://raw.githubusercontent.com"


class Source(NamedTuple):
    path: str  # inside its corpus's `origin`
    size: int
    sha256: str


class Corpus(NamedTuple):
    title: str
    licence: str
    credit: str
    origin: str  # owner/repository/commit, and any folder
    sources: dict[str, Source]
    assemble: Callable[[Files], Files] = splits.as_published
    parser: str = ""  # the spaCy model that makes trees of its English text

    @property
    def files(self) -> list[str]:
        """What `assemble` gives. Each is stored with `.gz` after its name."""
        whole = "all" in self.sources
        return [f"{split}.amr" for split in SPLITS] if whole else list(self.sources)

    @property
    def size(self) -> int:
        return sum(source.size for source in self.sources.values())

    def address(self, source: Source) -> str:
        return f"{HOST}/{self.origin}/{source.path}"


CORPORA = {
    "amr/little-prince": Corpus(
        "The Little Prince 3.0",
        "Free public release, with no licence text",
        "Banarescu et al. 2013; USC/ISI, SDL, LDC and the University of Colorado",
        "flipz357/AMR-World/e088f76b928661a6028632dc7b0a4a0c419ba08a/data/reference_amrs",
        {
            "all": Source(
                "amr-bank-struct-v3.0.txt",
                689_852,
                "e01d58ff8b5bf086056d14bcac47bca83de8f2cd3b8f47532864e6a64138fdc9",
            ),
        },
        splits.little_prince,
    ),
    "amr/massive": Corpus(
        "MASSIVE-AMR, en-US",
        "CC BY-NC 4.0",
        "Regan et al. 2024; Amazon",
        "amazon-science/MASSIVE-AMR/c78c48e86d1bb6e05c8162cd6c14b04132f74f38/data",
        {
            "all": Source(
                "massive_amr.txt", 427_876, "b107b20f8947ce687e5ce44e3f2441085480022498b39c4f5afd493d858688ab"
            ),
            "partitions": Source(
                "massive_amr.jsonl",
                689_098,
                "e1fa9da446a19fa7790e49e294c7527757ef503b69a80940bcdb904fb59dab76",
            ),
        },
        splits.massive,
    ),
    "ud/en_ewt": Corpus(
        "English EWT, UD 2.3",
        "CC BY-SA 4.0",
        "Silveira et al. 2014; Stanford",
        "UniversalDependencies/UD_English-EWT/840796ca2a3e64adf50b4b122c4a3d4e47b68df5",
        {
            "train.conllu": Source(
                "en_ewt-ud-train.conllu",
                13_301_153,
                "0d3c2af34502b6a2f590a30b26353e3d08f5e3dc01a6edd9c78696f49e69f2b8",
            ),
            "dev.conllu": Source(
                "en_ewt-ud-dev.conllu",
                1_667_872,
                "9e0340da5b4ede956b52c4ad2b6ce2a3192c1c7e14d5addbd2f0679a41864432",
            ),
            "test.conllu": Source(
                "en_ewt-ud-test.conllu",
                1_661_693,
                "849d1814228f7b124daf22c1a1bd7428fcf6d2f3337698f714fe2ea7f0b7e600",
            ),
        },
    ),
    "ud/en_ewt_2.16": Corpus(
        "English EWT, UD 2.16",
        "CC BY-SA 4.0",
        "Silveira et al. 2014; Stanford",
        "UniversalDependencies/UD_English-EWT/4c89b5833a70aa5ed3a00bad2f23f57992cc7df8",
        {
            "train.conllu": Source(
                "en_ewt-ud-train.conllu",
                14_203_025,
                "3fb78e2b55482c8ee00caa653af436c88c9e5bc9a73ce26e4ae3ddc79d2b7e7b",
            ),
            "dev.conllu": Source(
                "en_ewt-ud-dev.conllu",
                1_805_545,
                "531a54ff90d6ab12201c5a50c3e78e6ddac4de69abc4bce5d275d3cd29efe2b6",
            ),
        },
    ),
    "ud/en_partut": Corpus(
        "English ParTUT, UD 2.3",
        "CC BY-NC-SA 4.0",
        "Bosco and Sanguinetti",
        "UniversalDependencies/UD_English-ParTUT/57aa95aeb9fa629ef41e4eceeeef8db60f980f7c",
        {
            "train.conllu": Source(
                "en_partut-ud-train.conllu",
                2_380_997,
                "9862d56b3803352f6be8d00e86538ca44a127ec452e12eebd75a20dac77dc9f7",
            ),
            "dev.conllu": Source(
                "en_partut-ud-dev.conllu",
                152_232,
                "92e2c542742ab9caa4624482cd49b9fa9f5baa3cce4e7f296bb504e969e2325a",
            ),
            "test.conllu": Source(
                "en_partut-ud-test.conllu",
                187_939,
                "b43d632679803cdcf6ed70140379e1d3895a0f866fd10819a8f9d69833537e7b",
            ),
        },
    ),
    "ud/fr_sequoia": Corpus(
        "French Sequoia, UD 2.3",
        "LGPL-LR",
        "Candito, Seddah, Perrier and Guillaume",
        "UniversalDependencies/UD_French-Sequoia/a8cbcfbe497daa34de3bc4b15c168234f76b74a7",
        {
            "train.conllu": Source(
                "fr_sequoia-ud-train.conllu",
                3_169_475,
                "7cde3c373d8931cc9b0740a02042f67b3b06ff8329008392820619bec7316a69",
            ),
            "dev.conllu": Source(
                "fr_sequoia-ud-dev.conllu",
                628_707,
                "2ff23b8ce87ffb97328bf99a5991a9463974e971353c467b4cf620677b48f10b",
            ),
            "test.conllu": Source(
                "fr_sequoia-ud-test.conllu",
                629_594,
                "059b37407b470244f9a1200f2e5d6d7ed3e7ce8d8b6ddde69320a2be8ab5f35f",
            ),
        },
    ),
    "ud/el_gdt": Corpus(
        "Greek GDT, UD 2.3",
        "CC BY-NC-SA 3.0",
        "Prokopidis",
        "UniversalDependencies/UD_Greek-GDT/eb631575cbe3661ebc580b6a47f0c7014359776b",
        {
            "train.conllu": Source(
                "el_gdt-ud-train.conllu",
                3_861_560,
                "cae228177bb0bd66dead330134d2294347e36781b1077601abae1f9ba47a7473",
            ),
            "dev.conllu": Source(
                "el_gdt-ud-dev.conllu",
                956_290,
                "65a5304e31c07c9f9646a7f86b5a92b3004144f9ec94e46d0ed7c2bd8961ca56",
            ),
            "test.conllu": Source(
                "el_gdt-ud-test.conllu",
                975_237,
                "efadc4dae0d189ec47a0b606f393bf626790581876249121095da0f50f018252",
            ),
        },
    ),
    "ud/ko_gsd": Corpus(
        "Korean GSD, UD 2.3",
        "CC BY-NC-SA 3.0 US",
        "McDonald, Nivre, Zeman, Choi, Han, Hwang and Chun",
        "UniversalDependencies/UD_Korean-GSD/89c6721430470d8a051a0594c08d50d1613e9daa",
        {
            "train.conllu": Source(
                "ko_gsd-ud-train.conllu",
                3_446_767,
                "deec476c41f3ccea91267feaeeeefbedae23a3dacf3aa16bf88242dc794ebecf",
            ),
            "dev.conllu": Source(
                "ko_gsd-ud-dev.conllu",
                727_020,
                "e5fb7a0fef26f7172751b2791112bbc9ae560940e4f1250b6a33f25716b5bbca",
            ),
            "test.conllu": Source(
                "ko_gsd-ud-test.conllu",
                708_451,
                "6ad3c3a8765b30e1e54359b9c5dc36f6daf1d6c40f73af5954ea83227598c42e",
            ),
        },
    ),
    "nmt/multi30k": Corpus(
        "Multi30k: English, German and Czech",
        "Non-commercial research and education",
        "Elliott et al. 2016; Barrault et al. 2018; Young et al. 2014",
        "multi30k/dataset/a3d2e0d26b56f3846f66a952536ffed4e401d05a/data/task1/raw",
        {
            "train.en": Source(
                "train.en.gz", 568_929, "d79cfa999dd4c51d2cb42499b6796d5a882c3a8a961923c25a898c90f8bbd56f"
            ),
            "train.de": Source(
                "train.de.gz", 637_044, "726e39b2fa9eb9ffb6dc763fb35a179f80fae06ffc5d28b6ace5faa883de28a6"
            ),
            "train.cs": Source(
                "train.cs.gz", 593_827, "a65adb8b32e3bc664f21ecba7a6e7f6950fd1f405e135f7c312faabdb6255077"
            ),
            "dev.en": Source(
                "val.en.gz", 21_650, "14f7d25ddd868909a9213e361768460edcacdd6ab9d1e77b92560dc10c10dc28"
            ),
            "dev.de": Source(
                "val.de.gz", 24_681, "f0cba2f995189cf5770f29a8a9a537a3ad3f51657ad873405082ff6863a5e75a"
            ),
            "dev.cs": Source(
                "val.cs.gz", 22_096, "b63226e05c4bd5dd6a42897d74b86a1b9d2c31498252c572b1ea7f7996927fcc"
            ),
            "test.en": Source(
                "test_2016_flickr.en.gz",
                21_077,
                "611d361c6334bc7246101d48097c13cf5c4413c5befc793cc629934359d532d9",
            ),
            "test.de": Source(
                "test_2016_flickr.de.gz",
                22_890,
                "9204244e408ccb38d2a55cfcd344df15005fc42a07a6e55ca6c52b6ababb8cc8",
            ),
            "test.cs": Source(
                "test_2016_flickr.cs.gz",
                22_572,
                "200a4a74cc9560f051924abb9803be008d1908d77f747e9141aeb86dfd2797f1",
            ),
        },
        parser="en_core_web_sm",
    ),
}
