"""The record that the generators yield, and the invented patient behind it."""

import datetime
from collections.abc import Mapping
from dataclasses import dataclass
from random import Random

from faker.providers.person.en_US import Provider as Names

SURNAMES = tuple(Names.last_names)
GIVEN_NAMES = {"F": tuple(Names.first_names_female), "M": tuple(Names.first_names_male)}
SITES = ("main", "main", "north", "riverside")
DATE_FORMATS = ("%m/%d/%Y", "%m/%d/%Y", "%m/%d/%y", "%Y-%m-%d", "%B %d, %Y")
FIRST_DAY = datetime.date(2019, 1, 1)
DAYS = 5 * 365


@dataclass(frozen=True, slots=True)
class SyntheticReport:
    source_id: str
    source_patient: str
    patient_name: str
    text: str
    date: datetime.date
    codes: tuple[str, ...]
    """ICD-10-CM codes. Like real billing codes, they follow the labels only loosely."""
    metadata: Mapping[str, str]
    labels: Mapping[str, str]
    """The true label of each task."""
    hedges: Mapping[str, str]
    """For each task that the text hedges, the other label that a careful reader could defend."""

    def row(self) -> dict[str, str]:
        """The report as a row of a table to import, without its labels."""
        return {
            "id": self.source_id,
            "patient": self.source_patient,
            "date": self.date.isoformat(),
            "codes": ";".join(self.codes),
            **self.metadata,
            "text": self.text,
        }


@dataclass(frozen=True, slots=True)
class SyntheticPatient:
    record_number: str
    given_name: str
    surname: str
    sex: str
    born: datetime.date
    site: str
    first_visit: datetime.date

    @classmethod
    def invent(cls, rng: Random, *, record_number: str, ages: tuple[int, int]) -> "SyntheticPatient":
        sex = rng.choice("FM")
        first_visit = FIRST_DAY + datetime.timedelta(rng.randrange(DAYS))
        return cls(
            record_number=record_number,
            given_name=rng.choice(GIVEN_NAMES[sex]),
            surname=rng.choice(SURNAMES),
            sex=sex,
            born=first_visit - datetime.timedelta(int(rng.triangular(*ages) * 365.25)),
            site=rng.choice(SITES),
            first_visit=first_visit,
        )

    @property
    def name(self) -> str:
        return f"{self.given_name} {self.surname}"

    def age(self, day: datetime.date) -> int:
        return day.year - self.born.year - ((day.month, day.day) < (self.born.month, self.born.day))

    def metadata(self, day: datetime.date) -> dict[str, str]:
        age = self.age(day)
        band = "18-44" if age < 45 else "45-64" if age < 65 else "65-79" if age < 80 else "80+"
        return {"sex": self.sex, "age_band": band, "site": self.site}

    def facts(self, rng: Random, *, day: datetime.date, date_format: str) -> dict[str, str]:
        """What a text written on that day may say about the patient and the staff."""
        female = self.sex == "F"
        return {
            "name": self.name,
            "surname": self.surname,
            "given_name": self.given_name,
            "title": "Ms." if female else "Mr.",
            "sex": self.sex,
            "gender": "female" if female else "male",
            "adult": "woman" if female else "man",
            "they": "she" if female else "he",
            "their": "her" if female else "his",
            "them": "her" if female else "him",
            "age": str(self.age(day)),
            "born": self.born.strftime(date_format),
            "mrn": self.record_number,
            "date": day.strftime(date_format),
            "time": f"{rng.randrange(24):02}:{rng.randrange(60):02}",
            "author": f"{rng.choice(GIVEN_NAMES[rng.choice('FM')])} {rng.choice(SURNAMES)}",
            "colleague": rng.choice(SURNAMES),
            # 555-0100 to 555-0199 are reserved for fiction.
            "phone": f"({rng.choice((202, 312, 404, 617))}) 555-01{rng.randrange(100):02}",
        }


def serial_number(seed: int, position: int) -> str:
    """Eight digits that look random and never repeat within a seed, which prefixes them unless it is 0."""
    return f"{seed or ''}{10_000_000 + (position + 1) * 48_271_013 % 90_000_000}"
