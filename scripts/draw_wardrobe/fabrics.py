"""The palette, and the weaves and prints as repeating SVG tiles."""

import math
import random
from collections.abc import Callable, Iterator
from dataclasses import dataclass

WHITE, IVORY, CREAM, OAT, STONE = "#fbfbfa", "#f6f0e4", "#efe4cf", "#d9c9b0", "#cdb793"
CAMEL, TAN, CHOCOLATE, STRAW = "#c29563", "#a9683a", "#573526", "#dfc08a"
BLACK, GREY, NAVY, SKY, COBALT = "#242428", "#a3a4a8", "#222e52", "#b4cdea", "#2551b8"
RED, BURGUNDY, BLUSH, FUCHSIA, RUST = "#c2192c", "#6e1f31", "#ebbfb9", "#d92e7f", "#b5562f"
EMERALD, OLIVE, SAGE, MUSTARD, ORANGE = "#11694f", "#6b7048", "#a7b79b", "#dba52c", "#ee7026"
GOLD, SILVER, HORN, THREAD = "#d6ab4e", "#c3c6cc", "#5c4230", "#d2a05c"


def channels(colour: str) -> list[int]:
    return [int(colour[i : i + 2], 16) for i in (1, 3, 5)]


def mix(colour: str, other: str, share: float) -> str:
    pairs = zip(channels(colour), channels(other), strict=True)
    return "#" + "".join(f"{round(a + (b - a) * share):02x}" for a, b in pairs)


def dark(colour: str) -> str:
    """Give a colour's shadow, more saturated than a mix with black, which looks dirty."""
    return "#" + "".join(f"{round(96 * (value / 255) ** 1.9):02x}" for value in channels(colour))


def light(colour: str) -> str:
    return "#" + "".join(f"{round(255 * (0.1 + 0.9 * v / 255) ** 0.42):02x}" for v in channels(colour))


@dataclass(frozen=True)
class Tile:
    width: float
    height: float
    svg: str


@dataclass(frozen=True)
class Fabric:
    colour: str
    tiles: tuple[Tile, ...] = ()
    gloss: float = 0.0
    """Zero is matt; one is satin or polished leather."""


def _stroke(path: str, colour: str, width: float, opacity: float = 1) -> str:
    return f'<path d="{path}" fill="none" stroke="{colour}" stroke-width="{width}" opacity="{opacity}"/>'


def grain(colour: str, frequency: str, strength: float) -> Tile:
    """Speckle a colour with its own light and shadow."""
    svg = ""
    for seed, tone in enumerate((dark(colour), light(colour))):
        name = f"grain{tone[1:]}{frequency.replace(' ', '_')}"
        opacity = strength * (1.2 - sum(channels(colour)) / 900 if seed == 0 else 0.7)
        svg += (
            f'<filter id="{name}" x="0" y="0" width="1" height="1">'
            f'<feTurbulence type="fractalNoise" baseFrequency="{frequency}" numOctaves="2" seed="{seed}"/>'
            '<feColorMatrix values="0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 3 0 0 0 -1.3"/>'
            '<feComposite in="SourceGraphic" operator="in"/></filter>'
            f'<rect width="120" height="120" fill="{tone}" opacity="{opacity:.2f}" filter="url(#{name})"/>'
        )
    return Tile(120, 120, svg)


def cotton(colour: str, *prints: Tile) -> Fabric:
    return Fabric(colour, (*prints, grain(colour, "0.8", 0.1)))


def satin(colour: str, *prints: Tile) -> Fabric:
    return Fabric(colour, prints, 1)


def wool(colour: str, *prints: Tile) -> Fabric:
    return Fabric(colour, (*prints, grain(colour, "0.55", 0.26)))


def linen(colour: str) -> Fabric:
    return Fabric(colour, (grain(colour, "0.05 0.7", 0.2), grain(colour, "0.7 0.05", 0.2)))


def leather(colour: str, *prints: Tile) -> Fabric:
    return Fabric(colour, (*prints, grain(colour, "0.45", 0.13)), 0.6)


def denim(colour: str) -> Fabric:
    twill = Tile(4, 4, _stroke("M-1,5L5,-1M-1,1L1,-1M3,5L5,3", "#fff", 0.9, 0.13))
    return Fabric(colour, (twill, grain(colour, "0.45 0.1", 0.5)))


def knit(colour: str) -> Fabric:
    return wool(colour, Tile(6, 5, _stroke("M0,0L3,5L6,0M0,0V5", dark(colour), 0.8, 0.2)))


def straw(colour: str = STRAW) -> Fabric:
    gaps = _stroke("M0,0H20M0,7H20M0,14H20M5,0V7M15,7V14", dark(colour), 1.6, 0.42)
    crowns = _stroke("M8,3H20M0,3H2M0,10H12M18,10H20", light(colour), 2.4, 0.8)
    return Fabric(colour, (Tile(20, 14, gaps + crowns), grain(colour, "0.08 0.6", 0.4)))


