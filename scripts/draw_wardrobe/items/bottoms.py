"""Trousers, shorts and skirts. The top of the waistband is at y = 0."""

import numpy as np

from .. import blocks as b
from .. import fabrics as f
from ..catalogue import piece
from ..curves import across, between, even, flip, offset, strip, sym
from ..sketch import Sketch
from ..trims import band, buttons, sash, strap, zip_fastener

WIDE = "96,22 120,110 132,240 146,470 160,720", "0,216 10,300 18,480 22,726"


def legs(s: Sketch, cloth: f.Fabric, outer: str, inner: str, creased: bool = False) -> None:
    """Lay both legs as one panel, from the right leg's outer and inner seams."""
    half = np.vstack([[[0, even(outer)[0, 1]]], strip(outer, inner)])
    s.panel(np.vstack([half, half[::-1] * (-1, 1)]), cloth, puff=12)
    (x0, hem), (x1, _) = even(inner)[-1], even(outer)[-1]
    for _ in s.both():
        lines = between("0,30 " + inner, outer, 7)
        s.shine(lines[3][2:36], 46, 0.26)
        s.folds("2,216 26,196 64,184|4,226 24,232 46,262", 6, 0.8)
        if creased:
            s.folds([lines[3], lines[1][18:], lines[5][10:]], 10, 0.8)
            s.seam(lines[3], 1, 0.4)
            s.seam(lines[3][:7])
            s.seam("80,28 92,80 120,116")
        s.stitch(f"{x0},{hem - 14} {x1},{hem - 20}")
    s.seam("0,24 0,216")


def _waistband(s: Sketch, cloth: f.Fabric, half: float = 94, loops: bool = False, thread: str = "") -> None:
    s.panel(sym(f"0,-9 {half - 2},-3! {half - 2},20! 0,20!"), cloth, 4, dim=0.55)
    band(s, across(f"0,9 {half},-2"), across(f"0,34 {half + 4},23"), cloth, thread=thread)
    if loops:
        for _ in s.both():
            strap(s, "56,3 58,37", 8, cloth, thread)


def _five_pocket(s: Sketch, thread: str) -> None:
    s.stitch("24,32 24,120 16,142 0,152|19,32 19,118 12,137 0,146|3,150 3,214", thread)
    for _ in s.both():
        s.shade("52,30 66,66 114,78", 6, 0.5)
        s.seam("52,28 66,68 114,80", 1.6)
        s.stitch("48,30 63,72 114,84|44,30 60,76 114,88", thread)
        for y in (124, 146, 168):
            s.shine(f"14,{y + 10} 56,{y} 108,{y - 14}", 5, 0.32)
    s.stitch("72,42 102,40|72,42 74,70", thread)


def _jeans(s: Sketch, colour: str, outer: str, inner: str) -> None:
    cloth = f.denim(colour)
    legs(s, cloth, outer, inner)
    for _ in s.both():
        s.shine("66,130 72,300 72,520", 52, 0.22, "#b5d0ec")
        a, z = even(inner, 30), even(outer, 42)
        for i in (11, 13, 15, 25, 27):
            start, end = a[i], z[i + 12] + (0, s.rng.uniform(-26, 26))
            s.folds(np.array([start, (start + end) / 2 + (0, 6), end]), 7, 0.7)
        s.line([offset(outer, -5), offset(inner, 4)], f.light(colour), 3, 0.22, "5 4 2 5")
        s.stitch([offset(inner, 6), offset(outer, -7)[:16]], f.THREAD)
    _five_pocket(s, f.THREAD)
    _waistband(s, cloth, loops=True, thread=f.THREAD)
    s.bead(8, 21, 6.5, "#b98a56")
    for _ in s.both():
        s.bead(106, 82, 2.6, "#b98a56")


def trousers(s: Sketch, cloth: f.Fabric, outer: str, inner: str) -> None:
    legs(s, cloth, outer, inner, creased=True)
    s.stitch("20,32 20,120 13,140 0,148")
    _waistband(s, cloth, loops=True)
    buttons(s, "8,21 8,21", 1, f.HORN, 5.5)


@piece("bottoms", "blue straight-leg denim jeans")
def blue_straight_jeans(s: Sketch) -> None:
    _jeans(s, "#557ca8", "96,22 120,110 127,210 122,440 122,710", "0,216 12,290 26,450 34,714")


