"""The kinds of private data. A field says which kind it holds where the field is declared."""

from dataclasses import fields, replace
from enum import Flag, auto
from typing import TYPE_CHECKING, TypeVar

if TYPE_CHECKING:
    from _typeshed import DataclassInstance

Value = TypeVar("Value", bound="DataclassInstance")


class Private(Flag):
    """What stays out of anything that is made for other people, unless the user asks for it."""

    NOTHING = 0
    NOTES = auto()
    HIGHLIGHTS = auto()
    TAGS = auto()
    COLLEAGUES = auto()
    PATHS = auto()
    MARKS = NOTES | HIGHLIGHTS | TAGS | COLLEAGUES


def private(kind: Private) -> dict[str, Private]:
    """Return the `metadata` for a dataclass field that holds this kind of private data."""
    return {"private": kind}


def private_fields(value: "DataclassInstance | type[DataclassInstance]") -> dict[str, Private]:
    """Return the kind of each private field of a dataclass, by the field's name."""
    return {field.name: field.metadata["private"] for field in fields(value) if field.metadata}


def limited_to(allowed: Private, value: Value) -> Value:
    """Return a copy in which every private field of another kind is empty."""
    cleared = {
        name: getattr(type(value), name)
        for name, kind in private_fields(value).items()
        if kind not in allowed and getattr(value, name)
    }
    return replace(value, **cleared) if cleared else value
