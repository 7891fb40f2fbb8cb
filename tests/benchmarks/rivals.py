"""Stock Whoosh, SQLite FTS5 and Tantivy, each set up as its own manual suggests."""

import re
import sqlite3
import warnings

import tantivy

with warnings.catch_warnings(action="ignore"):
    from whoosh import analysis, fields, index

FIELDS = ("title", "abstract", "keywords", "authors")
_SHOWN = 40


def _words(text):
    return re.findall(r"[a-z0-9]+", text.lower()) or ["a"]


def _texts(paper):
    return paper.title, paper.abstract, ", ".join(paper.keywords), ", ".join(paper.authors)


def build_stock_whoosh(folder, papers):
    text = {name: fields.TEXT(analyzer=analysis.StemmingAnalyzer()) for name in FIELDS}
    built = index.create_in(folder, fields.Schema(id=fields.ID(stored=True), **text))
    with built.writer() as writer:
        for paper in papers:
            writer.add_document(id=paper.id, **dict(zip(FIELDS, _texts(paper), strict=True)))


class Fts5:
    name = "FTS5"

    def __init__(self, folder, papers):
        self._database = sqlite3.connect(folder / "fts.sqlite")
        columns = ", ".join(FIELDS)
        with self._database as database:
            database.execute(f"CREATE VIRTUAL TABLE p USING fts5({columns}, tokenize=porter)")
            database.executemany("INSERT INTO p VALUES (?, ?, ?, ?)", map(_texts, papers))

    def search(self, text):
        query = " ".join(f'"{word}"' for word in _words(text)) + "*" * text[-1].isalnum()
        sql = f"SELECT rowid FROM p WHERE p MATCH ? ORDER BY rank LIMIT {_SHOWN}"
        return self._database.execute(sql, (query,)).fetchall()


class Tantivy:
    name = "Tantivy"

    def __init__(self, folder, papers):
        builder = tantivy.SchemaBuilder()
        for name in FIELDS:
            builder.add_text_field(name, tokenizer_name="en_stem")
        self._schema = builder.build()
        self._index = tantivy.Index(self._schema, path=str(folder))
        writer = self._index.writer()
        for paper in papers:
            writer.add_document(tantivy.Document(**dict(zip(FIELDS, _texts(paper), strict=True))))
        writer.commit()
        writer.wait_merging_threads()
        self._index.reload()
        self._searcher = self._index.searcher()

    def search(self, text):
        query, (*whole, last) = tantivy.Query, _words(text)
        parts = [self._index.parse_query(word, list(FIELDS)) for word in whole]
        endings = [self._index.parse_query(last, list(FIELDS))]
        if text[-1].isalnum():
            endings += [
                query.fuzzy_term_query(self._schema, name, last, distance=0, prefix=True)
                for name in FIELDS
            ]
        parts.append(query.boolean_query([(tantivy.Occur.Should, one) for one in endings]))
        whole_query = query.boolean_query([(tantivy.Occur.Must, part) for part in parts])
        return self._searcher.search(whole_query, _SHOWN).hits
