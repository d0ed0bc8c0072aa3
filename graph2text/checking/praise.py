"""Words that claim fame or merit. They are additions unless the graph has them, whatever the network says.

>>> [found[0] for found in PRAISE.finditer("The award-winning lamp is by a world-renowned maker.")]
['award-winning', 'world-renowned']
"""

import re

PRAISE = re.compile(
    r"""(?<![\w-])(?:
        (?:award|prize|oscar|grammy|medal)[- ]winning | (?:best|top)[- ]?(?:selling|seller|rated|in-class)
      | (?:world-|highly[ -]|critically[ -]|internationally[ ])?(?:renowned|acclaimed|famous|famed)(?![ ]for)
      | world[- ](?:class|leading) | (?:industry|market)[- ]leading | highly[ -](?:regarded|respected|rated)
      | legendary | iconic | prestigious | illustrious | esteemed | eminent | beloved | notorious | infamous
      | unrivall?ed | unbeatable | unparalleled | revolutionary(?![ ]war) | groundbreaking(?![ ](?:on|was))
    )(?![\w-])""",
    re.VERBOSE | re.IGNORECASE,
)
