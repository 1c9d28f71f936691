"""Necklaces, earrings and a bracelet."""

from .. import fabrics as f
from ..catalogue import piece
from ..curves import across, even, length, oval, sym, trace
from ..sketch import Sketch
from ..trims import chain


@piece("jewellery", "white pearl strand necklace")
def pearl_necklace(s: Sketch) -> None:
    strand = "14,0 84,22 142,110 156,230 116,360 56,424 0,438 -56,424 -116,360 -156,230 -142,110 -84,22 -14,0"
    s.cord(strand, f.OAT, 2)
    s.cord("-14,0 14,0", f.GOLD, 9, 1)
    for x, y in even(strand, int(length(strand) / 22)):
        s.bead(x, y, 11.4, "#efe7dc")


@piece("jewellery", "gold chain necklace with emerald pendant")
def gold_pendant_necklace(s: Sketch) -> None:
    chain(s, "0,0 84,14 132,80 116,190 56,290 0,338 -56,290 -116,190 -132,80 -84,14 0,0", 7.5)
    s.cord(oval(0, 346, 5, 12), f.GOLD, 5, 1)
    drop = sym("0,360! 24,394 34,428 22,454 0,462")
    s.panel(drop, f.satin("#12875f"), 6)
    rim, table = even(trace(drop, closed=True), 11), even(trace(sym("0,388! 16,426 0,444"), closed=True), 11)
    for i in range(10):
        for corners in ((rim[i], rim[i + 1], table[i]), (table[i], table[i + 1], rim[i + 1])):
            facet = " ".join(f"{x},{y}!" for x, y in corners)
            s.patch(facet, s.rng.choice(("#03301f", "#8ff0c6")), s.rng.uniform(0.15, 0.6))
    s.cord(trace(drop, closed=True), f.GOLD, 6, 1)


@piece("jewellery", "gold chunky hoop earrings")
def gold_hoop_earrings(s: Sketch) -> None:
    for x, y in ((-78, -62), (78, 62)):
        with s.moved(x, y, 8):
            s.cord("-28,-80 0,-87 28,-80", f.GOLD, 3.4, 1)
            hoop = oval(0, 0, 76, 86)[4:-4]
            s.cord(hoop, f.GOLD, 21, 1)
            for px, py in hoop[[0, -1]]:
                s.bead(px, py, 10.5)


@piece("jewellery", "silver chain-link charm bracelet")
def silver_charm_bracelet(s: Sketch) -> None:
    chain(s, oval(0, 0, 130, 122), 24, f.SILVER)
    s.cord(across("0,-122 22,-120"), f.SILVER, 17, 1)
    s.cord(oval(0, 142, 8, 17), f.SILVER, 4.5, 1)
    s.panel(sym("0,166! 20,152 40,166 34,198 0,230!"), f.satin(f.SILVER), 7)
    s.shine("-8,164 -27,170 -18,204", 9, 1, f.WHITE)
    s.shade("30,166 22,196 0,222", 10, 0.6)
    for _ in s.both():
        s.cord(oval(78, 120, 6, 16), f.SILVER, 4, 1)
        s.bead(79, 149, 16, "#58b8bd")
