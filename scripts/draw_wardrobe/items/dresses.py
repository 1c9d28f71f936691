"""Dresses and a jumpsuit."""

from .. import blocks as b
from .. import fabrics as f
from ..catalogue import piece
from ..curves import across, between, flip, sym
from ..sketch import Sketch
from ..trims import band, buckle, buttons, gathers, sash, strap
from .bottoms import WIDE, legs


def _waist(s: Sketch, cloth: f.Fabric, y: float = 272, half: float = 88) -> None:
    band(s, across(f"0,{y + 4} {half},{y}"), across(f"0,{y + 24} {half + 1},{y + 20}"), cloth)


@piece("all-body", "ivory floral strappy midi sundress")
def ivory_floral_sundress(s: Sketch) -> None:
    cloth = f.cotton("#faf3e4", f.floral(50, "#6f9064", "#dd5a63", "#ee9c9a", "#eab04a", "#c73e57"))
    s.panel(sym("0,126 92,124! 92,200! 0,200!"), f.cotton(f.IVORY), dim=0.4)
    for _ in s.both():
        s.cord("54,120 60,40 68,-4! 68,40 64,94", "#dd7a7c", 7)
    b.gathered_skirt(s, "86,274 126,380 180,600 226,820", cloth, 8)
    b.bodice(s, "0,134! 28,104 64,86! 88,108 106,132! 100,200 86,278! 0,282", cloth, 92, 270)
    for _ in s.both():
        s.seam("0,170 50,192 102,176|52,192 46,280")
    _waist(s, cloth, 264, 87)


@piece("all-body", "navy lace sleeveless cocktail dress")
def navy_lace_dress(s: Sketch) -> None:
    cloth = f.Fabric("#182142", (f.lace("#6679b0"),))
    b.inside(s, f.cotton(f.NAVY), 58, 70)
    b.skirt(s, "86,280 130,370 190,520 232,650", cloth, 7, 9, 1.2)
    b.bodice(s, "0,48 38,36 58,0! 98,14! 94,90 108,152! 100,210 86,284! 0,288", cloth, 94, 280)
    s.patch(sym("0,126! 40,98 76,104 112,140! 112,0! 0,0!"), "#c9b5b5", 0.2)
    s.cord(across("0,48 38,36 58,0"), f.NAVY, 5)
    _waist(s, f.satin(f.NAVY))
    s.shine("-70,284 -20,286 50,285", 9, 0.6)


@piece("all-body", "red satin floor-length evening gown")
def red_satin_gown(s: Sketch) -> None:
    cloth = f.satin(f.RED)
    s.panel(sym("0,170 90,150! 90,220! 0,220!"), cloth, dim=0.6)
    b.skirt(s, "84,272 122,390 146,620 190,880 254,1080", cloth, 6, 10, 1.15)
    s.folds("80,290 10,380 -100,450|84,300 44,430 -60,600", 15)
    for _ in s.both():
        s.panel("62,0! 86,6! 88,84 106,146! 98,210 85,280! -50,280! 0,176 42,86", cloth, 9, 3)
        s.folds("72,10 54,130 -10,270|80,50 72,170 30,280|98,150 82,220 64,284", 10, 1.1)
    _waist(s, cloth, 266, 86)
    s.folds("-84,272 0,284 84,276", 6)


@piece("all-body", "grey long-sleeved roll-neck knit dress")
def grey_knit_dress(s: Sketch) -> None:
    cloth, side = f.knit(f.GREY), "120,0 110,170 94,290 122,440 116,620 106,790"
    for _ in b.each_sleeve(s, b.SLIM, cloth, 36, 6):
        s.seam(between(b.SLIM.inner, b.SLIM.outer, 7), 2.2, 0.55)
    s.panel(sym("0,10 46,0! 120,27! 110,100 110,170 94,290 122,440 116,620 107,770! 0,778"), cloth, 15, 3.5)
    s.seam(between(flip(side), side, 25), 2.2, 0.55)
    b.drape(s, 100, 400)
    s.folds("-116,470 -40,510 60,506|112,580 40,630 -60,650", 14, 0.5)
    band(s, across("0,774 107,766"), across("0,812 105,804"), cloth, 7)
    b.roll_neck(s, cloth)


