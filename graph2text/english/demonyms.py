"""The adjectives of places, which AMR writes as the place itself: "French" is `country :name "France"`.

>>> demonyms("France"), "Canadian" in demonyms("Canada"), "South Korean" in demonyms("South Korea")
(['French'], True, True)
"""

import re

IRREGULAR = """
Afghanistan:Afghan Argentina:Argentine,Argentinian Belgium:Belgian Britain:British China:Chinese
Congo:Congolese Cyprus:Cypriot Czech_Republic:Czech Denmark:Danish,Dane England:English Finland:Finnish,Finn
France:French Germany:German Great_Britain:British Greece:Greek Holland:Dutch Iceland:Icelandic
Ireland:Irish Kazakhstan:Kazakh Laos:Laotian Lebanon:Lebanese Madagascar:Malagasy Middle_East:Middle_Eastern
Myanmar:Burmese Netherlands:Dutch Norway:Norwegian Peru:Peruvian Philippines:Filipino,Philippine
Poland:Polish,Pole Portugal:Portuguese Saudi_Arabia:Saudi Scotland:Scottish,Scot Slovakia:Slovak
Somalia:Somali Soviet_Union:Soviet Spain:Spanish,Spaniard Sweden:Swedish,Swede Switzerland:Swiss
Thailand:Thai Turkey:Turkish,Turk UK:British US:American USA:American United_Kingdom:British,UK
United_States:American,US,USA Uzbekistan:Uzbek Wales:Welsh West:Western
"""
TABLE = dict(entry.replace("_", " ").split(":") for entry in IRREGULAR.split())


def demonyms(place: str) -> list[str]:
    """The listed ones, or else each form that a usual ending would make, as most of those are no words."""
    if place in TABLE:
        return TABLE[place].split(",")
    stem = re.sub("[aeoy]$", "", place)
    return [place + "n", place + "an", *(stem + ending for ending in ("an", "ian", "ese", "i"))]
