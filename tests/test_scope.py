"""The check of AMR texts knows where a negation belongs, and which constructions need a word."""

import pytest

import graph2text
from graph2text.checking.spelling import check
from graph2text.tasks import TASKS

GO = "(g / go-02 :ARG0 (b / boy))"
NOT_GO = "(g / go-02 :polarity - :ARG0 (b / boy))"
# A graph, its right texts, and after None its wrong ones.
CASES = [
    (GO, "The boy went.", None, "The boy did not go.", "The boy never went.", "The boy went on 3 May."),
    (
        "(w / want-01 :polarity - :ARG0 (b / boy) :ARG1 (g / go-02 :ARG0 b))",
        *("The boy doesn't want to go.", "No boy wants to go.", None, "The boy wants not to go."),
    ),
    (
        "(w / want-01 :ARG0 (b / boy) :ARG1 (g / go-02 :polarity - :ARG0 b))",
        *("The boy wants not to go.", None, "The boy does not want to go.", "The boy wants to go."),
    ),
    (
        "(s / sign-02 :ARG0 (t / tenant :mod (a / all :polarity -)))",
        *("Not all the tenants signed.", None, "All the tenants signed.", "All the tenants did not sign."),
    ),
    (
        "(l / laugh-01 :ARG0 (p / person :mod (a / all :polarity -)))",
        *("Not everyone laughs.", None, "Everyone does not laugh."),
    ),
    (
        "(c / crowd-01 :ARG1 (t / tram) :time (a / always :polarity -))",
        *("The tram is not always crowded.", None, "The trams are always not crowded."),
    ),
    (
        f"(p / possible-01 :polarity - :ARG1 {GO})",
        *("The boy cannot go.", "The boy is unable to go.", None, "The boy might not go."),
    ),
    (
        f"(p / possible-01 :ARG1 {NOT_GO})",
        "The boy might not go.",
        None,
        "The boy cannot go.",
        "The boy cannot go without.",
    ),
    (
        f"(o / obligate-01 :polarity - :ARG2 {GO})",
        "The boy does not have to go.",
        None,
        "The boy must not go.",
    ),
    (f"(o / obligate-01 :ARG2 {NOT_GO})", "The boy must not go.", None, "The boy need not go."),
    (
        "(a / and :op1 (e / eat-01 :ARG0 (b / boy)) :op2 (s / sleep-01 :polarity - :ARG0 (c / cat)))",
        *("The boy eats and the cat does not sleep.", None, "The boy does not eat, and the cat sleeps."),
    ),
    ("(h / happy-01 :polarity - :ARG1 (b / boy))", "The boy is unhappy.", None, "The boy is happy."),
    ("(p / possible-01 :ARG1 (h / hail-01))", "It may hail.", None, "Hail.", "Hailable."),
    (
        "(p / possible-01 :ARG1 (s / see-01 :ARG1 (t / table)))",
        "The table is visible.",
        None,
        "A table is seen.",
    ),
    ("(c / camp-02 :condition (s / sunny))", "Camp if it is sunny.", None, "Camp in the sunny."),
    ("(p / paint-02 :mode imperative :ARG0 (w / we))", "Let's paint.", None, "Paint."),
    ("(e / eat-01 :ARG0 (g / goat :poss (a / amr-unknown)))", "Whose goat ate?", None, "Which goat ate?"),
    ("(m / multi-sentence :snt1 (t / thank-01) :snt2 (s / soup))", "Thanks. Soup.", None, "Thanks for soup."),
    (
        "(s / sing-01 :ARG0 (b / boy) :time (c / cross-02 :ARG0 (f / ferry) :ARG1 (r / river)))",
        *("The boy sang as the ferry crossed the river.", "The boy sang as the boat crossed the stream."),
        *(None, "The boy sang."),
    ),
    (
        "(w / wash-01 :ARG0 (b / boy :mod (t / tiny)) :ARG1 (c / car :mod (l / large)) :manner (q / quick))",
        *("The small boy washed the big car fast.", None, "The boy."),
    ),
    (
        "(g / go-02 :condition (t / take-01 :mod (t2 / together)))",
        "Taken together, go.",
        None,
        "Go together.",
    ),
    ("(s / startle-01)", "It startled.", "A startlement.", None, "It startsled.", "It startedled."),
    ("(n / need-01 :polarity -)", "It needn't.", None, "It needsed not."),
    ("(p / percentage-entity :value 62)", "62%", "62 per cent", None, "62."),
    ("(t / trout :quant 8000000)", "8 million trout", "8,000,000 trout", None, "800,000 trout"),
    ('(c / cook :mod (f / country :name (n / name :op1 "France")))', "A French cook", None, "A Dutch cook"),
    ('(p / protein :name (n / name :op1 "cytokine"))', "Cytokines", "A cytokine", None, "Kinases"),
    ('(p / person :name (n / name :op1 "Robert"))', "Robert", None, "Roberts"),
    ('(a / amino-acid :mod 827 :name (n / name :op1 "serine"))', "Ser827", None, "Thr827", "Ser828"),
    ('(p / protein-segment :name (n / name :op1 "N-terminus"))', "The N-terminal end", None, "C-terminal"),
    ("(u / ubiquitinate-01 :quant 1)", "Monoubiquitination", None, "Polyubiquitination"),
    ("(c / cook :quant (m / multiple :op1 100))", "Hundreds of cooks", None, "Dozens of cooks"),
    ('(c / cake :quant "2/3")', "Two thirds of the cake", None, "A third of the cake"),
    ("(r / rate-entity-91 :ARG3 (t / temporal-quantity :quant 1 :unit (h / hour)))", "Every hour", None),
]


@pytest.mark.parametrize("case", CASES, ids=lambda case: case[1])
def test_right_texts_pass_and_wrong_ones_fail(case):
    graph, *texts = case
    [example], split = graph2text.read([graph]), texts.index(None)
    passed = [text for text in texts if text and not check(example, text, TASKS["amr"], literal=True).unmet]
    assert passed == texts[:split]
