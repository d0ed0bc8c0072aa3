"""Made-up stand-ins for the corpora and the backbone that recipes and benchmarks name."""

import gzip
import json

import pytest

from graph2text.datasets.samples import amr, pairs

AMR_CORPORA = (
    "little-prince bio massive bio-2015 wiser-dialogue qald9 scout para-silver sts-silver sick-silver"
)


def amr_corpora():
    sample = amr.sample(220)
    for name in AMR_CORPORA.split():
        yield f"amr/{name}/train.amr.gz", amr.as_file(sample[100:], "train")
        yield f"amr/{name}/dev.amr.gz", amr.as_file(sample[:100], "dev")


def kg_corpora():
    """The tables go under the names of other formats, as a reader never trusts a name."""
    people = pairs.biographies(400)
    facts = [
        (subject.replace("_", " "), name, value.replace("_", " "))
        for triples, _ in people
        for subject, name, value in triples
        if name in pairs.FACTS
    ]
    singles = [
        {"in": f"<head> {subject} <rel> {name} <tail> {value}", "out": f"{subject} {words.format(value)}."}
        for subject, name, value in facts
        for words in [pairs.FACTS[name]]
    ]
    labelled = [
        {"rdf": [[*triple, "no" if i else "yes"] for i, triple in enumerate(triples)], "sen": text, "hal": 1}
        for triples, text in people[:8]
    ]
    entities = [{"entity": subject, "properties": [[name, value]]} for subject, name, value in facts[:2]]
    yield "webnlg/v3.0-en/train.tar.gz", pairs.as_table(people[250:])
    yield "webnlg/v3.0-en/dev.tar.gz", pairs.as_table(people[:250])
    yield "kg/rel2text/train.json.gz", json.dumps({"data": singles[150:]})
    yield "kg/rel2text/dev.json.gz", json.dumps({"data": singles[:150]})
    yield "kg/chimera-labels/one.json.gz", json.dumps(labelled)
    yield "kg/quintd-wikidata/dev.json.gz", json.dumps(entities)
    yield "tables/index.tsv", "file\tsubject column\ntowns.csv\tname\n"
    yield "tables/towns.csv", "name,population\n" + "".join(f"Town {n},{n}00\n" for n in range(1, 41))
    yield "kg/company/dev.jsonl.gz", pairs.as_table(people[:2])
    yield "kg/dbpedia-long/dev.xml.gz", pairs.as_table(people[:8])


@pytest.fixture(scope="session")
def toy(files, trees, tmp_path_factory):
    """A folder with a few items of each task, a tiny T5 in `t5`, and the benchmarks' `corpora`."""
    from test_backbone import make_backbone
    from transformers import AutoTokenizer

    folder, conllu = tmp_path_factory.mktemp("toy"), (trees / "dev.conllu").read_text(encoding="utf-8")
    german = "".join(f"Der Otter schläft {count} Mal.\n" for count in range(20))
    english = "".join(f"The otter sleeps {count} times.\n" for count in range(20))
    corpora = dict([*amr_corpora(), *kg_corpora()]) | {"ud/en_ewt_2.16/train.conllu.gz": conllu}
    for split in ("train", "dev"):
        sides = {"en.conllu": conllu, "en": english, "de": german}
        corpora |= {f"nmt/multi30k/{split}.{side}.gz": text for side, text in sides.items()}
    contents = {"amr": (files / "dev.amr").read_text(encoding="utf-8"), "sr": conllu, "nmt": conllu}
    contents |= {"german": german, "kg": pairs.as_table(pairs.biographies(20))}
    contents |= {"amr.gz": contents["amr"], "sr.gz": conllu}
    for name, text in (contents | {f"corpora/{name}": text for name, text in corpora.items()}).items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(gzip.compress(text.encode()) if name.endswith(".gz") else text.encode())
    t5 = make_backbone(folder / "t5", decoder_layers=2)  # transformers cannot generate with unequal stacks
    AutoTokenizer.from_pretrained(t5, pad_token="<pad>").save_pretrained(t5)  # plain_t5.py pads with it
    return folder
