import json
import statistics
import tracemalloc
from unicodedata import normalize

import pytest
import sacrebleu
from checkers import checker, no_checker  # noqa: F401
from conftest import INPUTS, g2t
from helpers import parse, random_graph
from sacrebleu.significance import PairedTest

from graph2text import evaluate
from graph2text.core.errors import UserError
from graph2text.core.shape import shape
from graph2text.datasets.samples.amr import as_file, sample

TEXT = INPUTS / "text"


def scores(hyp, *arguments):
    return json.loads(g2t("evaluate", hyp, *arguments, "--json").stdout)


def write(path, lines):
    path.write_text("".join(line + "\n" for line in lines), encoding="utf-8")
    return path


@pytest.mark.parametrize(
    "name, bleu",
    [
        ("ref", 100),
        ("hyp-bom-crlf-no-final-newline", 72.46),
        ("hyp-separators-inside-lines", 72.46),
        ("hyp-empty-line", 32.99),
        ("hyp-sr-blocks", 72.46),
    ],
)
def test_known_scores(name, bleu):
    assert round(scores(TEXT / f"{name}.txt", "--ref", TEXT / "ref.txt")["bleu"]["score"], 2) == bleu


def test_unequal_files_are_refused():
    short, ref = TEXT / "hyp-too-few-lines.txt", TEXT / "ref.txt"
    assert (
        f"{short}: this has 2 items but {ref} has 3" in g2t("evaluate", short, "--ref", ref, ok=False).stderr
    )
    assert (
        f"{ref}: this has 3 items but {short} has 2" in g2t("evaluate", ref, "--ref", short, ok=False).stderr
    )
    assert "has 2 items" in g2t("evaluate", ref, "--ref", ref, "--ref", short, ok=False).stderr
    assert "has 2 items" in g2t("evaluate", ref, "--ref", ref, "--compare", short, ok=False).stderr


def test_a_block_without_text_is_refused():
    hyp = TEXT / "hyp-sr-block-without-text.txt"
    assert (
        f"{hyp}:4: block 2 has no text line"
        in g2t("evaluate", hyp, "--ref", TEXT / "ref.txt", ok=False).stderr
    )


def test_chinese():
    arguments = TEXT / "hyp-zh.txt", "--ref", TEXT / "ref-zh.txt"
    assert round(scores(*arguments, "--tokenize", "zh")["bleu"]["score"], 2) == 65.61
    assert "--tokenize zh" in g2t("evaluate", *arguments).stderr
    assert not g2t("evaluate", *arguments, "--tokenize", "zh").stderr


def test_blank_lines_at_the_end(tmp_path):
    ref, padded = write(tmp_path / "r", ["a b c d", "e f"]), write(tmp_path / "p", ["a b c d", "e f", "", ""])
    assert scores(padded, "--ref", ref) == scores(ref, "--ref", padded) == scores(ref, "--ref", ref)
    assert scores(write(tmp_path / "e", ["a b c d", ""]), "--ref", ref)["chrf++-sentence"]["score"] == 50


def test_scores_are_sacrebleus_and_a_blank_reference_is_none(tmp_path):
    hyp, first, second = (
        ["The cat sat on it.", "a"],
        ["the cat sat on a mat.", "A dog ran far."],
        ["A cat sat.", ""],
    )
    paths = [write(tmp_path / str(i), lines) for i, lines in enumerate((hyp, first, second))]
    result = scores(paths[0], "--ref", paths[1], "--ref", paths[2], "--lowercase")
    references = [first, [second[0], None]]
    bleu, chrf = sacrebleu.BLEU(lowercase=True), sacrebleu.CHRF(word_order=2, lowercase=True)
    assert result["bleu"] == {
        "score": bleu.corpus_score(hyp, references).score,
        "signature": str(bleu.get_signature()),
    }
    assert result["chrf++"]["score"] == chrf.corpus_score(hyp, references).score
    each = [chrf.sentence_score(hyp[0], [first[0], second[0]]), chrf.sentence_score(hyp[1], [first[1]])]
    assert result["chrf++-sentence"]["score"] == pytest.approx(statistics.mean(s.score for s in each))


