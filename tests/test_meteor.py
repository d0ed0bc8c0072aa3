import json
import shutil
import subprocess

import pytest
from conftest import INPUTS, g2t

from graph2text.evaluation import meteor

pytestmark = pytest.mark.skipif(not shutil.which("java"), reason="METEOR needs Java")

OUTPUTS = ["Die Häuser sind groß.", "Der Otter öffnet das Tor.", "", "a ||| b la casa de los gatos", "nic"]
REFERENCES = [
    ["Das Haus ist groß.", "Die großen Häuser."],
    ["Ein Tor geht auf.", "Der Otter öffnet das Tor."],
    ["Il pleut.", "Prší."],
    ["les casas de le gato", "b ||| a"],
    ["etwas", "rien"],
]
REF = INPUTS / "text" / "ref.txt"


def write(path, lines):
    path.write_text("".join(line + "\n" for line in lines), encoding="utf-8")
    return path


@pytest.mark.parametrize("language", ["cs", "de", "es", "fr"])
def test_the_score_is_the_programs_own(tmp_path, language):
    outputs = write(tmp_path / "outputs", OUTPUTS)
    flags = [f"--ref={write(tmp_path / str(i), [texts[i] for texts in REFERENCES])}" for i in range(2)]
    result = g2t("evaluate", outputs, *flags, "--metrics=meteor", "--meteor-language", language, "--json")
    assert "without paraphrases" in result.stderr
    interleaved = write(tmp_path / "all", [text for texts in REFERENCES for text in texts])
    code, modules = ("cz", "exact") if language == "cs" else (language, "exact stem")
    command = ["java", "-jar", meteor._find(None), outputs, interleaved, "-l", code, "-m", modules]
    theirs = subprocess.run([*command, "-norm", "-r", "2", "-q"], capture_output=True, check=True).stdout
    assert json.loads(result.stdout)["meteor"]["score"] == pytest.approx(100 * float(theirs))


@pytest.mark.slow
def test_english_with_all_four_modules(tmp_path):
    """The figure is that of `java -jar meteor-1.5.jar OUTPUTS REFERENCES -l en -norm`."""
    outputs = [
        "The big cats are sitting on a mat.",
        "A great deal of work is done, for example here.",
        "It shut.",
    ]
    references = [
        "The large cat sat on the mat.",
        "A lot of work is carried out, for instance here.",
        "It shut.",
    ]
    paths = write(tmp_path / "outputs", outputs), write(tmp_path / "references", references)
    flags = "--ref", paths[1], "--compare", paths[1], "--metrics", "meteor", "--confidence", "--json"
    result = json.loads(g2t("evaluate", paths[0], *flags).stdout)["meteor"]
    assert result["score"] == pytest.approx(46.985675)
    assert result["interval"][0] < result["score"] < result["compare"]["score"] == pytest.approx(100)
    assert "modules:exact+stem+synonym+paraphrase" in result["signature"]


def test_what_is_missing_is_named(tmp_path, monkeypatch):
    def refusal(*flags):
        return g2t("evaluate", REF, "--ref", REF, "--metrics", "meteor", *flags, ok=False).stderr

    assert "no such file" in refusal("--meteor-jar", tmp_path / "meteor-1.5.jar")
    assert "could not run this as Meteor 1.5" in refusal("--meteor-jar", REF)
    monkeypatch.setenv("PATH", str(tmp_path))
    assert "METEOR needs Java" in refusal()
    monkeypatch.setattr("importlib.util.find_spec", lambda name: None)
    assert "graph2text[meteor]" in refusal()
