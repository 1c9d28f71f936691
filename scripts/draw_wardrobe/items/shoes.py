"""Shoes, in pairs: in profile with the toe to the right, or from above."""

from collections.abc import Iterator

from .. import fabrics as f
from ..catalogue import piece
from ..curves import box, even, offset, oval, ribbon, rungs, strip, trace
from ..sketch import Sketch
from ..trims import buckle, strap

INSOLE = "#dcb896"


def in_profile(s: Sketch, x: float, y: float) -> Iterator[None]:
    """Draw the far shoe at the given offset, then the near one."""
    with s.moved(x, y):
        yield
    yield


def from_above(s: Sketch) -> Iterator[None]:
    for side in s.both():
        with s.moved(82, side * 10, -2):
            yield


def stacked_heel(s: Sketch, shape: str, top: float, ground: float) -> None:
    s.panel(shape, f.leather("#4a3024"), 6)
    s.seam(rungs(f"0,{top} 0,{ground}", f"130,{top} 130,{ground}", int((ground - top) / 6)), 0.8, 0.6)
    s.shine(f"40,{top - 30} 42,{ground + 30}", 14)
    s.line(f"0,{ground - 2} 130,{ground - 2}", f.BLACK, 9)


def _court(s: Sketch, hide: f.Fabric) -> None:
    s.panel("36,0! 72,10 140,72 212,152 268,190 318,208! 260,244! 60,90!", f.leather(INSOLE), 12)
    s.shade("50,20 130,110 210,190 300,216", 22, 0.6)
    s.line("36,0 72,10 140,72 212,152 268,190 318,208", hide.colour, 5)
    s.panel("12,92! 104,134! 72,150 56,196 50,286! 38,286! 36,200 28,146", hide, 4)
    s.shine("26,116 42,170 43,280", 5, 0.9)
    s.line("30,284 60,284", "#151515", 8)
    sole = "86,129 140,160 190,224 236,272 290,284 360,282 414,273"
    s.panel(ribbon(sole, 7), f.leather("#8a6647"), 0)
    s.panel(
        f"36,0! 66,34 124,100 186,176 244,212 312,205! 360,232 402,254 {_sole_back(sole)} 18,110! 7,72 16,32",
        hide,
        9,
        1,
    )
    s.shine("30,16 22,60 34,104|60,70 130,136 196,216 260,250", 15, 0.7)
    s.shine("28,24 20,58 26,92|300,222 350,238 400,261|90,90 140,142 180,196", 4, 0.85, f.WHITE)


def _sole_back(sole: str) -> str:
    """Follow the top of a sole from toe to heel."""
    points = [word.split(",") for word in reversed(sole.split())]
    return " ".join(f"{x},{float(y) - 2}{'' if i else '!'}" for i, (x, y) in enumerate(points))


@piece("shoes", "red pointed stiletto court shoes")
def red_court_shoes(s: Sketch) -> None:
    for _ in in_profile(s, 62, -104):
        _court(s, f.satin(f.RED))


@piece("shoes", "gold strappy high-heeled sandals")
def gold_heeled_sandals(s: Sketch) -> None:
    hide = f.satin(f.GOLD)
    for _ in in_profile(s, 116, -156):
        s.panel(ribbon("30,-14 80,-22 130,-4", 11), hide, 2, dim=0.5)
        s.panel("304,220! 330,228! 344,256! 312,252!", hide, 3, dim=0.6)
        s.panel(ribbon("226,161 226,184 216,210", 10), hide, 2, dim=0.6)
        s.panel("16,108! 104,138! 80,154 66,200 62,286! 42,286! 38,200 28,150", hide, 5)
        s.shine("28,120 46,180 49,284", 7, 1, f.IVORY)
        s.line("30,284 70,284", f.HORN, 7)
        edge = "14,104 84,124 142,158 194,220 240,266 300,277 360,276 392,268"
        s.panel(strip(edge, offset(edge, -9)), hide, 2)
        s.panel(
            strip(edge, "14,104 50,94 100,108 156,142 210,202 256,240 310,248 366,252 392,268"),
            f.leather("#e8cdb0"),
            4,
            0,
        )
        s.stitch("40,103 96,116 150,151 202,211 248,252 306,262 370,263")
        s.panel("26,-14! 46,-8! 46,50 70,121! 14,106! 8,66 16,22", hide, 6)
        s.shine("30,-4 20,56 30,108", 9, 1, f.IVORY)
        for over in ("26,-12 74,4 130,-2", "184,214 200,178 226,160"):
            s.panel(ribbon(over, 12), hide, 3)
            s.shine(over, 5, 1, f.IVORY)
        s.panel("278,278! 284,242 302,219! 330,227! 315,250 312,280!", hide, 4)
        s.shine("314,220 298,246 294,280", 9, 1, f.IVORY)
        buckle(s, 78, 4, 17, 20)


