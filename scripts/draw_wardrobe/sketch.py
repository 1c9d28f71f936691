"""A drawing surface that layers shaded panels of fabric, marks on them and hardware."""

import random
from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np

from .curves import Curve, Curves, Points, even, length, normals, oval, split, strip, trace
from .fabrics import GOLD, Fabric, channels, cotton, dark, light, mix


def _path(points: Points) -> str:
    return "M" + " ".join(f"{x:.1f},{y:.1f}" for x, y in points)


class Sketch:
    """Panels stack in the order drawn. Marks land on the latest panel, clipped to it and toned from it."""

    def __init__(self, seed: str, soft: bool) -> None:
        self.rng = random.Random(seed)
        self.fabric = cotton("#888888")
        self._soft = soft
        self._phase = self.rng.uniform(0, 6)
        self._matrix = np.eye(3)
        self._defs: dict[str, str] = {}
        self._layers: list[list[str]] = []
        self._marks: list[str] = []
        self._silhouette: list[str] = []
        self._extent: list[Points] = []

    @contextmanager
    def moved(self, x: float = 0, y: float = 0, turn: float = 0, side: int = 1) -> Iterator[None]:
        before = self._matrix
        cos, sin = np.cos(np.radians(turn)), np.sin(np.radians(turn))
        self._matrix = before @ np.array([[cos * side, -sin, x], [sin * side, cos, y], [0, 0, 1]])
        yield
        self._matrix = before

    def both(self) -> Iterator[int]:
        """Run a loop's body for the right half, then mirrored for the left."""
        for side in (1, -1):
            with self.moved(side=side):
                yield side

    def _place(self, points: Points) -> Points:
        placed: Points = points @ self._matrix[:2, :2].T + self._matrix[:2, 2]
        if self._soft:
            # Cloth never lies in perfect symmetry.
            x, y = placed.T
            sway = 1.3 * np.sin(y / 47 + x / 90 + self._phase) + 0.6 * np.sin(y / 17 + x / 31)
            placed += np.column_stack([sway, 1.3 * np.sin(x / 58 + y / 130 + self._phase)])
        return placed

    def _define(self, tag: str, rest: str) -> str:
        return f"url(#{self._defs.setdefault(f'<{tag} id=@ {rest}</{tag}>', f'd{len(self._defs)}')})"

    def _blurred(self, points: Points, paint: str, blur: float) -> str:
        # A tight filter region keeps hundreds of blurs cheap.
        (x, y), (w, h) = points.min(0) - 4 * blur - 2, np.ptp(points, axis=0) + 8 * blur + 4
        region = f'filterUnits="userSpaceOnUse" x="{x:.0f}" y="{y:.0f}" width="{w:.0f}" height="{h:.0f}"'
        soften = self._define("filter", f'{region}><feGaussianBlur stdDeviation="{blur:.1f}"/>')
        return f'<path d="{_path(points)}Z" {paint} filter="{soften}"/>'

    @property
    def _ink(self) -> float:
        """Pale cloth needs far less shadow than dark cloth to show the same fold."""
        return 1.3 - 0.85 * sum(channels(self.fabric.colour)) / 765

    def panel(
        self,
        shape: Curve,
        fabric: Fabric,
        puff: float = 9,
        lift: float = 2.5,
        dim: float = 0,
        bias: float = 0,
    ) -> None:
        """Lay a panel: puff rounds it, lift shades what lies under, dim darkens, bias turns the weave."""
        self.fabric = fabric
        points = self._place(trace(shape, closed=True))
        path, shadow = f'<path d="{_path(points)}Z"', dark(fabric.colour)
        under = [self._blurred(points + np.array([0, lift]), 'fill="#1c120c" opacity=".3"', lift)] if lift else []
        under += [
            f'<g clip-path="{self._define("clipPath", f">{path}/>")}">',
            f'{path} fill="{fabric.colour}"/>',
        ]
        turn = bias * np.linalg.det(self._matrix)
        for tile in fabric.tiles:
            cell = f'width="{tile.width}" height="{tile.height}" patternTransform="rotate({turn:.0f})"'
            fill = self._define("pattern", f'patternUnits="userSpaceOnUse" {cell}>{tile.svg}')
            under.append(f'{path} fill="{fill}"/>')
        over = [f'{path} fill="{shadow}" opacity="{dim * self._ink:.2f}"/>'] if dim else []
        if puff:
            rim = f'fill="none" stroke="{shadow}" stroke-width="{puff * 1.6}" opacity="{0.46 * self._ink:.2f}"'
            over.append(self._blurred(points - puff * np.array([0.3, 0.15]), rim, puff * 0.8))
        edge = f'{path} fill="none" stroke="{mix(fabric.colour, shadow, 0.42)}" stroke-width=".9"/>'
        self._marks = []
        self._layers += [under, self._marks, [*over, "</g>", edge]]
        self._silhouette.append(f'{path} stroke="#000" stroke-width=".9"/>')
        self._extent.append(points)

    def patch(self, shape: Curve, colour: str, opacity: float = 1, blur: float = 0.3) -> None:
        points = self._place(trace(shape, closed=True))
        self._marks.append(self._blurred(points, f'fill="{colour}" opacity="{opacity:.2f}"', blur))

    def line(self, curves: Curves, colour: str, width: float = 1, opacity: float = 1, dash: str = "none") -> None:
        path = "".join(_path(self._place(even(c, 8 + int(length(c) / 4)))) for c in split(curves))
        paint = f'stroke="{colour}" stroke-width="{width}" stroke-opacity="{opacity:.2f}"'
        self._marks.append(f'<path d="{path}" fill="none" {paint} stroke-dasharray="{dash}"/>')

    def _streak(self, curve: Points, width: float, colour: str, opacity: float, blur: float, shift: float = 0) -> None:
        spine = even(self._place(curve), 24)
        side = normals(spine)
        side *= np.sign(side.sum())  # The light comes from the top left, whichever way the curve runs.
        swell = side * np.sin(np.linspace(0, np.pi, 24))[:, None] * width
        shape = strip(spine + swell * (shift + 0.5), spine + swell * (shift - 0.5))
        self._marks.append(self._blurred(shape, f'fill="{colour}" opacity="{min(opacity, 1):.2f}"', blur))

    def shade(self, curves: Curves, width: float, opacity: float = 0.3) -> None:
        for curve in split(curves):
            self._streak(curve, width, dark(self.fabric.colour), opacity * self._ink, width * 0.35)

    def shine(self, curves: Curves, width: float, opacity: float = 0.4, colour: str = "") -> None:
        for curve in split(curves):
            self._streak(curve, width, colour or light(self.fabric.colour), opacity, width * 0.35)

    def folds(self, curves: Curves, width: float = 8, depth: float = 1) -> None:
        """Draw each fold as a lit ridge beside a crease that fades away from the light."""
        colour = self.fabric.colour
        for curve in split(curves):
            w, d = width * self.rng.uniform(0.75, 1.25), depth * self.rng.uniform(0.75, 1.15)
            self._streak(curve, w, light(colour), d * (0.24 + 0.5 * self.fabric.gloss), w * 0.36, -0.8)
            self._streak(curve, w * 1.2, dark(colour), d * 0.27 * self._ink, w * 0.45, 0.4)
            self._streak(curve, w * 0.4, dark(colour), d * 0.22 * self._ink, 0.5 + w * 0.11)

    def seam(self, curves: Curves, width: float = 1.1, depth: float = 1) -> None:
        self.line([c + width * 0.8 for c in split(curves)], light(self.fabric.colour), width, 0.28 * depth)
        self.line(curves, dark(self.fabric.colour), width, 0.55 * depth * self._ink)

    def stitch(self, curves: Curves, colour: str = "") -> None:
        cloth = self.fabric.colour
        self.line(
            curves,
            colour or (dark(cloth) if self._ink < 0.9 else light(cloth)),
            0.9,
            0.85 if colour else 0.3,
            "2.4 2.2",
        )

    def cord(self, curves: Curves, colour: str, width: float, gloss: float = 0.4) -> None:
        """Lay a round cord or wire, which unlike a mark may stand clear of the panels."""
        for curve in split(curves):
            points = self._place(curve)
            path = f'<path d="{_path(points)}" fill="none"'
            coats = [
                ("#1c120c", 1.2, 0.16, 0.16),
                (mix(colour, dark(colour), 0.6), 1, 1, 0),
                (mix(colour, dark(colour), 0.25), 0.82, 1, -0.04),
                (colour, 0.6, 1, -0.08),
                (light(colour), 0.38, gloss * 0.6, -0.13),
                (mix(light(colour), "#ffffff", gloss * 0.7), 0.16, gloss, -0.17),
            ]
            self._layers.append(
                [
                    f'{path} stroke="{tone}" stroke-width="{width * share:.2f}" '
                    f'stroke-opacity="{opacity:.2f}" '
                    f'transform="translate({width * shift:.2f} {width * shift:.2f})"/>'
                    for tone, share, opacity, shift in coats
                ]
            )
            self._silhouette.append(f'{path} stroke="#000" stroke-width="{width}"/>')
            self._extent += [points - width / 2, points + width / 2]

    def bead(self, x: float, y: float, radius: float, colour: str = GOLD) -> None:
        tones = {
            0: "#ffffff",
            0.2: light(colour),
            0.5: colour,
            0.85: mix(colour, dark(colour), 0.5),
            1: colour,
        }
        stops = "".join(f'<stop offset="{at}" stop-color="{tone}"/>' for at, tone in tones.items())
        fill = self._define("radialGradient", f'cx=".4" cy=".36" r=".68" fx=".33" fy=".28">{stops}')
        points = self._place(oval(x, y, radius, radius))
        path = f'<path d="{_path(points)}Z"'
        self._layers.append([f'{path} fill="{fill}" stroke="{dark(colour)}" stroke-opacity=".4" stroke-width=".8"/>'])
        self._silhouette.append(f"{path}/>")
        self._extent.append(points)

    def svg(self, width: int, height: int, silhouette: bool = False) -> str:
        """Frame the piece. The silhouette serves as its alpha, so that no shadow falls on the ground."""
        points = np.vstack(self._extent)
        frame = np.array([width, height]) * (np.ptp(points, axis=0) / (width * 0.92, height * 0.93)).max()
        x, y = (points.min(0) + points.max(0) - frame) / 2
        defs = "".join(svg.replace("@", f'"{name}"') for svg, name in self._defs.items())
        art = f"<defs>{defs}</defs>" + "".join(svg for layer in self._layers for svg in layer)
        return (
            f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
            f'viewBox="{x:.1f} {y:.1f} {frame[0]:.1f} {frame[1]:.1f}" '
            'color-interpolation-filters="sRGB" stroke-linecap="round" stroke-linejoin="round">'
            f"{''.join(self._silhouette) if silhouette else art}</svg>"
        )
