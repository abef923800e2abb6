"""What can be known of a word, one bit each. Plain integers, since enum arithmetic is many times slower."""

from itertools import count

_bits = (1 << position for position in count())

# From data/lexicon.json.gz.
ENGLISH = next(_bits)
COMMON = next(_bits)  # among the most used English words
MEDICAL = next(_bits)
ABBREVIATION = next(_bits)
EPONYM = next(_bits)
GIVEN = next(_bits)
SURNAME = next(_bits)
FREQUENT = next(_bits)  # a name that many people bear
FEMALE = next(_bits)
CAPITALISED = next(_bits)  # written with a capital more often than not
TOWN = next(_bits)
PLACE_START = next(_bits)  # the first word of a listed place

# From data/cues.toml and data/clinical.toml, which explain them.
FUNCTION = next(_bits)
HARMLESS = next(_bits)
MONTH = next(_bits)
HOLIDAY = next(_bits)
TITLE = next(_bits)
STAFF = next(_bits)
CREDENTIAL = next(_bits)
KIN = next(_bits)
FIELD = next(_bits)
PARTICLE = next(_bits)
FACILITY = next(_bits)
FACILITY_PART = next(_bits)
COMPANY = next(_bits)
SERVICE = next(_bits)
STREET = next(_bits)
STATE_CODE = next(_bits)
ID_LABEL = next(_bits)
PHONE_LABEL = next(_bits)
UNIT = next(_bits)
EPONYM_HEAD = next(_bits)
LEAD_IN = next(_bits)
SAINT = next(_bits)
STREET_PREFIX = next(_bits)
AGE_WORD = next(_bits)
NUMBER_WORD = next(_bits)
IMAGING = next(_bits)
PLACING = next(_bits)
SCENERY = next(_bits)
RESIDENCE = next(_bits)
CUE = next(_bits)  # on any list of words that come before a person's name

# From the word's spelling.
TITLE_CASE = next(_bits)
UPPER = next(_bits)
LOWER = next(_bits)
LETTER = next(_bits)
DIGITS = next(_bits)  # holds a digit
NAME_LIKE = next(_bits)  # a listed name that is seldom anything else
UNLISTED = next(_bits)  # in no vocabulary
TECHNICAL = next(_bits)  # a clinical word that everyday speech does not use

# From the word's sentence.
CASELESS = next(_bits)  # typed all in one case, so that capitals say nothing and the word lists must decide

ORDINARY = ENGLISH | MEDICAL | ABBREVIATION | HARMLESS | FUNCTION
LISTED_NAME = GIVEN | SURNAME
CAPITAL = TITLE_CASE | UPPER
PROPER = CAPITAL | CASELESS
STRANGE = NAME_LIKE | UNLISTED
ORGANIZATION_HEAD = FACILITY | FACILITY_PART | COMPANY
