"""What ASLRef made of each case, kept on disk. Several adapters may share one folder."""

import hashlib
import json
import sqlite3
from pathlib import Path

from .interpreter import Outcome
from .program import Plan


class Cache:
    def __init__(self, folder: Path, sources_digest: bytes) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        self.digest = sources_digest
        self.database = sqlite3.connect(folder / "replies.sqlite", timeout=60, isolation_level=None)
        self.database.executescript("""
            PRAGMA journal_mode = WAL;
            PRAGMA synchronous = NORMAL;
            CREATE TABLE IF NOT EXISTS outcomes (key BLOB PRIMARY KEY, outcome TEXT NOT NULL);
        """)

    def key(self, plan: Plan) -> bytes:
        text = "".join("%s %x %x\n" % operation for operation in plan.operations)
        return hashlib.sha256(self.digest + text.encode()).digest()

    def get(self, plan: Plan) -> Outcome | None:
        row = self.database.execute("SELECT outcome FROM outcomes WHERE key = ?",
                                    (self.key(plan),)).fetchone()
        return None if row is None else Outcome(*json.loads(row[0]))

    def put(self, plan: Plan, outcome: Outcome) -> None:
        self.database.execute("INSERT OR REPLACE INTO outcomes VALUES (?, ?)",
                              (self.key(plan), json.dumps(outcome)))
