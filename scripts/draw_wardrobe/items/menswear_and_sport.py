"""Menswear, and pieces for sport and the beach."""

from .. import blocks as b
from .. import fabrics as f
from ..catalogue import piece
from ..curves import across, even, offset, oval, ribbon, sym, trace
from ..sketch import Sketch
from ..trims import band, buttons, gathers, strap
from .bottoms import legs, trousers
from .outerwear import coat
from .shoes import INSOLE, from_above, in_profile, stacked_heel
from .tops import CREW, rib_hem, shirt

CHARCOAL, TEAL = "#45474d", "#14929b"
STRAIGHT = "96,22 114,110 120,210 116,440 110,700", "0,216 10,290 20,450 28,704"


def _short_sleeved(s: Sketch, cloth: f.Fabric) -> None:
    b.sleeves(s, b.SHORT, cloth)
    b.bodice(s, "0,40! 44,-2! 132,27! 124,100 125,170 124,290 127,430! 0,436", cloth, 124, 430)
    s.stitch(across("0,424 127,418"))


def _drawstring(s: Sketch, cloth: f.Fabric) -> None:
    gathers(s, "-96,28 96,28", "-108,90 108,90", 15)
    s.panel(sym("0,-9 92,-3! 92,20! 0,20!"), cloth, 4, dim=0.55)
    band(s, across("0,9 94,-2"), across("0,40 98,29"), cloth, 7)
    for _ in s.both():
        s.cord("0,26 18,14 30,26 14,32 0,26|0,26 12,60 16,104", f.WHITE, 4.5)


@piece("tops", "men's light blue oxford shirt")
def blue_oxford_shirt(s: Sketch) -> None:
    shirt(s, f.cotton(f.SKY))


@piece("tops", "men's navy cotton polo shirt")
def navy_polo_shirt(s: Sketch) -> None:
    cloth = f.cotton(f.NAVY)
    _short_sleeved(s, cloth)
    strap(s, "0,46 0,150", 24, cloth)
    b.shirt_collar(s, cloth)
    buttons(s, "0,72 0,128", 3, f.IVORY, 4.4)


@piece("tops", "men's olive crew-neck merino jumper")
def olive_merino_jumper(s: Sketch) -> None:
    cloth = f.wool(f.OLIVE)
    b.sleeves(s, b.LONG, cloth, 40, 5)
    b.inside(s, cloth, 50, 70)
    b.bodice(s, f"{CREW} 124,300 122,380 116,404! 0,410", cloth, 122, 400)
    rib_hem(s, cloth, 402, 117)
    b.neckband(s, cloth, 46, 40, 15)


@piece("bottoms", "men's stone cotton chinos")
def stone_chinos(s: Sketch) -> None:
    trousers(s, f.cotton(f.STONE), *STRAIGHT)


@piece("bottoms", "men's charcoal wool suit trousers")
def charcoal_suit_trousers(s: Sketch) -> None:
    trousers(s, f.wool(CHARCOAL), *STRAIGHT)


@piece("outerwear", "men's charcoal wool suit jacket")
def charcoal_suit_jacket(s: Sketch) -> None:
    cloth = f.wool(CHARCOAL)
    coat(s, cloth, "#2c3350", 250, "120,300 128,500! 60,512 26,502 0,430!", 490)
    s.seam("8,270 8,400 0,432", 1.6)
    for _ in s.both():
        s.panel("52,380! 118,376! 120,404! 54,409!", cloth, 2, 3)
        buttons(s, "198,436 199,470", 4, f.BLACK, 3.6)
    s.panel("72,152! 84,132! 94,142! 104,132! 112,148!", f.cotton(f.WHITE), 2, 1)
    strap(s, "68,156 116,150", 11, cloth)
    b.lapels(s, cloth, 284, 92)
    buttons(s, "-2,298 -2,364", 2, f.BLACK, 7)


@piece("shoes", "men's brown leather derby shoes")
def brown_derby_shoes(s: Sketch) -> None:
    hide = f.leather("#6b3f26")
    for _ in in_profile(s, 26, -172):
        s.panel("20,18! 80,18 130,20 168,0! 180,70! 40,70!", f.leather(INSOLE), dim=0.35)
        s.panel("146,40! 156,2 174,-8 194,4 280,62! 200,90!", hide, 5)
        stacked_heel(s, "10,116! 114,122! 112,158! 14,158!", 122, 158)
        s.panel(ribbon("8,122 110,127 190,142 270,151 350,149 424,136", 12), f.leather("#33221b"), 2)
        top = "20,18! 66,34 120,42 150,32 168,12! 220,40 270,62 340,80 398,96 416,112 419,132!"
        s.panel(f"{top} 350,143 270,146 190,137 110,123 11,118! 7,68", hide, 10, 1)
        s.shine("24,40 22,80 36,112|60,84 180,104 330,122|280,74 340,88 396,102", 16, 0.6)
        s.seam("266,62 258,88! 196,98 150,130|334,80 322,110 326,144", 1.5)
        s.stitch("261,62 254,84! 193,94 145,127|339,82 327,110 331,143|12,66 62,78 88,118")
        for x, y in even("176,38 244,70", 5):
            s.cord(f"{x},{y} {x + 6},{y - 13} {x + 16},{y - 17}", f.BLACK, 3.6, 0.2)


@piece("tops", "teal racerback sports top")
def teal_sports_top(s: Sketch) -> None:
    cloth = f.Fabric(TEAL, gloss=0.25)
    s.panel(sym("0,44 30,30 50,0! 78,8! 30,90 40,140 100,160! 0,170!"), cloth, dim=0.4)
    b.bodice(s, "0,100 38,76 52,0! 78,8! 78,90 106,152! 94,270 102,350! 0,358", cloth, 96, 350)
    for _ in s.both():
        s.patch("110,160! 84,200 76,280 84,360! 110,360!", f.BLACK, 0.85)
        s.line("80,196 72,280 80,356", f.WHITE, 2.5)
        band(s, "72,6 72,92 103,160", "80,8 80,90 107,151", f.cotton(f.BLACK))
    band(s, across("0,98 36,74 50,-1"), across("0,106 43,79 58,1"), f.cotton(f.BLACK))