@piece("all-body", "blue striped belted shirt dress")
def blue_striped_shirt_dress(s: Sketch) -> None:
    cloth = f.cotton("#f6f8fb", f.pinstripes("#6f9ad0", 14, 6.5))
    b.sleeves(s, b.LONG, cloth, 36)
    b.gathered_skirt(s, "94,280 128,400 156,600 178,780", cloth, 6)
    b.bodice(s, "0,40! 44,-2! 130,27! 118,100 118,170 110,240 95,286! 0,290", cloth, 106, 280)
    strap(s, "0,46 0,806", 22, cloth)
    b.shirt_collar(s, cloth)
    buttons(s, "0,76 0,740", 10, f.WHITE, 5.5)
    _waist(s, f.leather(f.TAN), 274, 98)
    buckle(s, 0, 288, 32, 30)


@piece("all-body", "black cap-sleeve fitted mini dress")
def little_black_dress(s: Sketch) -> None:
    cloth = f.Fabric(f.BLACK, f.cotton(f.BLACK).tiles, 0.25)
    b.sleeves(
        s,
        b.Sleeve("112,22 138,40 154,72 162,98", "92,60 96,100 100,116 108,128", "116,116 132,80 130,44"),
        cloth,
    )
    b.inside(s, cloth, 64, 110, 2, 16)
    b.bodice(s, "0,88 46,70 64,2! 116,22! 106,96 108,160 87,280 118,410 122,480 116,600! 0,608", cloth, 94, 330)
    for _ in s.both():
        s.seam("106,110 62,160 44,280 58,420 58,606")
        s.shine("56,300 78,420 72,590", 30, 0.24)
    s.folds("-112,420 -40,446 50,440|116,480 40,514 -50,520", 11, 0.5)
    s.seam(across("0,286 88,280"))
    s.stitch(across("0,596 116,588") + "|" + across("0,95 52,75 71,5"))


@piece("all-body", "green polka-dot short-sleeved wrap dress")
def green_polka_dot_dress(s: Sketch) -> None:
    cloth = f.cotton("#1f7556", f.dots(f.IVORY, 38, 5.4))
    b.sleeves(s, b.SHORT, cloth)
    b.inside(s, f.cotton(cloth.colour), 52, 190)
    b.skirt(s, "90,280 128,390 168,570 198,730", cloth, 6)
    s.panel("-90,280! 72,280! 76,460 44,650 -30,764 -120,770 -201,740! -169,570 -129,390", cloth, 8, 5, bias=12)
    s.folds("60,290 -50,520 -130,860|66,290 10,520 -60,840|-50,290 -110,520 -180,840", 17, 1.1)
    for _ in s.both():
        s.panel("50,0! 128,27! 114,100 113,170 90,286! -76,286! -10,184 30,90", cloth, 9, 3.5, bias=18)
        s.folds("96,40 50,170 -50,280|104,170 50,240 -20,284", 10)
        s.stitch("56,2 36,92 -4,188 -68,284")
    sash(s, cloth, 284, 92, 64, 190, bow=True)


@piece("all-body", "yellow tiered puff-sleeve maxi dress")
def yellow_tiered_dress(s: Sketch) -> None:
    cloth = f.linen("#f0c64f")
    b.sleeves(s, b.PUFF, cloth, 12)
    b.inside(s, cloth, 68, 120, 10, 18)
    b.gathered_skirt(s, "172,690 204,800 236,950", cloth, 11)
    b.gathered_skirt(s, "132,460 160,560 184,696", cloth, 9)
    b.gathered_skirt(s, "90,256 120,340 142,470", cloth, 7)
    b.bodice(s, "0,104 60,100! 68,10! 118,26! 108,100 108,170 91,262! 0,266", cloth, 98, 260)
    gathers(s, "-84,262 84,262", "-92,130 92,130", 15, 4)
    s.seam(between(across("0,124 108,120"), across("0,250 108,246"), 9), 1, 0.5)


@piece("all-body", "cobalt sleeveless wide-leg jumpsuit")
def cobalt_jumpsuit(s: Sketch) -> None:
    cloth = f.cotton(f.COBALT)
    b.inside(s, cloth, 54, 170)
    with s.moved(y=262):
        legs(s, cloth, *WIDE, creased=True)
    b.bodice(s, "0,150! 32,80 52,0! 98,14! 96,90 110,152! 106,220 95,290! 0,294", cloth, 100, 280)
    s.seam("0,150 -30,220 -70,286")
    s.stitch(across("0,162! 38,83 58,2"))
    sash(s, cloth, 284, 97, -30, 190)
