"""Reads the tagged text of EndNote, RefWorks and MEDLINE, by converting their tags to RIS."""

import re
from collections.abc import Iterator, Mapping

from paperreader.cite.ris_tags import TYPES
from paperreader.domain.records import Entry, Record
from paperreader.formats.input_file import InputFile
from paperreader.formats.references import type_named
from paperreader.formats.ris import read_record
from paperreader.formats.tagged import Tagged, tagged_records

_ENDNOTE = {
    "%0": "TY", "%A": "AU", "%E": "A2", "%Y": "A3", "%?": "A4", "%T": "TI", "%J": "T2", "%B": "T2",
    "%S": "T3", "%D": "PY", "%8": "DA", "%V": "VL", "%N": "IS", "%P": "SP", "%7": "ET", "%I": "PB",
    "%C": "CY", "%@": "SN", "%9": "M3", "%K": "KW", "%X": "AB", "%R": "DO", "%U": "UR", "%Z": "N1",
    "%<": "RN", "%G": "LA", "%F": "ID", "%+": "AD", "%M": "AN", "%L": "CN", "%W": "DP", "%~": "DB",
    "%!": "ST", "%[": "Y2", "%>": "L1",
}  # fmt: skip
_REFWORKS = {
    "RT": "TY", "A1": "AU", "T1": "TI", "YR": "PY", "FD": "DA", "VO": "VL", "OP": "EP", "ED": "ET",
    "PP": "CY", "K1": "KW", "UL": "UR", "LK": "UR", "NO": "N1", "DS": "DB", "RD": "Y2", "CL": "M3",
    **{tag: tag for tag in ("A2", "A3", "A4", "T2", "T3", "JF", "JO", "IS", "SP", "PB", "SN")},
    **{tag: tag for tag in ("AB", "DO", "LA", "ID", "AD", "AN", "CN", "DB", "ST")},
}  # fmt: skip
_MEDLINE = {
    "PT": "TY", "FAU": "AU", "CN": "AU", "FED": "A2", "TI": "TI", "AB": "AB", "JT": "JF",
    "BTI": "BT", "DP": "DA", "VI": "VL", "IP": "IS", "PG": "SP", "PB": "PB", "IS": "SN", "OT": "KW",
    "TA": "JO", "LA": "LA", "AD": "AD", "DOI": "DO", "URL": "UR",
}  # fmt: skip
_MEDLINE_LINE = re.compile(r"([A-Z]{4}|[A-Z]{3}(?=\s)|[A-Z]{2}(?=\s\s))\s{0,2}[-–]\s?(.*)")
_UNMAPPED = "SR|A5|A6|OT|WT|WP|WV|OL|SF|SL|LL|CR|PMID|PMCID|U\\d\\d?"
_ENDNOTE_LINE = re.compile(r"(%\S)(?:\s+(.*)|$)")
# CNKI writes "vo" in lower case.
_REFWORKS_LINE = re.compile(rf"({'|'.join(_REFWORKS)}|{_UNMAPPED}|vo)(?:\s+(.*)|$)")
_LISTS = ("AU", "A2", "A3", "A4", "KW")


def read(given: InputFile) -> Iterator[Entry]:
    if re.search(r"(?m)^PMID[-–]\s", given.start()):
        records = tagged_records(given, _MEDLINE_LINE, ["PMID"])
        return (_entry(_normalised_medline(record), _MEDLINE) for record in records)
    if re.search(r"(?m)^\s*%[0TA] ", given.start()):
        records = tagged_records(given, _ENDNOTE_LINE, ["%0", "%T", "%A"])
        return (_entry(record, _ENDNOTE) for record in records)
    return (_entry(record, _REFWORKS) for record in tagged_records(given, _REFWORKS_LINE, ["RT"]))


def _normalised_medline(record: Tagged) -> Tagged:
    """Give a MEDLINE record a single type, and separate tags for its DOI and its web page."""
    given = dict(record.fields)
    fields = [("PT", "journal" if "BTI" not in given else "chapter" if "TI" in given else "book")]
    for tag, lines in record.fields:
        value = " ".join(lines.split())
        if tag in ("LID", "AID") and value.endswith(" [doi]") and "DOI" not in dict(fields):
            fields.append(("DOI", value.removesuffix(" [doi]")))
        elif tag == "PMID":
            fields.append(("URL", f"https://pubmed.ncbi.nlm.nih.gov/{value}/"))
        elif tag == "AU" and "FAU" not in given:  # older records have only "Nair PK"
            fields.append(("FAU", f"{value}."))
        elif tag != "PT":
            fields.append((tag, value))
    return record._replace(fields=fields)


def _entry(record: Tagged, ris_tags: Mapping[str, str]) -> Entry:
    fields: list[tuple[str, str]] = []
    has_first_page = any(ris_tags.get(tag) == "SP" for tag, _ in record.fields)
    for source_tag, value in record.fields:
        tag = ris_tags.get(source_tag)
        if tag == "TY":
            fields.append((tag, TYPES.get(type_named(value), ["GEN"])[0]))
        elif tag in _LISTS:
            fields += [(tag, item.strip()) for item in re.split("[;；]", value)]
        elif tag:
            fields.append(("SP" if tag == "EP" and not has_first_page else tag, value))
    entry = read_record(fields, f"line {record.line}")
    unused = {tag: value for tag, value in record.fields if tag not in ris_tags}
    return entry._replace(unused=unused) if isinstance(entry, Record) else entry
