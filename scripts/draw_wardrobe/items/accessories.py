"""Hats, scarves, sunglasses, a belt and gloves."""

import numpy as np

from .. import fabrics as f
from ..catalogue import piece
from ..curves import across, between, even, flip, oval, strip, sym, trace
from ..sketch import Sketch
from ..trims import band, buckle, fringe, strap


@piece("hats", "natural straw wide-brim sun hat")
def straw_sun_hat(s: Sketch) -> None:
    straw = f.linen(f.STRAW)
    with s.moved(turn=-10):
        brim = trace("0,56 150,72 246,130 232,196 120,246 -20,252 -160,232 -248,172 -226,108 -130,68", True)
        s.panel(brim, straw, 8)
        s.seam(between(oval(0, 124, 100, 40), brim, 20), 1.3, 0.6)
        s.folds("90,160 150,204 200,250|-80,166 -130,210 -170,264", 26, 0.6)
        s.shade("70,70 146,124 90,190", 40, 0.5)
        s.panel(sym("0,-22 58,-12 92,30 106,138! 60,166 0,173"), straw, 16, 5)
        s.seam(between(across("0,-16 20,-18 40,-26"), across("0,150 60,143 108,114"), 22), 1.3, 0.6)
        s.shine("-30,-14 -56,40 -60,130", 36, 0.5)
        ribbon = f.cotton(f.BLACK)
        band(s, across("0,136 58,129 103,102"), across("0,174 60,167 107,139"), ribbon)
        s.shine("-50,120 -52,180", 30, 0.4)
        s.panel("72,140! 90,136! 150,176 186,214! 164,212! 160,232! 122,186", ribbon, 3)
        s.panel("66,142! 84,142! 100,196 104,244! 90,232! 74,246! 74,196", ribbon, 3)
        s.panel("66,126 86,118 92,140 88,156 68,162", ribbon, 4)


@piece("hats", "rust ribbed wool bobble hat")
def rust_bobble_hat(s: Sketch) -> None:
    cloth, side = f.knit(f.RUST), "10,-4 96,36 140,130 146,230"
    s.panel(sym("0,0 70,16 122,76 142,160 144,230! 0,230"), cloth, 20)
    s.seam(between(flip(side), side, 25), 4, 0.7)
    s.shine("-20,10 -66,90 -76,220", 50, 0.25)
    s.panel(sym("0,200 90,198 146,194 153,214 152,284 142,302 80,310 0,312"), cloth, 12, 5)
    s.seam(between("-152,186 -155,250 -146,320", "152,186 155,250 146,320", 27), 4.4, 0.8)
    s.panel(oval(0, -40, 50, 48), f.wool(f.OAT), 10, 5)
    for radius in range(54, 4, -7):
        for x, y in even(oval(0, 0, radius, radius), radius * 2 + 4):
            tone = f.mix(f.CREAM, "#9c8565", min(1, max(0, 0.3 + (x + y) / 190 + s.rng.uniform(-0.2, 0.2))))
            reach = s.rng.uniform(0.92, 1.12)
            s.cord(
                f"{x * 0.8},{y * 0.8 - 40} {x * reach + s.rng.uniform(-3, 3)},{y * reach - 40}",
                f.mix(tone, f.WHITE, 0.2),
                3.4,
                0.1,
            )


@piece("scarves", "camel checked fringed wool scarf")
def camel_checked_scarf(s: Sketch) -> None:
    cloth = f.wool("#cfab7e", f.check(84, (22, 36, f.IVORY, 0.4), (62, 12, f.CHOCOLATE, 0.45), (22, 2, f.NAVY, 0.5)))
    s.panel(sym("0,-6 70,2 104,40 90,100 0,100"), cloth, 10, dim=0.55)
    fringe(s, "14,484 120,476", "16,538 126,530", 15, "#bd9a70")
    s.panel("0,120! 90,110! 110,300 124,480! 10,490! 6,300", cloth, 9, bias=-3)
    s.folds("36,140 46,330 50,560|70,140 84,300 94,520", 13)
    fringe(s, "-120,546 -6,556", "-126,600 -6,610", 16, "#cfab7e")
    s.panel("-84,120! 14,130! 6,340 -2,560! -124,550! -108,330", cloth, 9, 5, bias=3)
    s.folds("-54,140 -72,350 -84,640|-16,150 -30,340 -38,600", 14)
    s.panel("70,2! 112,30 124,90 84,160 0,190 -70,160! -30,96 40,66", cloth, 10, 5, bias=-35)
    s.folds("90,14 80,90 -20,140|110,50 80,130 -10,170", 11, 1.3)
    s.panel("-70,2! -44,56 10,86 70,116! 56,166 10,196! -76,166 -122,96 -112,32", cloth, 10, 5, bias=32)
    s.folds("-86,14 -56,84 60,134|-108,40 -76,124 36,176", 11, 1.3)


@piece("scarves", "orange floral silk neck scarf")
def orange_silk_scarf(s: Sketch) -> None:
    cloth = f.satin("#e8773a", f.floral(44, f.NAVY, f.IVORY, "#f7cdb0"))
    s.panel(sym("0,0 90,6 132,36! 110,74! 0,52"), cloth, 8, dim=0.45)
    s.folds("-110,36 0,22 110,36", 9)
    for side in s.both():
        end = 440 + 24 * side
        tail = f"0,236! 22,232! 80,300 124,{end - 70} 116,{end + 20}! 44,{end - 50} 12,320"
        s.panel(tail, cloth, 7, 4, bias=30)
        s.line(trace(tail, closed=True), f.NAVY, 13)
        s.folds(f"10,240 50,330 96,{end}|18,240 76,318 110,{end - 50}", 10, 1.1)
        s.panel("96,8! 136,34 140,100 90,184 14,240! -4,214! 50,150 88,76", cloth, 8, 4, bias=50)
        s.line("96,8 136,34 140,100 90,184 14,240", f.NAVY, 12)
        s.folds("108,16 98,110 6,222|126,40 106,136 12,232", 8, 1.2)
    s.panel("-22,208 18,202 29,228 18,256 -18,256 -28,232", cloth, 6, 4, bias=70)
    s.folds("-16,206 -2,230 0,258|6,202 16,226 12,254", 6)


