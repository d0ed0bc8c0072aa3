"""The graphs that the page offers for each task, by title."""

EXAMPLES = {
    "kg": {
        "A spreadsheet": (
            "name,brand,price_eur,weight (kg),gears,foldable,released,frm_cd\n"
            "Harbour 3,Fennick Cycles,649,13.4,3,no,2021-04-12,A7\n"
            "Heron Fold,Osk Works,1120,10.9,7,yes,2023-09-01,C2\n"
            "Tarn Gravel,Fennick Cycles,1899,9.6,22,no,2024-02-20,\n"
            "Velm Single,Velm Bikes,399,11.2,1,no,2019-06-30,A7\n"
        ),
        "A table of triples": (
            "subject,predicate,object\n"
            "Ada Lovelace,birthPlace,London\n"
            "Ada Lovelace,birthDate,1815-12-10\n"
            "Ada Lovelace,father,Lord Byron\n"
            "London,country,United Kingdom\n"
        ),
        "Turtle": (
            "@prefix ex: <http://example.org/> .\n\n"
            "ex:Danube ex:source ex:Black_Forest ;\n"
            "    ex:mouth ex:Black_Sea ;\n"
            '    ex:length "2850 km" .\n'
        ),
        "JSON": (
            '{"nodes": ["Dune", "Frank Herbert", "1965"],\n'
            ' "edges": [[0, "author", 1], [0, "publicationYear", 2]]}\n'
        ),
    },
    "amr": {
        "Control": "(w / want-01\n   :ARG0 (b / boy)\n   :ARG1 (g / go-02\n      :ARG0 b))\n",
        "A name and a negation": (
            "(o / open-01\n"
            "   :polarity -\n"
            '   :ARG0 (p / person :name (n / name :op1 "Ada"))\n'
            "   :ARG1 (g / gate :quant 3))\n"
        ),
    },
    "sr": {
        "A shuffled tree": (
            "1\tgate\t_\tNOUN\t_\tNumber=Sing\t3\tobj\t_\t_\n"
            "2\tthe\t_\tDET\t_\tDefinite=Def|PronType=Art\t1\tdet\t_\t_\n"
            "3\topen\t_\tVERB\t_\tMood=Ind|Tense=Past|VerbForm=Fin\t0\troot\t_\t_\n"
            "4\t.\t_\tPUNCT\t_\t_\t3\tpunct\t_\t_\n"
            "5\totter\t_\tNOUN\t_\tNumber=Plur\t3\tnsubj\t_\t_\n"
        ),
    },
    "nmt": {"A sentence": "The otter opened the gate.\n"},
}