def test_references_from_a_corpus(tmp_path):
    hyp = write(tmp_path / "h", ["The otter opened the gate.", "The café closed."])
    assert round(scores(hyp, "--ref", INPUTS / "amr" / "utf16-bom.amr")["bleu"]["score"]) == 100
    bare = INPUTS / "amr" / "one-per-line-no-sentences.amr"
    assert (
        f"{bare}:1: this graph has no sentence"
        in g2t("evaluate", TEXT / "ref.txt", "--ref", bare, ok=False).stderr
    )


def test_compare(tmp_path):
    texts = [text for _, text in sample(40)]
    ours = [text.replace("the", "a") for text in texts]
    close = [*ours[:-2], texts[-2], "no"]
    ref, good, near, bad = (
        write(tmp_path / str(i), t) for i, t in enumerate((texts, ours, close, texts[::-1]))
    )
    assert all(r["compare"]["p_value"] < 0.01 for r in scores(good, "--ref", ref, "--compare", bad).values())
    assert all(r["compare"]["p_value"] == 1 for r in scores(good, "--ref", ref, "--compare", good).values())
    _, table = PairedTest([("a", ours), ("b", close)], {"BLEU": sacrebleu.BLEU()}, [texts], test_type="bs")()
    expected = {"score": table["BLEU"][1].score, "p_value": table["BLEU"][1].p_value}
    assert scores(good, "--ref", ref, "--compare", near)["bleu"]["compare"] == pytest.approx(expected)


def test_an_unknown_metric():
    ref = TEXT / "ref.txt"
    assert (
        "did you mean `chrf++`?" in g2t("evaluate", ref, "--ref", ref, "--metrics", "chrf", ok=False).stderr
    )


def test_outputs_and_references_in_different_encodings(tmp_path):
    hyp = write(tmp_path / "h", ["The otter opened the gate.", "The café closed."])
    arguments = hyp, "--ref", INPUTS / "amr" / "latin1.amr", "--encoding", "latin1"
    assert "--hyp-encoding utf-8" in g2t("evaluate", *arguments).stderr
    assert round(scores(*arguments, "--hyp-encoding", "utf-8")["bleu"]["score"]) == 100


def test_a_corpus_given_as_the_output_is_pointed_out():
    corpus = INPUTS / "amr" / "shapes.amr"
    assert "swapped" in g2t("evaluate", corpus, "--ref", corpus).stderr


@pytest.fixture
def system(tmp_path):
    """A corpus, its sentences, and three outputs of falling quality."""
    pairs = sample(40)
    (tmp_path / "dev.amr").write_text(as_file(pairs, "dev"), encoding="utf-8")
    texts = [text for _, text in pairs]
    runs = [
        [text if i % n else " ".join(text.split()[2:]) for i, text in enumerate(texts)] for n in (5, 3, 2)
    ]
    return tmp_path / "dev.amr", texts, runs, [write(tmp_path / f"run{i}", r) for i, r in enumerate(runs)]


def test_intervals_are_sacrebleus(system):
    corpus, texts, runs, paths = system
    result = scores(paths[0], "--ref", corpus, "--confidence")
    for name, metric in ("bleu", sacrebleu.BLEU()), ("chrf++", sacrebleu.CHRF(word_order=2)):
        low, high = result[name]["interval"]
        assert (high - low) / 2 == pytest.approx(metric.corpus_score(runs[0], [texts], 1000)._ci, rel=1e-4)
        assert low < result[name]["score"] < high


def test_seeds(system):
    corpus, texts, runs, paths = system
    flags = "--ref", corpus, "--metrics", "bleu", "--confidence"
    single = [scores(path, *flags)["bleu"] for path in paths]
    each = [result["score"] for result in single]
    result = scores(paths[0], "--rerun", paths[1], "--rerun", paths[2], *flags)["bleu"]
    assert result["runs"] == each
    assert (result["score"], result["std"]) == pytest.approx((statistics.mean(each), statistics.stdev(each)))
    twice = scores(paths[0], "--rerun", paths[0], *flags)["bleu"]
    assert twice["interval"] == pytest.approx(single[0]["interval"])
    rival = scores(paths[0], "--compare", paths[1], "--compare-rerun", paths[2], *flags)["bleu"]["compare"]
    assert rival["runs"] == each[1:]


def test_a_gain_within_the_seeds_spread_is_not_significant(system):
    _, texts, runs, _ = system
    lucky, unlucky = texts, [text.split()[0] for text in texts]

    def p_value(ours):
        return evaluate(ours, texts, metrics=["dist"], compare=runs[2])["dist"]["compare"]["p_value"]

    assert p_value([lucky] * 3) < 0.01 and p_value([lucky, lucky, unlucky]) > 0.2


