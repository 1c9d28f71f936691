"""Bags, seen from the front. The top of the body is at y = 0."""

from .. import fabrics as f
from ..catalogue import piece
from ..curves import across, between, box, offset, oval, sym
from ..sketch import Sketch
from ..trims import buckle, chain, gathers, strap, zip_fastener


def _body(s: Sketch, half: str, hide: f.Fabric, width: float, height: float) -> None:
    s.panel(sym(half), hide, 18, 3)
    s.shine(f"{-width * 0.5},0 {-width * 0.42},{height / 2} {-width * 0.5},{height}", width * 0.6, 0.3)


def _handles(s: Sketch, colour: str, half: float, height: float, foot: float) -> None:
    arch = f"0,{-height} {half * 0.66},{-height * 0.82} {half * 0.96},{-height * 0.36} {half},{foot}"
    s.cord(across(arch), colour, 13, 0.35)


@piece("bags", "tan leather tote bag")
def tan_leather_tote(s: Sketch) -> None:
    hide = f.leather(f.TAN)
    with s.moved(12, -8):
        strap(s, across("0,-190 50,-160 76,-70 82,30"), 17, f.leather(f.mix(f.TAN, f.BLACK, 0.25)))
    s.panel(sym("0,-14 150,-12 196,0! 0,30"), f.wool(f.CHOCOLATE))
    _body(s, "0,10 196,0! 184,150 168,290 146,316 0,322", hide, 190, 320)
    s.seam("0,10 0,322")
    for _ in s.both():
        s.folds("176,30 156,170 146,330|170,250 130,290 70,304", 12, 0.6)
        s.stitch("0,20 187,11! 175,150 160,286 142,308 0,313|5,20 5,312", f.THREAD)
    strap(s, across("0,-176 52,-146 80,-60 86,20 86,78"), 19, hide, f.THREAD)
    for _ in s.both():
        s.bead(86, 42, 4.5)
        s.bead(86, 64, 4.5)


@piece("bags", "black quilted chain shoulder bag")
def black_quilted_bag(s: Sketch) -> None:
    hide = f.leather(f.BLACK)

    def quilt() -> None:
        for x in range(-200, 201, 25):
            for y in range(x // 25 % 2 * 25, 240, 50):
                s.shine(f"{x - 16},{y + 2} {x - 4},{y - 6} {x + 10},{y - 10}", 15, 0.55)
        for _ in s.both():
            lines = between("-400,0 -150,250", "200,0 450,250", 13)
            s.line(lines, "#050505", 6, 0.3)
            s.seam(lines, 1.6)

    chain(s, across("0,-250 54,-222 100,-120 128,8"), 13)
    s.panel(box(-170, 6, 170, 222, 24), hide, 14)
    quilt()
    s.panel(sym("0,0 146,0 170,10 174,50 172,130 150,156 0,164"), hide, 10, 6)
    quilt()
    s.stitch(across("0,156 146,149 165,127 166,20"))
    s.panel(box(-28, 118, 28, 152, 7), f.satin(f.GOLD), 4)
    s.shine("-26,126 26,126", 8, 1, f.IVORY)
    s.cord("-12,136 12,136", f.GOLD, 11, 1)


@piece("bags", "natural woven straw basket bag")
def straw_basket_bag(s: Sketch) -> None:
    with s.moved(10, -10):
        _handles(s, f.CHOCOLATE, 74, 156, 10)
    s.panel(oval(0, 0, 204, 24), f.straw(), 12, dim=0.7)
    _body(s, "0,22 120,17 204,0! 186,130 150,244 110,268 0,276", f.straw(), 190, 270)
    s.shade("190,0 160,150 110,280", 50, 0.4)
    rim = across("0,22 120,17 204,0")
    s.panel(sym("0,16 120,11 205,-6! 204,12! 120,29 0,34"), f.straw("#d3ae70"), 4, bias=50)
    s.line(offset(rim, -3), f.dark(f.STRAW), 1, 0.3)
    for _ in s.both():
        s.panel("64,48! 92,48! 92,92 78,108! 64,92", f.leather(f.TAN), 3)
        s.stitch("68,52 68,90 78,102! 88,90 88,52", f.CREAM)
    _handles(s, f.TAN, 78, 146, 64)
    for _ in s.both():
        s.bead(78, 84, 4)


@piece("bags", "burgundy leather saddle crossbody bag")
def burgundy_saddle_bag(s: Sketch) -> None:
    hide = f.leather(f.BURGUNDY)
    strap(s, across("0,-270 60,-240 116,-120 146,20"), 16, hide)
    with s.moved(-116, -120, -72):
        buckle(s, 0, 0, 28, 24)
    for _ in s.both():
        s.cord(oval(146, 24, 12, 14), f.GOLD, 5, 1)
    _body(s, "0,6 136,10! 152,110 134,200 76,248 0,258", hide, 150, 250)
    s.stitch(across("0,250 73,240 127,196 144,110"), "#c08f86")
    _body(s, "0,0 116,0 140,14 146,80 126,146 70,184 0,194", hide, 140, 190)
    s.shine("-130,24 0,16 130,24", 14, 0.5)
    s.stitch(across("0,186 67,176 120,141 138,80 133,16"), "#c08f86")
    s.panel(sym("0,110 15,110! 15,216 0,232!"), hide, 3, 3)
    s.stitch(across("0,226! 11,213 11,114"), "#c08f86")
    buckle(s, 0, 168, 42, 36)


@piece("bags", "gold metallic pleated evening clutch")
def gold_evening_clutch(s: Sketch) -> None:
    cloth = f.Fabric("#d3b067", (f.grain("#d3b067", "0.6", 0.4),), 1)
    for _ in s.both():
        s.cord("2,0 8,-16", f.GOLD, 6, 1)
        s.bead(11, -22, 12, f.IVORY)
    _body(s, "0,2 150,6! 180,60 196,140 172,186 90,200 0,202", cloth, 190, 200)
    s.folds(between("-140,-70 -166,70 -176,240", "140,-70 166,70 176,240", 15), 11, 1.2)
    gathers(s, "-146,6 146,6", "-166,80 166,80", 26, 4)
    s.cord(across("0,0 130,2 156,14 170,48"), f.GOLD, 11, 1)
    for _ in s.both():
        s.bead(170, 50, 7)


@piece("bags", "emerald structured top-handle bag")
def emerald_top_handle_bag(s: Sketch) -> None:
    hide = f.leather(f.EMERALD)
    with s.moved(8, -6):
        _handles(s, f.mix(f.EMERALD, f.BLACK, 0.4), 68, 132, 20)
    for _ in s.both():
        s.bead(126, 252, 8)
    s.panel(sym("0,-6 110,-2 160,30 173,130 172,226! 0,240"), hide, dim=0.5)
    zip_fastener(s, across("0,0 108,4 151,36 167,130"), f.GOLD)
    outline = "0,8 104,11 146,40 163,130 172,232 154,252 0,254"
    _body(s, outline, hide, 160, 250)
    s.seam(across("0,212 170,210"), 1.5)
    s.stitch(across("0,218 170,216") + "|" + across("0,16 101,19 139,44 155,130 162,204"))
    s.shine("-140,130 -126,50 -60,26", 9, 0.7)
    _handles(s, hide.colour, 72, 124, 46)
    for _ in s.both():
        s.cord(box(60, 44, 84, 70, 7), f.GOLD, 5, 1)
        s.panel("61,64! 83,64! 88,96 72,120! 56,96", hide, 3)
        s.stitch("65,70 61,96 72,113! 83,96 79,70")
        s.bead(72, 88, 4)