@piece("shoes", "white leather lace-up trainers")
def white_leather_trainers(s: Sketch) -> None:
    hide = f.leather(f.WHITE)
    for _ in in_profile(s, 26, -186):
        s.panel("24,12! 70,16 120,22 168,6! 170,70! 40,70!", f.cotton(f.OAT), dim=0.45)
        s.panel("146,44! 154,6 172,-8 192,4 300,76! 200,90!", hide, 5)
        s.panel(
            "24,10! 54,24 98,48 138,42 166,20! 230,52 300,78 370,92 408,110 416,142! 10,142! 6,92 14,46",
            hide,
            10,
        )
        s.seam("142,42 160,56 284,104! 304,80|284,104 296,122 298,142|10,74 60,88 92,142")
        s.stitch("139,46 157,61 280,108 291,124 293,142|10,80 56,93 86,142|56,32 98,55 136,50")
        s.line("160,92 226,114|152,104 218,126", "#9a968e", 2.6, 0.8, ".1 10")
        s.panel("24,9! 54,23 70,34! 54,56 11,58! 15,34", f.leather(f.SAGE), 4, 1)
        s.stitch("64,35 51,52 13,54")
        for x, y in even("172,44 270,86", 6):
            s.cord(oval(x, y, 3.4, 3.4), f.SILVER, 1.8, 1)
            s.cord(f"{x},{y} {x + 8},{y - 13} {x + 21},{y - 16}", f.WHITE, 6, 0.1)
        s.panel(
            "6,128! 200,136 350,134 418,124! 423,144 412,162! 340,172 180,173 12,171! 4,154",
            f.cotton(f.IVORY),
            5,
            1.5,
        )
        s.stitch("6,138 200,146 350,144 420,134")
        s.line("4,170 180,173 340,171 418,160", "#c39a66", 10)


@piece("shoes", "tan suede chelsea ankle boots")
def tan_ankle_boots(s: Sketch) -> None:
    hide = f.wool(f.TAN)
    for _ in in_profile(s, 78, -66):
        strap(s, "36,10 30,-28", 13, f.cotton(f.CHOCOLATE))
        s.panel(oval(96, 3, 68, 12), f.leather(f.CHOCOLATE), 5)
        stacked_heel(s, "16,220! 108,238! 102,304! 30,304!", 226, 304)
        sole = "16,224 100,240 160,270 216,296 290,299 364,284"
        s.panel(ribbon(sole, 11), f.leather("#3c281e"), 2)
        s.panel(
            "28,2! 96,13 164,2! 164,70 180,140 236,204 312,238 354,258 362,280! "
            "290,293 218,290 160,264 100,236 16,221! 11,176 28,104 32,50",
            hide,
            13,
            1,
        )
        s.shine("146,20 156,140 226,222 340,262|40,110 34,170 50,216", 24, 0.36)
        s.folds("176,126 156,140 134,146|196,160 176,172 156,176|250,212 240,234 240,256", 5, 0.7)
        s.stitch("14,166 66,184 92,232|60,12 62,110 92,138 124,110 130,12", f.THREAD)
        s.seam("92,132 104,190 130,250")
        s.panel("66,10! 96,13 124,11! 118,104 93,131 68,104", f.cotton("#46302a"), 4, 0)
        s.seam(rungs("66,10 124,10", "68,134 118,134", 14), 1, 0.7)