@pytest.mark.parametrize(
    "protocol, output, reference",
    [
        ("amr", "The otter didn’t open Mira's gate.", "the otter did n't open mira 's gate ."),
        ("webnlg", "Zoë Holt was born on 1.5.1990.", "Zoe Holt was born on 1 . 5 . 1990 ."),
    ],
)
def test_protocols(protocol, output, reference):
    assert evaluate([output], [reference], lowercase=True)["bleu"]["score"] < 50
    for result in evaluate([output], [reference], protocol=protocol).values():
        assert result["score"] == pytest.approx(100)
        assert result["signature"].startswith(f"protocol:{protocol}|")


def test_the_2020_challenge_keeps_case_and_ignores_a_blank_reference():
    outputs = ["Мира родилась в Вельме.", "Выдра спит."]
    references = [["мира родилась в Вельме 1.5.1990.", ""], ["Выдра спит весь день у реки.", ""]]
    result = evaluate(outputs, references, protocol="webnlg2020")
    assert list(result) == ["bleu", "chrf++"]
    filled = [texts[0] for texts in references]
    assert result["bleu"]["score"] == sacrebleu.corpus_bleu(outputs, [filled]).score
    assert result["bleu"]["score"] < sacrebleu.corpus_bleu(outputs, [filled, ["", ""]]).score
    assert result["bleu"]["signature"].startswith("protocol:webnlg2020|nrefs:1|case:mixed|")


@pytest.mark.parametrize("text", ["Zoë met José at the café.", "かわうそが 門を あけた 。"])
def test_normal_forms_are_not_scored_apart(tmp_path, text):
    composed, decomposed = (write(tmp_path / form, [normalize(form, text)]) for form in ("NFC", "NFD"))
    for output, reference in (composed, decomposed), (decomposed, composed):
        result = g2t("evaluate", output, "--ref", reference, "--metrics=chrf++,dist", "--json")
        assert "normal forms, first in item 1" in result.stderr
        for entry in json.loads(result.stdout).values():
            assert entry["score"] == 100 and entry["signature"].endswith("|unicode:nfc")
    assert "unicode" not in scores(decomposed, "--ref", decomposed)["bleu"]["signature"]


def test_shapes():
    assert shape(parse("(a / alone)").graph) == (1, 0, 0)
    assert shape(parse("(w / want :ARG0 (b / boy) :ARG1 (g / go :ARG0 b :mod (f / far)))").graph) == (4, 2, 1)
    assert shape(parse("(a / a :mod (b / b :mod a))").graph) == (2, 1, 1)
    for seed in range(50):
        graph = random_graph(seed)
        nodes, depth, reentrancies = shape(graph)
        assert depth < nodes and len(graph.edges) - nodes < reentrancies <= len(graph.edges)


def test_a_groups_score_is_that_of_its_items_alone(system):
    corpus, texts, runs, paths = system
    result = scores(paths[0], "--input", corpus, "--compare", paths[1])["bleu"]
    assert result["score"] == scores(paths[0], "--ref", corpus)["bleu"]["score"]
    assert list(result["by"]) == ["nodes", "depth", "reentrancies"]
    shapes = [shape(parse(graph).graph) for graph, _ in sample(40)]
    for run, found in zip(runs, (result, result["compare"]), strict=False):
        for field, groups in found["by"].items():
            assert sum(entry["items"] for entry in groups.values()) == 40
            for label, entry in groups.items():
                low, high = int(label.split("-")[0]), int(label.split("-")[-1])
                items = [i for i in range(40) if low <= getattr(shapes[i], field) <= high]
                alone = sacrebleu.corpus_bleu([run[i] for i in items], [[texts[i] for i in items]])
                assert entry == {"score": pytest.approx(alone.score), "items": len(items)}


def test_graphs_must_match_and_may_be_skipped(tmp_path):
    ref, broken = TEXT / "ref.txt", INPUTS / "amr" / "stray-close-paren.amr"
    refusal = g2t("evaluate", ref, "--ref", ref, "--input", INPUTS / "amr" / "shapes.amr", ok=False).stderr
    assert f"shapes.amr: this has 4 items but {ref} has 3" in refusal
    assert f"{broken}:" in g2t("evaluate", ref, "--ref", ref, "--input", broken, ok=False).stderr
    assert scores(ref, "--ref", ref, "--input", broken, "--skip-invalid")["bleu"]["score"] > 99
    assert "with --ref" in g2t("evaluate", ref, "--input", broken, "--skip-invalid", ok=False).stderr
    assert "--input" in g2t("evaluate", ref, ok=False).stderr


