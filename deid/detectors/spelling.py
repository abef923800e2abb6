"""Recognise an unlisted word as a misspelt or newly coined clinical one."""

import re
from functools import lru_cache
from string import ascii_lowercase

from deid import kinds as k
from deid.lexicon import lexicon

_ENDING = re.compile(
    r"""(?:itis|osis|[ae]emia|emic|pathy|pathic|ectomy|[os]tomy|plasty|scopy|scopic|graphy|graphic|plasia|algia
    |uria|penia|lysis|genic|oidal|ically|ation|ations|ized|ised|izing|ology|ologic|ological|cular|megaly|omas
    |[mn]ab|[nlp]ib|olol|pril|sartan|statin|azole|mycin|cillin|floxacin|vir|parin|azepam|caine|gliptin|glutide
    |gliflozin|xaban|oxetine|triptan|dipine|tidine|cytic|blastic|plastic|trophic|trophy|vascular|graphies|metry|metric|gram|grams|ities|ative|atory|oma
    |ness|less|ment|tion|ing|ally|ous)$""",
    re.VERBOSE,
)
_PREFIX = re.compile(
    r"non|un|re|pre|post|peri|para|intra|inter|extra|sub|supra|infra|hyper|hypo|anti|multi|micro|trans|retro"
    r"|bi|de|mid|over|under|hemi|neuro|[a-z]{4,9}?o"
)
_WORD = k.ENGLISH | k.MEDICAL


@lru_cache(maxsize=50_000)
def looks_clinical(key: str) -> bool:
    if not 6 <= len(key) <= 40 or not key.isascii():
        return False
    listed = lexicon().kinds
    if len(key) > 7 and _ENDING.search(key):
        return True
    if key.endswith("ed") and any(listed.get(verb, 0) & _WORD for verb in (key[:-1], key[:-2])):
        return True
    prefix = _PREFIX.match(key)
    stem = key[prefix.end() :] if prefix else key
    if any(len(word) > 4 and listed.get(word, 0) & _WORD for word in (stem, stem.removesuffix("al"))):
        return True
    # One slip away from a long word; short names are too often one slip from something.
    return len(key) > 7 and any(listed.get(word, 0) & k.MEDICAL for word in _one_slip_from(key))


def _one_slip_from(key: str) -> list[str]:
    cuts = [(key[:i], key[i:]) for i in range(1, len(key) + 1)]
    words = [head + tail[1:] for head, tail in cuts]
    words += [head + tail[1::-1] + tail[2:] for head, tail in cuts]
    words += [
        head + letter + rest for head, tail in cuts for rest in (tail, tail[1:]) for letter in ascii_lowercase
    ]
    return words
