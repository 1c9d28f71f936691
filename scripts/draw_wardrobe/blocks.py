"""Pattern blocks that garments share. The neck meets the shoulder at y = 0 and the waist is near y = 280."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from .curves import across, between, even, flip, offset, strip, sym
from .fabrics import Fabric
from .sketch import Sketch
from .trims import band, gathers


@dataclass(frozen=True)
class Sleeve:
    """The right sleeve's two edges, from the armhole down, and its folds."""

    outer: str
    inner: str
    folds: str


_ELBOW = "134,236 156,252 186,250|142,280 166,276 192,258|150,372 176,388 204,384|128,150 150,110 152,60"
LONG = Sleeve("122,24 143,35 159,66 175,140 196,270 208,380 208,432", "96,60 108,170 136,280 156,380 163,438", _ELBOW)
SLIM = Sleeve("112,24 131,35 145,66 158,140 178,270 192,390 196,450", "90,60 100,170 130,280 152,390 160,456", _ELBOW)
FULL = Sleeve(
    "122,24 144,35 162,68 182,150 212,290 226,380 208,428",
    "96,60 108,170 134,290 146,390 166,434",
    "150,70 160,200 168,330|176,200 196,320 200,420|150,300 164,380 178,436|186,340 186,400 188,436",
)
COAT = Sleeve("126,22 149,32 165,64 179,150 198,290 206,400 208,486", "100,60 112,170 134,290 146,400 150,494", _ELBOW)
SHORT = Sleeve(
    "122,24 144,35 164,62 186,104 208,148",
    "100,60 108,120 122,164 142,186",
    "128,156 150,120 152,66|150,172 168,140 168,100",
)
PUFF = Sleeve(
    "112,26 140,14 174,44 194,110 182,160",
    "90,60 98,120 110,160 128,180",
    "118,30 150,44 172,92|116,40 140,76 150,124|140,176 142,144 134,110|160,170 166,140 162,110|174,164 184,130 182,96",
)


def sleeves(s: Sketch, cut: Sleeve, fabric: Fabric, cuff: float = 0, rib: float = 0, thread: str = "") -> None:
    for _ in each_sleeve(s, cut, fabric, cuff, rib, thread):
        pass


def each_sleeve(
    s: Sketch, cut: Sleeve, fabric: Fabric, cuff: float = 0, rib: float = 0, thread: str = ""
) -> Iterator[int]:
    """Lay both sleeves, pausing on each so that the caller can add stripes or cables under its folds."""
    inner, outer = even(cut.inner)[-1], even(cut.outer)[-1]
    end = np.array([inner, outer])
    for side in s.both():
        s.panel(strip(cut.outer, cut.inner), fabric, bias=-9)
        yield side
        s.shine(between(cut.inner, cut.outer, 4)[2], 18, 0.16 + 0.3 * fabric.gloss)
        s.folds(cut.folds, 7, 0.85)
        if cuff:
            band(s, offset(end, 2), offset(end, -cuff)[4:-4], fabric, rib, thread)
        else:
            s.stitch(offset(end, 9))


def inside(s: Sketch, fabric: Fabric, half: float, depth: float, top: float = 0, dip: float = 12) -> None:
    """Show the inside of the back through the neckline."""
    s.panel(sym(f"0,{top + dip} {half},{top}! {half + 6},{depth}! 0,{depth}!"), fabric, dim=0.42)
    edge = across(f"0,{top + dip + 8} {half},{top + 8}")
    s.shade(offset(edge, -6), 14, 0.3)
    s.seam(edge)


def bodice(s: Sketch, half: str, fabric: Fabric, waist: float, hem: float) -> None:
    s.panel(sym(half), fabric, puff=13, lift=3.5)
    drape(s, waist, hem)


def drape(s: Sketch, waist: float, hem: float) -> None:
    """Model the bust, and the folds that fall from it."""
    for side in s.both():
        s.shine("56,70 56,135 50,200", 50, 0.18 + 0.07 * -side + 0.25 * s.fabric.gloss)
        s.folds(f"{waist + 8},176 {waist - 14},160 {waist - 28},128", 6, 0.7)
        x = waist - s.rng.uniform(26, 46)
        s.folds(f"{x + 20},170 {x + 4},{hem / 2 + 90} {x},{hem + 20}", 12, 0.7)
        y = hem - s.rng.uniform(50, 110)
        s.folds(f"{waist + 6},{y - 40} {waist - 34},{y} {s.rng.uniform(-10, 30)},{y + 30}", 9, 0.5)