def test_tables(system, monkeypatch):
    corpus, _, runs, paths = system
    monkeypatch.chdir(corpus.parent)
    write(corpus.with_name("[a]_b|<i>&%"), runs[1])
    flags = "run0", "--rerun", "run2", "--compare", "[a]_b|<i>&%", "--ref", corpus, "--metrics", "bleu"
    result = scores(*flags)["bleu"]
    cell, rival = f"{result['score']:.2f} ± {result['std']:.2f}", f"{result['compare']['score']:.2f}"
    text, markdown, latex = (
        " ".join(g2t("evaluate", *flags, "--table", style).stdout.split())
        for style in ("text", "markdown", "latex")
    )
    assert text.startswith(f"BLEU {cell} against {rival} for [a]_b|<i>&%, p = ")
    assert rf"| run0 | {cell} | | \[a\]\_b\|\<i\>\&% | {rival} |" in markdown
    assert rf"\\ {{}}[a]\_b\textbar{{}}\ensuremath{{<}}i\ensuremath{{>}}\&\% & {rival} \\" in latex
    assert cell.replace("±", r"$\pm$") in latex and f"% BLEU: {result['signature']}" in latex


@pytest.mark.parametrize(
    "output, reference, options, warning",
    [
        ("It shut.", "It shut .", {}, "the references look tokenised and the outputs do not"),
        ("It shut .", "It shut.", {}, "the outputs look tokenised and the references do not"),
        ("it shut.", "It shut.", {}, "add --lowercase"),
        ("it shut .", "It shut.", {"protocol": "amr"}, None),
        ("It shut.", "It shut.", {"tokenize": "char"}, "BLEU on characters"),
        ("It shut.", "It shut.", {"tokenize": "none"}, "do not look tokenised"),
        ("かわうそが門を開けた。", "かわうそが門を開けた。", {"tokenize": "zh"}, "use --tokenize char"),
        ("かわうそが門を開けた。", "かわうそが門を開けた。", {"tokenize": "char"}, None),
        ("वह घर गया।", "वह घर गया।", {}, "use --tokenize intl"),
        ("Выдра спит.", "Выдра спит.", {"protocol": "webnlg"}, "use --protocol webnlg2020"),
        ("it shut.", "It shut.", {"protocol": "webnlg2020"}, "add --lowercase"),
        ("It shut.", "It shut.", {}, None),
    ],
)
def test_warnings(tmp_path, output, reference, options, warning):
    flags = [f"--{name}={value}" for name, value in options.items()]
    said = g2t("evaluate", "-", "--ref", write(tmp_path / "r", [reference]), *flags, stdin=output).stderr
    assert warning in said and said.count("\n") == 1 if warning else not said


@pytest.mark.parametrize(
    "outputs, references, options, cause",
    [
        ("a b", ["a b"], {}, "expected a list"),
        (["a", "b"], ["a"], {}, "2 outputs but 1 references"),
        (["a"], ["a"], {"compare": ["a", "b"]}, "2 outputs but 1 references"),
        (["a"], ["a"], {"report": "dev.txt"}, "must end in .html"),
        (["a"], [[" "]], {}, "item 1 has no reference"),
        (["a"], ["a"], {"protocol": "web-nlg"}, "did you mean `webnlg`"),
        (["a"], ["a"], {"protocol": "amr", "tokenize": "zh"}, "leave out `tokenize`"),
    ],
)
def test_the_function_refuses(outputs, references, options, cause):
    with pytest.raises(UserError, match=cause):
        evaluate(outputs, references, **options)