@piece("bottoms", "indigo high-waisted skinny jeans")
def indigo_skinny_jeans(s: Sketch) -> None:
    _jeans(s, "#263859", "96,22 119,110 122,200 106,420 104,530 92,710", "0,216 12,290 30,430 34,540 42,713")


@piece("bottoms", "black tailored slim trousers")
def black_tailored_trousers(s: Sketch) -> None:
    trousers(s, f.wool(f.BLACK), "96,22 120,110 126,210 116,440 104,690", "0,216 12,290 26,450 36,694")


@piece("bottoms", "cream pleated wide-leg trousers")
def cream_wide_trousers(s: Sketch) -> None:
    trousers(s, f.linen(f.CREAM), *WIDE)


@piece("bottoms", "olive linen tie-waist shorts")
def olive_linen_shorts(s: Sketch) -> None:
    cloth = f.linen(f.OLIVE)
    legs(s, cloth, "96,22 122,110 140,200 150,270", "0,216 8,254 16,292", creased=True)
    for _ in s.both():
        band(s, "12,270 149,248", "16,296 154,273", cloth)
    _waistband(s, cloth)
    sash(s, cloth, 22, 98, 0, 120, bow=True)


@piece("bottoms", "blush pleated midi skirt")
def blush_pleated_skirt(s: Sketch) -> None:
    cloth, side = f.satin("#e3b3ab"), "90,22 122,130 164,350 200,560"
    pleats = [p * (1, 1 + 0.045 * np.sin(i * np.pi / 26)) for i, p in enumerate(between(flip(side), side, 27))]
    s.panel(
        np.vstack([pleats[0], *[[p[-1] - (0, 3), p[-1] + (0, 2)] for p in pleats], pleats[-1][::-1]]),
        cloth,
        14,
    )
    s.line([p + np.linspace((1, 0), (4, 0), len(p)) for p in pleats], f.dark(cloth.colour), 4.5, 0.16)
    s.seam(pleats, 1.3, 0.9)
    s.shine([p[s.rng.randrange(10) :] - (3, 0) for p in pleats], 4, 0.7)
    s.folds(pleats[4::6], 22, 0.5)
    _waistband(s, cloth, 88)


@piece("bottoms", "black leather pencil skirt")
def black_pencil_skirt(s: Sketch) -> None:
    cloth = f.leather(f.BLACK)
    s.panel(sym("0,20 92,22! 120,110 125,200 108,440! 0,448"), cloth, 14)
    for side in s.both():
        s.shine("62,40 76,150 62,420", 34, 0.4 - side * 0.12)
        s.seam("44,28 54,160 48,446")
        s.stitch("48,28 58,160 52,446|0,436 108,428")
    s.folds("-110,160 -30,184 60,176|116,210 40,238 -50,240|-112,290 -50,316 20,322", 9, 0.6)
    zip_fastener(s, "-50,330 -48,444", f.GOLD)
    _waistband(s, cloth, 88)


@piece("bottoms", "leopard print satin midi skirt")
def leopard_midi_skirt(s: Sketch) -> None:
    cloth = f.Fabric("#d2a96f", (f.leopard(),), 0.3)
    b.skirt(s, "90,22 118,120 130,280 168,560", cloth, 5, depth=1.2)
    _waistband(s, cloth, 88)


@piece("bottoms", "green tartan a-line mini skirt")
def green_tartan_skirt(s: Sketch) -> None:
    cloth = f.wool("#2c5c48", f.check(72, (18, 30, "#141c3a", 0.55), (54, 2.4, f.MUSTARD, 0.7), (18, 2, f.RED, 0.8)))
    b.skirt(s, "94,22 122,120 152,290", cloth, 4, 1.5, 0.7)
    s.panel("-94,22! 54,22! 66,160 78,307! 0,313 -80,308 -152,292! -122,120", cloth, 9, 4)
    s.folds("-60,60 -76,200 -90,360|0,120 -4,240 -6,360", 16, 0.6)
    s.stitch("49,30 61,160 72,302! 0,307 -80,302 -150,284")
    _waistband(s, cloth, 92)
    for x, y in even("42,58 50,150", 3):
        s.bead(x, y, 7)
