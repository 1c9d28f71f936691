"""Buttons, bands, ties and hardware."""

import numpy as np

from . import fabrics as f
from .curves import Curve, across, box, even, length, normals, offset, oval, ribbon, rungs, strip
from .fabrics import Fabric
from .sketch import Sketch


def buttons(s: Sketch, along: Curve, count: int, colour: str, radius: float = 5) -> None:
    for x, y in even(along, count):
        s.panel(oval(x, y, radius, radius), f.satin(colour), puff=0, lift=1)
        s.seam(oval(x, y, radius * 0.68, radius * 0.68), 0.7)
        s.line(oval(x, y, radius * 0.2, radius * 0.2), f.dark(colour), 0.9, 0.7, ".3 1.8")


def band(s: Sketch, top: Curve, bottom: Curve, fabric: Fabric, rib: float = 0, thread: str = "") -> None:
    """Lay a cuff, hem or waistband: ribbed at the given pitch, or else topstitched."""
    s.panel(strip(top, bottom), fabric, puff=3, lift=1.5)
    if rib:
        s.seam(rungs(top, bottom, int(length(top) / rib)), rib * 0.3, 0.65)
    else:
        s.stitch([offset(top, -3), offset(bottom, 3)], thread)


def strap(s: Sketch, along: Curve, width: float, fabric: Fabric, thread: str = "") -> None:
    s.panel(ribbon(along, width), fabric, puff=width / 7, lift=1.8)
    s.stitch([offset(along, width / 2 - 3), offset(along, 3 - width / 2)], thread)


def gathers(s: Sketch, start: Curve, end: Curve, count: int, width: float = 5) -> None:
    """Run folds of uneven length out of a seam."""
    s.folds(
        [np.array([a - (b - a) * 0.2, a + (b - a) * s.rng.uniform(0.5, 1)]) for a, b in rungs(start, end, count)],
        width,
    )


def cable(s: Sketch, along: Curve, width: float) -> None:
    """Knit a rope cable as a run of overlapping twists."""
    spine = even(along, int(length(along) / width / 1.05))
    side = normals(spine) * width / 2
    t = np.linspace(0, 1, 12)[:, None]
    twists = [a + (b - a) * t - n * np.cos(t * np.pi) for a, b, n in zip(spine, spine[2:], side, strict=False)]
    colour = s.fabric.colour
    s.line(along, f.dark(colour), width * 1.7, 0.13)
    for twist in twists:
        s.line(twist + 1, f.dark(colour), width * 0.72, 0.24)
        s.line(twist, colour, width * 0.5, 0.95)
        s.line(twist - 1, f.light(colour), width * 0.22, 0.7)
    s.seam([offset(along, width * 1.05), offset(along, -width * 1.05)], 2, 0.6)


def sash(s: Sketch, fabric: Fabric, y: float, half: float, knot: float, drop: float = 170, bow: bool = False) -> None:
    """Tie a belt round the waist, knotted at x = knot."""
    band(s, across(f"0,{y - 9} {half},{y - 14}"), across(f"0,{y + 16} {half + 1},{y + 11}"), fabric)
    with s.moved(knot, y + 3):
        for side in s.both():
            end = drop * (0.9 + side * 0.1)
            s.panel(f"-2,0! 12,0! 30,{end / 2} 42,{end - 14}! 16,{end}! 8,{end / 2}", fabric, 3, 3, bias=20)
            s.folds(f"4,0 14,{end / 3} 22,{end * 0.7}", 4)
            if bow:
                s.panel("0,-4! 30,-20 54,-10 50,16 26,16 0,6!", fabric, 4, 3, bias=40)
                s.folds("0,0 22,0 46,-2", 6, 1.6)
        s.panel("-12,-14 10,-16 15,0 11,16 -11,15 -15,0", fabric, 4, 3, bias=60)
        s.folds("-8,-14 0,0 2,15", 4)


def buckle(s: Sketch, x: float, y: float, width: float, height: float, metal: str = f.GOLD) -> None:
    wire = height / 7
    s.cord(box(x - width / 2, y - height / 2, x + width / 2, y + height / 2, height / 5), metal, wire, 1)
    s.cord(f"{x - width / 2},{y} {x + width * 0.3},{y}", metal, wire * 0.7, 1)


def zip_fastener(s: Sketch, along: str, metal: str = f.SILVER) -> None:
    s.line(along, f.dark(s.fabric.colour), 8, 0.8)
    s.line(rungs(offset(along, 2), offset(along, -2), int(length(along) / 3)), metal, 1.4, 0.9)
    x, y = even(along, 12)[1]
    s.cord(f"{x},{y} {x + 2},{y + 15}", metal, 4.5, 1)


def chain(s: Sketch, along: Curve, link: float, metal: str = f.GOLD) -> None:
    """Alternate links that lie flat with links seen edge on."""
    joints = even(along, int(length(along) / link))
    for a, b in zip(joints[::2], joints[1::2], strict=False):
        (x, y), (dx, dy) = (a + b) / 2, b - a
        with s.moved(x, y, np.degrees(np.arctan2(dy, dx))):
            s.cord(oval(0, 0, link * 0.72, link * 0.42), metal, link * 0.27, 1)
    s.cord(
        [np.array([a - (b - a) * 0.1, b + (b - a) * 0.1]) for a, b in zip(joints[1::2], joints[2::2], strict=False)],
        metal,
        link * 0.32,
        1,
    )


def fringe(s: Sketch, top: Curve, bottom: Curve, count: int, colour: str) -> None:
    for strand in rungs(top, bottom, count):
        loose = even(strand)
        loose[:, 0] += np.linspace(0, 1, len(loose)) ** 2 * s.rng.uniform(-5, 5)
        s.cord(loose, colour, 4, 0.1)
