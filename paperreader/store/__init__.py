"""The library's SQLite file: the log of changes, and all that is derived from it."""

from paperreader.store.attachments import Attachments
from paperreader.store.database import Database
from paperreader.store.downloads import Downloads
from paperreader.store.keys import Keys
from paperreader.store.log.table import Log
from paperreader.store.marks import MarkStore
from paperreader.store.papers import Papers
from paperreader.store.parcels import Parcels
from paperreader.store.preferences import Preferences
from paperreader.store.records import Records
from paperreader.store.traces import Traces


class Store:
    """One open library file, with an object for each of its tables. Threads may share it."""

    def __init__(self, database: Database) -> None:
        self.database = database
        self.log = Log(database)
        self.records = Records(database)
        self.papers = Papers(database)
        self.marks = MarkStore(database, self.log)
        self.traces = Traces(database)
        self.keys = Keys(database, self.log, self.papers, self.traces)
        self.attachments = Attachments(database)
        self.parcels = Parcels(database, self.log)
        self.preferences = Preferences(database)
        self.downloads = Downloads(database)
