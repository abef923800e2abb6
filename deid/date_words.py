"""The words that dates are written and dictated in."""

import re

# A row for each language. Accents may be left out, as they often are in typing.
MONTHS = [
    row.split()
    for row in (
        "january february march april may june july august september october november december",
        "enero febrero marzo abril mayo junio julio agosto septiembre octubre noviembre diciembre",
        "janvier février mars avril mai juin juillet août septembre octobre novembre décembre",
        "januar februar märz april mai juni juli august september oktober november dezember",
        "gennaio febbraio marzo aprile maggio giugno luglio agosto settembre ottobre novembre dicembre",
        "janeiro fevereiro março abril maio junho julho agosto setembro outubro novembro dezembro",
        "januari februari maart april mei juni juli augustus september oktober november december",
        "januari februari mars april maj juni juli augusti september oktober november december",
        "stycznia lutego marca kwietnia maja czerwca lipca sierpnia września października listopada grudnia",
    )
]
_UNACCENTED = str.maketrans("éûäçśź", "euacsz")
# Each name's language and number. A name that two languages share belongs to the first.
MONTH_NAMES = {
    spelling: (language, number)
    for language in reversed(MONTHS)
    for number, name in enumerate(language, 1)
    for spelling in (name, name.translate(_UNACCENTED))
}
ENGLISH_MONTH = (
    r"(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t(?:ember)?)?"
    r"|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)(?![a-z])"
)
WEEKDAY = r"(?:(?:mon|tues?|wed(?:nes)?|thu(?:rs?)?|fri|sat(?:ur)?|sun)(?:day)?)"
FOREIGN_MONTH = rf"(?:{'|'.join(name for name in MONTH_NAMES if name not in MONTHS[0])})\b"

CARDINALS = (  # noqa: SIM905
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen "
    "seventeen eighteen nineteen"
).split()
TENS = "twenty thirty forty fifty sixty seventy eighty ninety".split()  # noqa: SIM905
ORDINALS = (  # noqa: SIM905
    "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth "
    "fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth twentieth"
).split()
_VALUES = {
    **{word: value for value, word in enumerate(CARDINALS)},
    **{word: value for value, word in enumerate(ORDINALS, 1)},
    **{word: tens * 10 for tens, word in enumerate(TENS, 2)},
    "thirtieth": 30,
}
_ONES = "|".join(CARDINALS[1:10])
_TWO_DIGITS = rf"(?:(?:{'|'.join(TENS)})(?:[ -](?:{_ONES}))?|{'|'.join(CARDINALS[10:])})\b"
DAY_IN_WORDS = rf"(?:(?:twenty|thirty)[ -])?(?:{'|'.join(ORDINALS)}|thirtieth)"
NUMBER_IN_WORDS = rf"(?:{_TWO_DIGITS}|(?:{_ONES})\b)"
YEAR_IN_WORDS = (
    rf"(?:(?:nineteen|twenty)[ -](?:{_TWO_DIGITS}|oh?[ -](?:{_ONES})\b)"
    rf"|two thousand(?: (?:and )?{NUMBER_IN_WORDS})?)"
)
# Two words that join the ends of a range, or two days of one month.
UNTIL = r"(?: ?[-&] ?| (?:to|and|or|through|thru|until|till) (?:the )?)"


def spoken_value(words: str) -> int:
    """The value of a day or of a year in words: "twenty-first", "nineteen fifty eight"."""
    first, *rest = re.split("[ -]", words.lower())
    remainder = sum(_VALUES.get(word, 0) for word in rest)
    if re.fullmatch(YEAR_IN_WORDS, words, re.IGNORECASE):
        return (2000 if first == "two" else _VALUES[first] * 100) + remainder
    return _VALUES[first] + remainder
