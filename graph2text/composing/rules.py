"""A wording from a property's own grammar. It has the property's words and adds only function words."""

from graph2text.composing.wording import Wording


def by_rule(property: str, types: frozenset[str]) -> Wording | None:
    """The wording for a value of these types, or None if the property's grammar or sense is in doubt."""
    if "flag" in types:
        return None
    return Wording("rule", say=("The {property} of {subject} is {object}.",))