def test_faithfulness_needs_no_reference(tmp_path):
    graphs = [
        '(s / sleep-01 :ARG0 (p / person :name (n / name :op1 "Mira")))',
        '(s / sing-01 :ARG0 (p / person :name (n / name :op1 "Oren")) :time (n2 / night))',
        "(r / rain-01)",
    ]
    source = write(tmp_path / "graphs.amr", graphs)
    good = write(tmp_path / "good", ["Mira sleeps.", "Oren sings at night.", "It rains."])
    bad = write(tmp_path / "bad", ["Mira sleeps and sleeps.", "He sings at night.", "It rains 40 times."])
    result = scores(bad, "--input", source, "--compare", good, "--confidence")
    assert "bleu" not in result and "missing_numbers" not in result
    found = {name: round(entry["score"]) for name, entry in result.items() if entry["score"]}
    assert found == {"missing_names": 50, "repetitions": 33, "invented_numbers": 33}
    assert not any(entry["compare"]["score"] for entry in result.values())
    assert (result["missing_names"]["count"], result["missing_names"]["total"]) == (1, 2)
    assert result["missing_names"]["interval"] == [0, 100]
    assert [group["score"] for group in result["missing_names"]["by"]["nodes"].values()] == [None, 0, 100]
    for style in ("text", "markdown", "latex"):
        assert "50.00" in g2t("evaluate", bad, "--input", source, "--table", style).stdout
    assert "need references" in g2t("evaluate", bad, "--input", source, "--metrics=bleu", ok=False).stderr


def test_a_treebank_is_no_reference_for_its_translations():
    arguments, german = (
        ("-", "--input", INPUTS / "conllu" / "header-comment.conllu"),
        "Tor auf.\nEs ist zu.\n",
    )
    assert "add --task nmt" in g2t("evaluate", *arguments, stdin=german).stderr
    result = g2t("evaluate", *arguments, "--task", "nmt", stdin=german)
    assert not result.stderr and "BLEU" not in result.stdout and "Missing concepts" not in result.stdout


def test_any_number_of_systems_with_names(system):
    corpus, _, _, (first, second, third) = system
    flags = "--ref", corpus, "--metrics=bleu"
    several = "--name=ours", "--compare", second, "--compare", third, "--name=base", "--compare-rerun", second
    result = scores(first, *several, *flags)["bleu"]
    assert result["name"] == "ours" and list(result["comparisons"]) == [str(second), "base"]
    assert result["compare"] == result["comparisons"][str(second)]
    assert result["compare"] == scores(first, "--compare", second, *flags)["bleu"]["compare"]
    base = result["comparisons"]["base"]
    assert base["runs"] == [scores(path, *flags)["bleu"]["score"] for path in (third, second)]
    for style in ("text", "markdown", "latex"):
        rows = g2t("evaluate", first, *several, *flags, "--table", style).stdout.splitlines()
        assert any("ours" in row and f"{result['score']:.2f}" in row for row in rows)
        assert any("base" in row and f"{base['score']:.2f}" in row for row in rows)
        assert any("p-value against base" in row and f"{base['p_value']:.3f}" in row for row in rows)
    assert "same name" in g2t("evaluate", first, *flags, *["--compare", second] * 2, ok=False).stderr
    assert "right after" in g2t("evaluate", first, *flags, "--name=a", "--name=b", ok=False).stderr


def test_python_does_all_that_the_command_does(system, tmp_path):
    corpus, texts, runs, paths = system
    other = tmp_path / "other"
    other.write_text("".join(text + " é\n" for text in texts), encoding="latin1")
    flags = ["--rerun", paths[1], "--ref", corpus, "--ref", other, "--input", corpus, "--metrics=bleu"]
    flags += ["--name=ours", "--compare", paths[2], "--name=base", "--hyp-format=text"]
    command = scores(paths[0], *flags, "--encoding=latin1", "--hyp-encoding=utf-8")
    keywords = {"graphs": corpus, "metrics": ["bleu"], "name": "ours", "encoding": "latin1"}
    files = {"compare": {"base": str(paths[2])}, "hyp_format": "text", "hyp_encoding": "utf-8"}
    assert evaluate(paths[:2], [corpus, other], **files, **keywords) == command
    listed = [[text, text + " é"] for text in texts]
    assert evaluate(runs[:2], listed, compare={"base": runs[2]}, **keywords) == command

    treebank = INPUTS / "conllu" / "header-comment.conllu"
    lemmas = write(tmp_path / "lemmas", ["otter open gate .", "the café close ."])
    command = scores(lemmas, "--ref", treebank, "--lemmas", "--format=treebank", "--protocol=sr19")
    assert evaluate(lemmas, treebank, lemmas=True, format="treebank", protocol="sr19") == command
    assert command["bleu"]["score"] == 100

    ref, broken = TEXT / "ref.txt", INPUTS / "amr" / "stray-close-paren.amr"
    command = scores(ref, "--ref", ref, "--input", broken, "--skip-invalid")
    assert evaluate(ref, ref, graphs=broken, skip_invalid=True) == command
    listed = evaluate(["Rain.", "No."], graphs=["(r / rain-01)", "(r / rain-01"], skip_invalid=True)
    assert listed["repetitions"]["total"] == 1


