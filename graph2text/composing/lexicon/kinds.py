"""The kinds of thing that the lexicon's entries tell apart, and the nouns that name them. Model-written."""

from functools import lru_cache

from graph2text.english.inflection import analysis_as, singular, split_at_head

# A kind, the broader kind that it belongs to, and its nouns besides its own name. Hyphens stand for spaces.
TABLE = """
    person: human people employee customer author writer actor actress director painter sculptor
        engineer teacher professor doctor lawyer researcher designer photographer composer founder explorer
        officer soldier philosopher entrepreneur producer translator screenwriter manager passenger
        student patient
    politician < person: senator governor mayor president minister congressman congresswoman legislator
    athlete < person: player footballer cricketer swimmer runner cyclist golfer boxer wrestler skier
        sprinter rower racing-driver sportsperson goalkeeper quarterback
    musician < person: singer songwriter rapper guitarist pianist drummer violinist
    organisation: organization institution agency association foundation charity nonprofit federation
        society ministry union council committee military-unit
    company < organisation: business enterprise corporation firm manufacturer retailer publisher brewery
        winery startup record-label conglomerate bank insurer
    airline < company:
    school < organisation: university college academy institute
    team < organisation: club
    band < organisation: musical-group musical-ensemble orchestra choir
    party < organisation:
    place: location region territory county province district prefecture canton island mountain lake park
        valley forest desert bay glacier volcano peninsula cape beach nature-reserve protected-area trail
        campsite campground waterfall reservoir
    settlement < place: city town village hamlet municipality commune borough suburb neighborhood
        neighbourhood township
    country < place: sovereign-state nation
    river < place: stream creek canal
    building < place: church cathedral chapel temple mosque synagogue castle palace museum
        hospital stadium arena theatre theater tower skyscraper bridge dam lighthouse monument
        memorial railway-station metro-station train-station power-station power-plant
        clinic pharmacy supermarket cinema opera-house public-library fire-station police-station
    dwelling < building: house apartment condo condominium townhouse bungalow cottage villa duplex penthouse
        maisonette
    hotel < building: hostel motel guesthouse
    airport < building: airfield airbase aerodrome heliport
    restaurant < building: cafe café pub inn bistro diner coffee-shop pizzeria steakhouse
    product: device appliance phone smartphone laptop tablet camera headphone television
        media-player dvd-player mp3-player cd-player record-player music-player video-player audio-player
        shirt t-shirt blouse dress skirt jacket coat sweater hoodie scarf backpack handbag necklace bracelet
        smartwatch sofa armchair mattress lamp
    food < product: dish dessert snack candy cereal cheese beer wine drink beverage soup sauce cake pizza
        hot-dog ice-cream
    recipe < food:
    drug < product: medication medicine pharmaceutical-product vaccine
    computer: server virtual-machine supercomputer
    vehicle: truck van motorcycle bicycle locomotive tractor aircraft airplane aeroplane airliner helicopter
        rocket spacecraft
    car < vehicle: automobile sedan suv hatchback coupe car-model automobile-model
    ship < vehicle: boat ferry yacht submarine frigate warship
    work: creative-work poem opera comic manga podcast
    book < work: novel novella textbook literary-work written-work memoir
    article < work: paper thesis
    periodical < work: journal magazine newspaper
    film < work: movie documentary
    series < work: sitcom miniseries tv-show anime
    episode < work:
    album < work:
    song < work: single
    game < work:
    artwork < work: painting sculpture drawing photograph
    software: app application programming-library software-library operating-system browser repository
    event: festival conference tournament championship election concert ceremony exhibition hackathon meetup
        webinar earthquake hurricane
    journey: flight trip voyage
    order: purchase-order
    transaction: payment
    invoice < transaction:
    booking < transaction: reservation
    task: ticket complaint service-request support-case
    project < task:
    job: vacancy internship job-ad job-posting job-listing
    course:
    review:
    match < event:
    battle < event: war siege
    species: taxon fungus
    animal < species: bird fish mammal insect reptile amphibian pet dog cat horse
    plant < species: shrub houseplant tree
    substance: chemical-compound chemical-element mineral
    entry:
    celestial: asteroid planet exoplanet comet galaxy nebula
"""
# These end in a noun of the table, but are not of its kind.
OTHERS = """data-series time-series product-series model-series golf-club night-club frequency-band
    package-manager file-manager window-manager password-manager football-game basketball-game
    sort-order religious-order court-order executive-order
    job-application patent-application third-party data-stream golf-course race-course main-course
    treatment-plant assembly-plant manufacturing-plant publishing-house auction-house fashion-house
    indian-reservation audit-trail decision-tree family-tree""".split()


def _read_table() -> tuple[dict[str, str], dict[str, str]]:
    broader, kind_of_noun = dict[str, str](), dict[str, str]()
    for entry in TABLE.replace("\n        ", " ").strip().splitlines():
        heading, _, nouns = entry.partition(":")
        kind, _, broader[kind] = heading.strip().partition(" < ")
        kind_of_noun |= dict.fromkeys([kind, *nouns.split()], kind)
    return broader, kind_of_noun


BROADER, KIND_OF_NOUN = _read_table()


def with_broader(kinds: frozenset[str]) -> frozenset[str]:
    """
    >>> sorted(with_broader(frozenset({"airport"})))
    ['airport', 'building', 'place']
    """
    parents = frozenset(BROADER[kind] for kind in kinds if BROADER.get(kind))
    return kinds | with_broader(parents) if parents else kinds


@lru_cache(maxsize=2**12)
def kinds_of(noun: str) -> frozenset[str]:
    """The kinds of a thing that is a `noun`.

    >>> [sorted(kinds_of(noun)) for noun in ("silent film", "Botanist", "media player", "laser printer")]
    [['film', 'work'], ['person'], ['product'], []]
    """
    before, head, _ = split_at_head(singular(noun.lower()))
    pair = "-".join([*before.split()[-1:], head])
    if pair in OTHERS:
        return frozenset()
    if kind := KIND_OF_NOUN.get(pair) or KIND_OF_NOUN.get(head):
        return with_broader(frozenset({kind}))
    # Many a noun of an agent also names a machine, so only these endings make a person certain.
    entry = analysis_as(head, "NN")
    is_person = entry and "person" in entry.features and head.endswith(("ist", "ian", "man", "ess", "naut"))
    return frozenset({"person"} if is_person else ())
