"""Where a text's sentences end."""

import re

SENTENCE = re.compile(r"[^。]*。|[^。]+")