def _lens(s: Sketch, shape: str, tint: str) -> None:
    s.panel(shape, f.satin(tint), 5, 0)
    s.patch(oval(100, 104, 100, 44), f.light(tint), 0.7, 18)
    s.patch("50,-20! 80,-20! 40,130! 22,130!", f.WHITE, 0.13, 3)


@piece("sunglasses", "tortoiseshell cat-eye sunglasses")
def tortoiseshell_sunglasses(s: Sketch) -> None:
    shell = f.tortoiseshell()
    with s.moved(turn=-8):
        for _ in s.both():
            s.panel(
                "190,-8! 150,-66 112,-104 84,-104 58,-76 62,-68 72,-74 92,-92 110,-88 140,-56 168,4!",
                shell,
                3,
                dim=0.3,
            )
        s.panel(sym("0,14 30,6 90,-4 150,-10 196,-20! 194,14 178,70 140,110 84,114 38,88 16,46 0,38"), shell, 4)
        for _ in s.both():
            s.shine("24,13 100,1 186,-12", 4, 0.6, f.WHITE)
        for _ in s.both():
            _lens(s, "32,32 84,13 150,8 172,20 164,66 132,98 86,101 48,80", "#35261f")
            s.bead(183, -3, 3.4)


@piece("sunglasses", "gold metal aviator sunglasses")
def gold_aviator_sunglasses(s: Sketch) -> None:
    lens = "22,26 50,4 110,0 160,12 176,56 160,108 118,128 70,110 34,68"
    with s.moved(turn=-8):
        for _ in s.both():
            s.cord("186,28 160,-30 122,-82", f.GOLD, 5, 1)
            s.cord("128,-74 104,-98 80,-92 62,-66", f.HORN, 9, 0.7)
            s.panel(oval(20, 60, 5, 13), f.satin(f.IVORY), 2)
        s.cord(across("0,0 60,2") + "|" + across("0,24 22,31"), f.GOLD, 4.5, 1)
        for _ in s.both():
            _lens(s, lens, "#2f4038")
            s.cord(trace(lens, closed=True), f.GOLD, 5, 1)
            s.cord("172,29 186,29", f.GOLD, 8, 1)


@piece("accessories", "brown leather belt with gold buckle")
def brown_leather_belt(s: Sketch) -> None:
    hide, down = f.leather("#7a4527"), np.array([0, 1])
    with s.moved(turn=-14):
        back = trace(across("0,-86 120,-70 186,-36 200,-4"))
        s.panel(strip(back, back + down * 50), f.wool("#b98d62"), 7, dim=0.25)
        s.stitch([back + down * y for y in (5, 45)])
        front = trace(across("0,66 120,52 186,22 200,-4"))
        s.panel(strip(front, front + down * 52), hide, 7)
        s.shine("-110,50 -110,112", 50, 0.45)
        s.stitch([front + down * y for y in (5, 47)], f.THREAD)
        s.panel("-30,66! 50,64 124,52 152,68! 126,101 50,116 -30,118!", hide, 4, 3)
        s.stitch("-30,71 50,69 122,57 145,69! 123,96 50,111 -30,113", f.THREAD)
        s.line("74,88 126,79", "#24120a", 5, 1, ".1 24")
        s.line("-70,88 -130,77", "#24120a", 5, 1, ".1 24")
        strap(s, "46,61 47,120", 17, hide, f.THREAD)
        buckle(s, -8, 92, 62, 66)


@piece("accessories", "burgundy leather gloves")
def burgundy_leather_gloves(s: Sketch) -> None:
    hide = f.leather(f.BURGUNDY)
    fingers = ((-41, 24, -5), (-11, 2, 0), (19, 16, 5), (47, 62, 11))
    outline = "-52,400! -44,316 -64,262 -88,204 -100,164 -91,148 -76,156 -56,198!"
    for x, tip, lean in fingers:
        t = x + lean
        outline += f" {t - 14},{tip + 44} {t - 11},{tip + 9} {t},{tip} {t + 11},{tip + 9} {t + 14},{tip + 44}"
        outline += f" {x + 15},{146 + x / 3:.0f}!" if x < 40 else " 62,230 50,316 60,400! 4,394"
    for side in s.both():
        with s.moved(108, side * 40, 3):
            s.panel(oval(4, 400, 55, 12), f.wool(f.OAT), 5, dim=0.3)
            s.panel(outline, hide, 6)
            s.shine("-90,152 -70,212 -46,264", 10, 0.6)
            s.folds("-56,180 -50,226 -36,274", 6)
            for x, tip, lean in fingers:
                t = x + lean
                s.shine(f"{t - 3},{tip + 4} {x - 3},180", 9, 0.6)
                s.folds(f"{t - 12},{tip + 66} {t - 3},{tip + 69} {t + 8},{tip + 66}", 3, 0.7)
            s.shine("-20,150 -16,230 -10,310", 44, 0.4)
            s.seam(between("-24,168 -16,262", "32,168 22,262", 3), 2)
            s.folds("-42,300 0,310 48,300|-44,322 6,330 50,318", 6)
            strap(s, "-47,354 4,352 55,354", 17, hide)
            s.bead(30, 353, 5)
