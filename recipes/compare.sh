# Shared by the recipes that set variants beside a main model. Set `recipe`, `corpora`, `out` and
# `reference`, and then call `variant NAME [flags for g2t train]`. The first variant is the main one.

variant() {
    local name=$1
    shift
    main=${main:-$name}
    echo "== $name"
    # A finished variant is not run again, so a series that was stopped goes on where it was.
    [[ -f $out/$name/dev.txt ]] || "$(dirname "$0")/$recipe.sh" "$corpora" "$out/$name" "$@" >/dev/null
    against "$main" "$name"
}

# against FIRST SECOND: both variants' scores, and a paired bootstrap test of the difference.
against() {
    g2t evaluate "$out/$1/dev.txt" --compare "$out/$2/dev.txt" --ref "$reference" --lowercase --metrics bleu,chrf++
}
