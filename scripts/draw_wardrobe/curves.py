"""Curves written as the points they pass through.

`"0,0! 40,10 60,80!"` is a smooth curve through three points, `!` marks a corner and `|` separates
curves. Garments are centred on x = 0, with y running downwards.
"""

import numpy as np
from numpy.typing import NDArray

Points = NDArray[np.float64]
Curve = str | Points
Curves = Curve | list[Points]


def trace(curve: Curve, closed: bool = False) -> Points:
    """Turn a curve into a dense polyline."""
    if not isinstance(curve, str):
        return curve
    words = curve.split()
    knots = np.array([word.rstrip("!").split(",") for word in words], dtype=float)
    sharp = np.array([word.endswith("!") for word in words])
    if not closed:
        sharp[[0, -1]] = True
    chords = np.roll(knots, -1, axis=0) - knots
    lengths = np.linalg.norm(chords, axis=1, keepdims=True) + 1e-9
    ahead = chords / lengths
    # Favouring the longer chord keeps long edges from bulging beside tight turns.
    pull = ahead * lengths**0.7
    tangents = pull + np.roll(pull, 1, axis=0)
    tangents /= np.linalg.norm(tangents, axis=1, keepdims=True) + 1e-9
    t = np.linspace(0, 1, 12, endpoint=False)[:, None]
    spans = []
    for i in range(len(knots) - (not closed)):
        j = (i + 1) % len(knots)
        out = ahead[i] if sharp[i] else tangents[i]
        into = ahead[i] if sharp[j] else tangents[j]
        if sharp[i]:
            out = 1.5 * ahead[i] - 0.5 * into
        elif sharp[j]:
            into = 1.5 * ahead[i] - 0.5 * out
        a, d = knots[i], knots[j]
        b, c = a + out * lengths[i] / 3, d - into * lengths[i] / 3
        spans.append((1 - t) ** 3 * a + 3 * (1 - t) ** 2 * t * b + 3 * (1 - t) * t**2 * c + t**3 * d)
    return np.vstack([*spans, knots[0 if closed else -1]])


def split(curves: Curves) -> list[Points]:
    if isinstance(curves, str):
        return [trace(curve) for curve in curves.split("|")]
    return curves if isinstance(curves, list) else [curves]


def flip(curve: str) -> str:
    """Reflect a curve about the centre line."""
    return " ".join(word[1:] if word[0] == "-" else f"-{word}" for word in curve.split())


def _reflection(half: str) -> str:
    return flip(" ".join(word for word in reversed(half.split()) if float(word.split(",")[0])))


def sym(half: str) -> str:
    """Complete an outline from its right half, given from top to bottom."""
    return f"{half} {_reflection(half)}"


def across(half: str) -> str:
    """Complete a left-to-right line from its right half, given from the centre outwards."""
    return f"{_reflection(half)} {half}"


def length(curve: Curve) -> float:
    return float(np.linalg.norm(np.diff(trace(curve), axis=0), axis=1).sum())


def even(curve: Curve, count: int = 48) -> Points:
    """Space points evenly along a curve."""
    points = trace(curve)
    run = np.concatenate([[0], np.linalg.norm(np.diff(points, axis=0), axis=1).cumsum()])
    stops = np.linspace(0, run[-1], count)
    return np.column_stack([np.interp(stops, run, points[:, axis]) for axis in (0, 1)])


def normals(points: Points) -> Points:
    step = np.gradient(points, axis=0)
    return np.asarray(step[:, ::-1] * (1, -1) / (np.linalg.norm(step, axis=1, keepdims=True) + 1e-9))


def offset(curve: Curve, distance: float) -> Points:
    """Move a curve sideways: to the right if it runs down, upwards if it runs right."""
    points = even(curve, 80)
    return points + normals(points) * distance


def between(first: Curve, last: Curve, count: int) -> list[Points]:
    """Blend one curve into another, so that ribs and stripes follow the cut."""
    a, b = even(first), even(last)
    return [a + (b - a) * t for t in np.linspace(0, 1, count)]


def rungs(first: Curve, last: Curve, count: int) -> list[Points]:
    return [np.array(pair) for pair in zip(even(first, count), even(last, count), strict=True)]


def strip(first: Curve, last: Curve) -> Points:
    """Outline the area between two curves that run the same way."""
    return np.vstack([trace(first), trace(last)[::-1]])


def ribbon(curve: Curve, width: float) -> Points:
    return strip(offset(curve, width / 2), offset(curve, -width / 2))


def oval(x: float, y: float, rx: float, ry: float) -> Points:
    turn = np.linspace(0, 2 * np.pi, 64)
    return np.column_stack([x + rx * np.sin(turn), y - ry * np.cos(turn)])


def box(left: float, top: float, right: float, bottom: float, radius: float = 3) -> Points:
    ring = oval(0, 0, radius, radius)
    xs = np.where(np.arange(64) < 32, right - radius, left + radius)
    ring += np.column_stack([xs, np.where(ring[:, 1] < 0, top + radius, bottom - radius)])
    return np.vstack([ring, ring[0]])