@piece("shoes", "black leather knee-high boots")
def black_knee_boots(s: Sketch) -> None:
    hide = f.leather(f.BLACK)
    for _ in in_profile(s, 104, -36):
        s.panel(oval(84, -330, 88, 13), f.leather(f.CHOCOLATE), 6, dim=0.4)
        stacked_heel(s, "20,214! 104,238! 96,310! 38,310!", 222, 310)
        s.panel(ribbon("20,218 100,238 156,274 208,302 280,305 352,292", 10), f.leather("#3c281e"), 2)
        s.panel(
            "-4,-330! 84,-319 172,-330! 166,-200 152,-30 152,70 174,146 226,212 298,248 340,268 "
            "351,288! 280,300 210,297 156,269 100,234 20,215! 15,170 36,90 30,-10 0,-150 -8,-250",
            hide,
            13,
            3,
        )
        s.shine(
            "128,-330 124,-140 120,70|130,100 190,210 330,276|30,-310 32,-170 56,0|50,120 36,170 46,214",
            22,
            0.6,
        )
        s.shine("134,-290 130,-160 124,-20|216,222 270,250 330,272", 5, 0.4, f.WHITE)
        s.folds("154,56 110,74 60,66|160,96 120,108 76,98|172,136 146,146 116,144|34,30 70,46 120,40", 7)
        s.seam("84,-319 86,0 92,130 112,240")
        s.stitch("-4,-316 84,-305 172,-316|18,156 66,174 90,230|90,-305 91,0 97,130")


@piece("shoes", "blush ballet flats with black toes")
def blush_ballet_flats(s: Sketch) -> None:
    hide = f.leather("#e6bca9")
    for _ in from_above(s):
        s.panel(
            "-8,0 34,18 62,80 70,150 58,260 50,360 36,414 0,430 -38,412 -50,350 -50,260 -66,150 -58,60 -38,14",
            hide,
            12,
        )
        s.patch("-80,74! 0,60 80,80! 80,-10! -80,-10!", f.BLACK)
        s.shine("-42,56 -30,24 2,12", 9, 0.6, f.WHITE)
        s.stitch("-62,79 0,65 64,82")
        mouth = "0,116 40,130 53,180 46,270 39,360 27,404 0,417 -29,402 -39,350 -39,260 -49,176 -38,130"
        s.panel(mouth, f.leather("#cfa57f"), 12, 0)
        s.panel(
            "0,130 36,150 34,250 28,350 20,390 0,399 -22,388 -27,340 -22,260 -36,160",
            f.leather("#ecd6b8"),
            4,
            1,
        )
        s.shade("-60,140 0,124 60,142", 30, 0.8)
        s.stitch(box(-13, 300, 14, 362))
        s.cord(trace(mouth, closed=True), hide.colour, 5)
        for _ in s.both():
            s.cord("0,112 16,98 30,102 22,113 0,112|0,112 12,124 19,140", f.BLACK, 3.4)
        s.bead(0, 112, 3.8, f.BLACK)


@piece("shoes", "burgundy leather penny loafers")
def burgundy_loafers(s: Sketch) -> None:
    hide = f.leather(f.BURGUNDY)
    for _ in in_profile(s, 26, -158):
        s.panel("20,26! 80,24 150,30 186,14! 200,80! 40,80!", f.leather(INSOLE), dim=0.3)
        s.line("20,26 80,24 150,30 186,14", hide.colour, 6)
        stacked_heel(s, "10,116! 114,122! 112,158! 14,158!", 122, 158)
        s.panel(ribbon("8,122 110,127 190,142 270,151 350,149 414,136", 12), f.leather("#33221b"), 2)
        s.panel(
            "20,26! 70,42 130,52 166,42 184,8! 206,12 260,48 330,74 388,92 "
            "406,110 409,132! 350,143 270,146 190,137 110,123 11,118! 7,72",
            hide,
            10,
            1,
        )
        s.shine("24,44 22,80 36,112|60,84 180,104 330,122|240,44 310,76 384,98", 16, 0.6)
        s.shine("270,62 320,80 370,94|22,50 19,76 24,102", 4, 0.6, f.WHITE)
        s.stitch("18,36 70,52 130,62 174,54|52,48 60,86 58,120")
        s.cord("190,58 250,86 320,102 370,104 392,97", hide.colour, 5, 0.6)
        s.stitch("226,83 250,93 320,109 372,111 400,103", "#b9807f")
        s.panel("208,12! 250,39! 222,68 206,98! 170,88! 184,48", hide, 4, 2)
        s.stitch("210,18 188,50 176,85! 203,93! 218,66 243,39", "#b9807f")
        s.patch("222,30! 217,48 203,58! 207,41", "#260a10")
        s.cord("20,26 70,42 130,52 166,42 184,9", hide.colour, 4.5)