def test_the_selection_of_an_export(tmp_path):
    records = [
        {"facts": [["Mira", "likes", place]], "said": f"Mira likes {place} now."} for place in ("Velm", "Osk")
    ]
    export, outputs = write(tmp_path / "e.jsonl", map(json.dumps, records)), ["Mira likes Velm now.", "No."]
    command = scores(
        write(tmp_path / "o", outputs), "--input", export, "--graph-key=facts", "--text-key=said"
    )
    assert command["chrf++-sentence"]["score"] >= 50 and command["missing_names"]["count"] == 2
    for graphs in (export, records):
        assert evaluate(outputs, graphs=graphs, graph_key="facts", text_key="said") == command


def test_escape_codes_never_reach_the_terminal(tmp_path):
    odd = "a\x1b[2J\x9b\u202eb"
    item = {"nodes": ["otter"], "edges": [], "text": "It is.", "metadata": {"category": odd, "triples": 1}}
    graphs, output = write(tmp_path / "g", [json.dumps(item)]), write(tmp_path / odd, ["it is ."])
    flags = output, "--input", graphs, "--compare", output, "--metrics=bleu"
    for style in ("--table=text", "--table=markdown", "--table=latex", "--json"):
        result = g2t("evaluate", *flags, style)
        assert "u001b" in result.stdout and "look tokenised" in result.stderr
        assert not set("\x1b\x9b\u202e") & set(result.stdout + result.stderr)
    assert list(json.loads(result.stdout)["bleu"]["by"]["category"]) == [odd]


def test_the_references_ngrams_are_not_kept():
    """sacreBLEU's own cache takes over 40 KB for each of these items."""
    texts = [f"The {i} otters opened the gate of number {i * 7} at night, and slept." for i in range(200)]
    evaluate(texts[:1], texts[:1])
    tracemalloc.start()
    evaluate(texts, [[text, text[::-1]] for text in texts], metrics=["chrf++"])
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 4000 * len(texts)


def test_running_out_of_memory_is_a_message(monkeypatch):
    def exhaust(*arguments):
        raise MemoryError

    monkeypatch.setattr("graph2text.evaluation.metrics.measure", exhaust)
    assert (
        "not enough memory" in g2t("evaluate", TEXT / "ref.txt", "--ref", TEXT / "ref.txt", ok=False).stderr
    )


@pytest.mark.usefixtures("checker")
def test_the_fact_checks_rates(tmp_path):
    graph = {"nodes": ["Mira", "Velm", "Osk"], "edges": [[0, "likes", 1], [0, "visits", 2]]}
    graphs = write(tmp_path / "g", [json.dumps(graph)] * 3)
    texts = ["Mira likes Velm. Mira visits Osk.", "Mira likes Velm. Mira left Osk."]
    outputs = write(tmp_path / "o", [*texts, "Mira likes famous Velm. Mira visits Osk."])
    result = scores(outputs, "--input", graphs)
    counts = {name: (entry["count"], entry["total"]) for name, entry in list(result.items())[:4]}
    assert counts == {
        "unstated_facts": (1, 6),
        "contradicted_facts": (1, 6),
        "texts_with_additions": (1, 3),
        "unfaithful_texts": (2, 3),
    }
    assert "Unstated facts (%)" in g2t("evaluate", outputs, "--input", graphs).stdout
    assert scores(outputs, "--input", graphs, "--no-facts") == dict(list(result.items())[4:])


def test_without_the_checker_there_is_one_note(tmp_path):
    graphs = write(tmp_path / "g", [json.dumps({"nodes": ["Mira", "Velm"], "edges": [[0, "likes", 1]]})])
    result = g2t("evaluate", "-", "--input", graphs, stdin="Mira likes Velm.")
    assert "Missing names" in result.stdout and "Unstated facts" in result.stdout
    assert result.stderr.count("\n") == 1 and "ready models are not installed" in result.stderr