@piece("bottoms", "black stretch gym leggings")
def black_gym_leggings(s: Sketch) -> None:
    cloth, outer = f.Fabric(f.BLACK, gloss=0.3), "90,22 112,110 114,200 96,400 94,510 76,680"
    legs(s, cloth, outer, "0,216 12,290 30,420 32,520 38,683")
    for _ in s.both():
        s.line([offset(outer, -8), offset(outer, -16)], f.WHITE, 3.5, 0.9)
    s.panel(sym("0,-36 84,-40! 84,0! 0,0!"), cloth, 4, dim=0.55)
    band(s, across("0,-24 86,-38"), across("0,40 94,28"), cloth)


@piece("bottoms", "grey cotton drawstring joggers")
def grey_joggers(s: Sketch) -> None:
    cloth = f.wool("#b4b5b9")
    legs(s, cloth, "96,22 124,110 134,220 126,440 114,590 98,650", "0,216 8,290 20,450 26,590 38,652")
    for _ in s.both():
        s.seam("82,34 92,84 122,122", 1.6)
        gathers(s, "40,650 96,648", "30,590 110,590", 4)
        band(s, "37,648 99,646", "42,696 93,694", cloth, 5)
    _drawstring(s, cloth)


@piece("shoes", "grey mesh running shoes")
def grey_running_shoes(s: Sketch) -> None:
    mesh = f.cotton("#8d939c", f.dots("#5d626b", 7, 1.2))
    for _ in in_profile(s, 26, -200):
        s.panel("26,0! 70,12 120,18 164,-4! 170,70! 40,70!", f.cotton(f.BLACK))
        s.panel("144,40! 152,-4 170,-18 190,-4 300,72! 200,90!", mesh, 5)
        s.panel("26,-4! 54,18 98,44 136,38 164,14! 230,48 300,76 366,88 404,98 412,130! 12,130! 10,80 18,40", mesh, 10)
        s.patch("0,50! 60,70 110,130! 0,130!", f.BLACK, 0.85)
        s.line("150,118 196,74|182,122 224,86", TEAL, 10)
        for x, y in even("172,40 270,82", 6):
            s.cord(f"{x},{y} {x + 8},{y - 13} {x + 21},{y - 16}", f.WHITE, 5.5, 0.1)
        foam = "6,104! 90,112 200,134 340,130 416,104! 420,126 390,154 320,172 160,174 20,172! -8,150"
        s.panel(foam, f.cotton(f.WHITE), 7)
        s.seam("4,134 90,138 200,156|230,154 330,152 396,130", 2)
        s.line("10,172 160,175 320,173 392,155 421,124", TEAL, 13)


@piece("tops", "tropical print short-sleeved beach shirt")
def tropical_beach_shirt(s: Sketch) -> None:
    cloth = f.cotton("#1d7f8f", f.floral(58, "#9bd0a8", f.IVORY, "#f58f6e"))
    _short_sleeved(s, cloth)
    s.seam("9,50 9,436")
    b.shirt_collar(s, cloth)
    buttons(s, "0,90 0,390", 5, f.IVORY, 5)


@piece("bottoms", "coral quick-dry swim shorts")
def coral_swim_shorts(s: Sketch) -> None:
    cloth, outer = f.Fabric("#f0705a", gloss=0.25), "96,22 122,110 138,200 146,290"
    legs(s, cloth, outer, "0,216 8,262 16,310")
    for _ in s.both():
        s.line(offset(outer, -8), f.WHITE, 6)
    _drawstring(s, cloth)


@piece("all-body", "white cotton beach cover-up dress")
def white_beach_dress(s: Sketch) -> None:
    cloth = f.linen(f.WHITE)
    b.sleeves(s, b.SHORT, cloth)
    b.inside(s, cloth, 52, 150)
    b.gathered_skirt(s, "112,270 134,400 158,560", cloth, 7)
    s.line(across("0,540 80,535 154,520") + "|" + across("0,524 80,519 152,504"), f.COBALT, 6, 0.9, "0.1 11")
    b.bodice(s, "0,130! 30,70 52,0! 130,27! 121,100 122,170 112,276! 0,282", cloth, 116, 276)
    s.line(across("0,150! 40,76 64,4") + "|" + across("0,168! 50,82 75,8"), f.COBALT, 6, 0.9, "0.1 11")
    s.cord(across("0,280 112,274"), f.COBALT, 4)
    for _ in s.both():
        s.cord("0,280 14,320 18,380", f.COBALT, 4)
        s.cord("18,380 19,402", f.COBALT, 9)


@piece("shoes", "navy rubber flip-flops")
def navy_flip_flops(s: Sketch) -> None:
    sole = "-24,0 26,12 62,64 72,140 58,260 52,360 36,416 0,432 -40,414 -52,350 -46,260 -66,150 -68,50"
    for _ in from_above(s):
        s.panel(sole, f.cotton("#2c3f73"), 7)
        s.line(trace(sole, closed=True), f.WHITE, 6)
        s.patch(oval(0, 366, 30, 40), f.NAVY, 0.5, 8)
        for side in ("-22,88 22,130 52,190 54,244", "-22,88 -46,136 -54,190 -44,246"):
            s.panel(ribbon(side, 19), f.leather(f.WHITE), 3, 4)
        s.bead(-22, 88, 9, f.WHITE)