def pinstripes(colour: str, pitch: float, width: float) -> Tile:
    return Tile(pitch, 40, f'<rect width="{width}" height="40" fill="{colour}"/>')


def dots(colour: str, pitch: float, radius: float) -> Tile:
    spots = (f'<circle cx="{pitch * t}" cy="{pitch * t}" r="{radius}" fill="{colour}"/>' for t in (0.25, 0.75))
    return Tile(pitch, pitch, "".join(spots))


def check(size: float, *bars: tuple[float, float, str, float]) -> Tile:
    """Weave a check from (position, width, colour, opacity) bars that run both ways."""
    svg = "".join(_stroke(f"M{at},0V{size}", c, w, o) + _stroke(f"M0,{at}H{size}", c, w, o) for at, w, c, o in bars)
    return Tile(size, size, svg)


def _scatter(size: int, gap: float, motif: Callable[[random.Random], str]) -> Tile:
    """Toss motifs at least a gap apart, repeating them over the edges so that the tile has no seam."""
    rng = random.Random(size)
    spots: list[tuple[float, float]] = []

    def copies(x: float, y: float) -> Iterator[tuple[float, float]]:
        for u in (x - size, x, x + size):
            for v in (y - size, y, y + size):
                if -gap < u < size + gap and -gap < v < size + gap:
                    yield u, v

    svg = ""
    for _ in range(1500):
        spot = rng.uniform(0, size), rng.uniform(0, size)
        if all(math.dist(spot, other) > gap for other in spots):
            art, turn = motif(rng), rng.randrange(360)
            for x, y in copies(*spot):
                spots.append((x, y))
                svg += f'<g transform="translate({x:.1f} {y:.1f}) rotate({turn})">{art}</g>'
    return Tile(size, size, svg)


def _petals(count: int, reach: float, paint: str) -> str:
    petal = f'cy="{reach * 0.56:.1f}" rx="{reach * 1.9 / count:.1f}" ry="{reach * 0.46:.1f}" {paint}'
    return "".join(f'<ellipse {petal} transform="rotate({360 * i / count:.0f})"/>' for i in range(count))


def _leaf(turn: float, scale: float, paint: str) -> str:
    pose = f"rotate({turn:.0f}) scale({scale:.2f})"
    return f'<path d="M0,0L0,12Q9,20 0,32Q-8,20 0,12" {paint} transform="{pose}"/>'


def floral(gap: float, leaf: str, *blooms: str) -> Tile:
    def sprig(rng: random.Random) -> str:
        colour, reach = rng.choice(blooms), gap * rng.uniform(0.17, 0.38)
        svg = "".join(
            _leaf(turn + rng.uniform(-20, 20), gap / rng.uniform(52, 70), f'fill="{leaf}" stroke="{leaf}"')
            for turn in (0, 50, 190)
        )
        svg += _petals(6, reach, f'fill="{mix(colour, WHITE, 0.25)}" stroke="{colour}" stroke-width=".8"')
        svg += _petals(5, reach * 0.58, f'fill="{colour}"')
        return svg + f'<circle r="{reach * 0.18:.1f}" fill="{MUSTARD}"/>'

    return _scatter(int(gap * 5), gap, sprig)


def lace(thread: str) -> Tile:
    def rose(rng: random.Random) -> str:
        paint = f'fill="{mix(NAVY, thread, 0.12)}" stroke="{thread}" stroke-width="1.4"'
        leaves = "".join(_leaf(turn, 0.85, paint) for turn in (0, 110, 230))
        return leaves + _petals(7, rng.uniform(18, 23), paint) + _petals(6, 12, paint) + _petals(5, 5, paint)

    roses = _scatter(168, 33, rose)
    net = "".join(f"M{i},0l168,168M{i + 168},0l-168,168" for i in range(-168, 168, 7))
    return Tile(168, 168, _stroke(net, thread, 0.8, 0.55) + roses.svg)


def leopard() -> Tile:
    def rosette(rng: random.Random) -> str:
        rx, ry = rng.uniform(5, 9), rng.uniform(4, 7)
        dashes = " ".join(f"{rng.uniform(3, 11):.0f} {rng.uniform(5, 8):.0f}" for _ in range(3))
        return (
            f'<ellipse rx="{rx:.1f}" ry="{ry:.1f}" fill="#a06a35" stroke="#291c16" stroke-linecap="round" '
            f'stroke-width="{rng.uniform(3.4, 5):.1f}" stroke-dasharray="{dashes}"/>'
            '<ellipse cx="14" rx="1.8" ry="2.8" fill="#291c16"/>'
        )

    return _scatter(170, 22, rosette)


def tortoiseshell() -> Fabric:
    def fleck(rng: random.Random) -> str:
        return "".join(
            f'<ellipse rx="{rng.uniform(7, 13) * k:.1f}" ry="{rng.uniform(4, 8) * k:.1f}" '
            'fill="#cf8330" opacity=".25"/>'
            for k in (1.2, 1, 0.8, 0.5)
        )

    return satin("#40220f", _scatter(130, 21, fleck))
