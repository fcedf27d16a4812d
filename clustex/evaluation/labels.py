"""Label files: the records that a page really holds, and who says so."""

import json
import os
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal, TypeAlias

import pandas as pd

from clustex.errors import ClusTexError
from clustex.page.decoding import decode_file
from clustex.table.files import replacing
from clustex.table.frames import TEXT
from clustex.table.spreadsheet import read_table

FORMAT = "clustex-labels"
VERSION = 1
_KINDS = ("hand", "model", "unknown")

LabelSource: TypeAlias = "Labels | pd.DataFrame | str | os.PathLike[str]"


@dataclass
class Record:
    """A record's text by field; a missing value has no entry.

    `tokens` may give the places of each value's tokens in the page. A record that is not
    `reviewed` is an extractor's guess that nobody has checked.
    """

    values: dict[str, str]
    tokens: dict[str, list[int]] = field(default_factory=dict)
    reviewed: bool = True


@dataclass(repr=False)
class Labels:
    """A page's ground truth. Get one from `Labels.load`, or from the `label` widget.

    Attributes
    ----------
    fields : list of str
    records : list of Record
    labeller : str
        Who made the labels. Reports show it.
    kind : {"hand", "model", "unknown"}
        Whether that is a person or a model.
    page : str
        The page's file name, for the reader.
    """

    fields: list[str]
    records: list[Record]
    labeller: str = ""
    kind: Literal["hand", "model", "unknown"] = "unknown"
    page: str = ""

    @property
    def credit(self) -> str:
        """Who made the labels, as reports show it."""
        made = "labelled" if self.kind == "unknown" else f"{self.kind}-labelled"
        credit = f"{made} by {self.labeller or 'an unnamed labeller'}"
        guesses = sum(not record.reviewed for record in self.records)
        return f"{credit}, {guesses} of {len(self.records)} unreviewed" if guesses else credit

    @property
    def table(self) -> pd.DataFrame:
        """A row a record; a missing value is NA."""
        return pd.DataFrame([r.values for r in self.records], columns=self.fields, dtype=TEXT)

    @classmethod
    def load(cls, source: LabelSource) -> "Labels":
        """Read labels.

        Parameters
        ----------
        source : path or DataFrame
            A label file (.json), or the expected records as a CSV file or a table.

        Returns
        -------
        Labels

        Examples
        --------
        >>> Labels.load(pd.DataFrame({"tree": ["Oak", "Elm"]}))
        <Labels: 2 records of tree; labelled by an unnamed labeller>
        """
        if isinstance(source, Labels):
            return source
        if isinstance(source, pd.DataFrame):
            return _from_table(source, "the table")
        if not isinstance(source, str | os.PathLike):
            raise ClusTexError(f"cannot read labels from a {type(source).__name__}")
        if Path(source).suffix.lower() != ".json":
            return _from_table(read_table(source), str(source))
        try:
            content = json.loads(decode_file(Path(source).expanduser().read_bytes(), str(source)))
        except OSError as error:
            raise ClusTexError(f"cannot read {source}: {error.strerror}") from None
        except (ValueError, RecursionError) as error:
            raise ClusTexError(f"{source} is not valid JSON: {error}") from None
        return _from_json(content, str(source))

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write a label file. One that is already there is replaced whole or not at all.

        Parameters
        ----------
        path : path
            It must end in .json.
        """
        path = Path(path)
        if path.suffix.lower() != ".json":
            raise ClusTexError(f"a label file's name must end in .json, unlike {path}")
        text = self._as_json()
        _from_json(json.loads(text), "the labels")  # never write what would not open again
        with replacing(path) as draft:
            draft.write_text(text, "utf-8", "backslashreplace")

    def __repr__(self) -> str:
        return f"<Labels: {len(self.records)} records of {', '.join(self.fields)}; {self.credit}>"

    def _as_json(self) -> str:
        """A record a line, so that files read and compare well."""

        def line(value: Any) -> str:
            return json.dumps(value, ensure_ascii=False, default=int)  # numpy's integers

        def entry(record: Record) -> dict[str, Any]:
            places = {"tokens": record.tokens} if record.tokens else {}
            return {"values": record.values, **places, "reviewed": record.reviewed}

        head = {"format": FORMAT, "version": VERSION, "page": self.page}
        head |= {"labeller": self.labeller, "kind": self.kind, "fields": self.fields}
        lines = "".join(f" {line(key)}: {line(value)},\n" for key, value in head.items())
        records = ",\n".join(f"  {line(entry(record))}" for record in self.records)
        return f'{{\n{lines} "records": [\n{records}\n ]\n}}\n'


def _from_table(table: pd.DataFrame, name: str) -> Labels:
    fields = [str(column) for column in table.columns]
    if len(set(fields)) < len(fields):
        raise ClusTexError(f"{name} has two columns of one name")
    rows = table.astype("string").fillna("").to_numpy().tolist()
    values = ({f: text for f, text in zip(fields, row, strict=True) if text} for row in rows)
    return Labels(fields, [Record(record) for record in values if record])


def _from_json(content: Any, name: str) -> Labels:
    def require(sound: object, fault: str) -> None:
        if not sound:
            raise ClusTexError(f"{name}: {fault}")

    def all_are(kind: type, items: Any) -> bool:
        return isinstance(items, list) and all(type(item) is kind for item in items)

    require(
        isinstance(content, dict) and content.get("format") == FORMAT,
        f'not a label file, which has "format": "{FORMAT}"',
    )
    version, fields, entries = (content.get(key) for key in ("version", "fields", "records"))
    require(type(version) is int and version >= 1, '"version" must be a whole number from 1')
    require(version <= VERSION, f"label format {version} needs a newer clustex")
    labeller, kind, page = content.get("labeller"), content.get("kind"), content.get("page", "")
    require(all_are(str, [labeller, page]), '"labeller" and "page" must be text')
    require(kind in _KINDS, f'"kind" must be one of {", ".join(_KINDS)}')
    require(all_are(str, fields), '"fields" must be a list of names')
    require(len(set(fields)) == len(fields), '"fields" names a field twice')
    require(all_are(dict, entries), '"records" must be a list of objects')
    records = []
    for number, entry in enumerate(entries, 1):
        values, tokens = entry.get("values"), entry.get("tokens", {})
        reviewed = entry.get("reviewed", True)
        require(
            isinstance(values, dict) and all(v is None or type(v) is str for v in values.values()),
            f'record {number}: "values" must map fields to text in quotes',
        )
        require(
            isinstance(tokens, dict) and all(all_are(int, places) for places in tokens.values()),
            f'record {number}: "tokens" must map fields to lists of whole numbers',
        )
        for used in [*values, *tokens]:
            require(used in fields, f'record {number}: {used!r} is not among "fields"')
        require(type(reviewed) is bool, f'record {number}: "reviewed" must be true or false')
        records.append(Record({f: text for f, text in values.items() if text}, tokens, reviewed))
    return Labels(fields, records, labeller, kind, page)
