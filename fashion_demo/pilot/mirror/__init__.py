"""A copy of the SQLite store in a private Hub dataset, for a Space, whose disk is wiped on restart.

The dataset holds the store's rows in small files that never change, called packs. A server sends new packs for the
rows that it changed, and deletes the packs that held them. It first merges in any packs that it has not seen, and its
commit is refused if another got in between. So the old and the new container of a redeploy both keep their writes.
"""

from fashion_demo.pilot.mirror.syncing import Mirror

__all__ = ["Mirror"]