def neckband(s: Sketch, fabric: Fabric, half: float, depth: float, width: float) -> None:
    edge = across(f"0,{depth} {half * 0.68},{depth * 0.72} {half},-2")
    band(
        s,
        edge,
        across(f"0,{depth + width} {half * 0.7 + width * 0.7},{depth * 0.72 + width * 0.8} {half + width},3"),
        fabric,
        4,
    )


def roll_neck(s: Sketch, fabric: Fabric) -> None:
    s.panel(sym("0,-52 43,-45! 0,-30"), fabric, dim=0.7)
    band(s, across("0,-36 28,-39 44,-46"), across("0,26 32,20 52,4"), fabric, 5)
    s.folds("-40,-10 0,2 40,-12", 7, 0.6)


def shirt_collar(s: Sketch, fabric: Fabric, thread: str = "") -> None:
    s.panel(sym("0,-22 38,-20! 44,6! 0,56!"), fabric, dim=0.45)
    band(s, across("0,-22 38,-22"), across("0,0 38,-2"), fabric, thread=thread)
    for _ in s.both():
        s.panel("38,-23! 54,-2 66,30 56,82! 26,60 1,50! 24,22", fabric, 4, 3.5, bias=50)
        s.stitch("51,0 62,30 53,76! 27,56 8,48", thread)
        s.shine("38,-14 32,18 10,46", 6)


def skirt(s: Sketch, side: str, fabric: Fabric, flutes: int, wave: float = 7, depth: float = 1) -> None:
    """Hang a skirt from its right side seam, with a hem that waves in step with the folds."""
    seam = even(side)
    (waist, top), (half, bottom) = seam[0], seam[-1]
    steps = np.linspace(0, 1, 200)
    phase = steps * flutes + 0.2 * np.sin(steps * 11 + s.rng.uniform(0, 6)) * np.sin(steps * np.pi)
    xs = half * (1 - 2 * steps)
    sag = half * 0.13 * (1 - (xs / half) ** 2)
    hem = np.column_stack([xs, bottom + sag + wave * np.sin(phase * np.pi) ** 2 * (1.1 + 0.4 * np.sin(steps * 9))])
    s.panel(np.vstack([seam, hem, even(flip(side))[::-1], [[-waist, top]]]), fabric, puff=12)
    for flute in range(flutes * 2):
        x = float(np.interp(flute / 2 + 0.5, phase, xs))
        # Folds run on past the hem, so that they are at their widest where it cuts them off.
        fall = np.vstack([seam, seam[-1] + (seam[-1] - seam[-8]) * 3])[s.rng.randrange(9) :] * (x / half, 1)
        width = half / flutes
        if flute % 2:
            s.folds(fall, width * 0.55, 1.25 * depth)
        else:
            s.shine(fall, width * 0.6, (0.14 + 0.3 * fabric.gloss) * depth)
    s.stitch(hem - (0, 7))


def gathered_skirt(s: Sketch, side: str, fabric: Fabric, flutes: int) -> None:
    skirt(s, side, fabric, flutes)
    (waist, top), (x, y) = even(side)[[0, 14]]
    gathers(s, f"{-waist},{top} {waist},{top}", f"{-x},{y} {x},{y}", 13)


def lapels(s: Sketch, fabric: Fabric, depth: float, reach: float = 98, cross: float = 8) -> None:
    """Lay a notched collar whose fronts cross at the given depth."""
    band(s, across("0,-20 42,-18"), across("0,16 44,12"), fabric)
    for side in s.both():
        # The under lapel stops where the upper one covers it.
        x, y = (-cross, depth) if side < 0 else (0, depth - cross * 1.6)
        s.panel(f"42,-19! 62,4 {reach - 4},54! {reach - 28},68! 36,54! 42,16", fabric, 4, 3, bias=30)
        s.panel(
            f"38,46! {reach - 28},68! {reach},76! {reach * 0.56},{depth * 0.62} {x},{y}! 20,{depth * 0.5}",
            fabric,
            4,
            4,
            bias=20,
        )
        s.stitch(f"{reach - 28},72 {reach - 6},79! {reach * 0.56 - 4},{depth * 0.61} {x + 4},{y - 10}")
        s.shine(f"44,56 30,{depth * 0.5} 4,{depth - 20}", 10, 0.25 + 0.2 * fabric.gloss)
