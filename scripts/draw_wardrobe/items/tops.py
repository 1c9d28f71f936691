"""Shirts, knitwear and other tops."""

from .. import blocks as b
from .. import fabrics as f
from ..catalogue import piece
from ..curves import across, between, flip, oval, sym
from ..sketch import Sketch
from ..trims import band, buttons, cable, gathers, sash, strap

CREW = "0,46 34,33 50,0! 130,27! 121,100 122,170"


def shirt(s: Sketch, cloth: f.Fabric) -> None:
    b.sleeves(s, b.LONG, cloth, cuff=42)
    s.panel(sym("0,300 100,300! 122,426! 70,474 0,486"), cloth, dim=0.35)
    b.bodice(s, "0,40! 44,-2! 130,27! 120,100 121,170 116,290 127,424! 96,448 54,468 0,472", cloth, 116, 460)
    for _ in s.both():
        s.seam("56,30 126,48")
        s.stitch("124,418 94,442 54,462 0,466|57,34 125,52")
    strap(s, "0,46 0,471", 21, cloth)
    s.panel("42,126! 96,126! 96,182! 69,193! 42,182!", cloth, 2, 1.2)
    s.stitch("42,137 96,137|45,128 45,180! 69,189! 93,180! 93,128")
    b.shirt_collar(s, cloth)
    buttons(s, "0,72 0,420", 7, f.IVORY, 4.6)
    for _ in s.both():
        buttons(s, "198,455 198,455", 1, f.IVORY, 4)


def rib_hem(s: Sketch, cloth: f.Fabric, y: float, half: float) -> None:
    band(s, across(f"0,{y + 5} {half},{y - 2}"), across(f"0,{y + 45} {half - 3},{y + 38}"), cloth, 6)


@piece("tops", "white cotton poplin shirt")
def white_poplin_shirt(s: Sketch) -> None:
    shirt(s, f.cotton(f.WHITE))


@piece("tops", "red checked flannel shirt")
def red_checked_shirt(s: Sketch) -> None:
    shirt(
        s,
        f.wool("#b02c33", f.check(58, (14, 24, "#171b2e", 0.52), (43, 2, f.CREAM, 0.6), (14, 2, f.SKY, 0.3))),
    )


@piece("tops", "white cotton crew-neck t-shirt")
def white_t_shirt(s: Sketch) -> None:
    cloth = f.cotton(f.WHITE)
    b.sleeves(s, b.SHORT, cloth)
    b.inside(s, cloth, 50, 70)
    b.bodice(s, f"{CREW} 115,290 126,424! 0,434", cloth, 116, 430)
    s.stitch(across("0,422 126,412") + "|" + across("0,418 126,408"))
    b.neckband(s, cloth, 48, 44, 11)


@piece("tops", "navy and white striped breton top")
def navy_breton_top(s: Sketch) -> None:
    cloth = f.cotton("#f8f5ee")
    for _ in b.each_sleeve(s, b.LONG, cloth):
        s.line(between("100,100 135,96 180,82", "140,418 180,416 220,408", 16), f.NAVY, 8.5)
    b.inside(s, cloth, 68, 50, 4, 8)
    s.panel(sym("0,34 42,26 68,3! 130,27! 121,100 122,170 114,290 124,420! 0,428"), cloth, 13, 3.5)
    s.line(between(across("0,84 130,78"), across("0,406 130,398"), 16), f.NAVY, 8.5)
    b.drape(s, 116, 425)
    s.stitch(across("0,42 46,33 76,6"))


@piece("tops", "cream cable-knit wool jumper")
def cream_cable_jumper(s: Sketch) -> None:
    cloth = f.knit(f.CREAM)
    for _ in b.each_sleeve(s, b.LONG, cloth, 44, 6):
        cable(s, "134,36 150,150 171,280 187,450", 16)
    b.inside(s, cloth, 50, 70)
    s.panel(sym(f"{CREW} 126,300 124,370 116,394! 0,402"), cloth, 14, 3.5)
    cable(s, "0,30 0,430", 24)
    for _ in s.both():
        cable(s, "52,0 52,200 50,420", 16)
        cable(s, "94,0 93,200 91,420", 16)
    b.drape(s, 122, 400)
    rib_hem(s, cloth, 392, 117)
    b.neckband(s, cloth, 46, 40, 19)


@piece("tops", "black ribbed roll-neck jumper")
def black_roll_neck(s: Sketch) -> None:
    cloth, side = f.wool(f.BLACK), "120,0 110,170 97,290 112,424"
    for _ in b.each_sleeve(s, b.SLIM, cloth, 26, 4):
        s.seam(between(b.SLIM.inner, b.SLIM.outer, 9), 1.7, 0.7)
    b.bodice(s, "0,10 46,0! 120,27! 110,100 110,170 97,290 112,420! 0,428", cloth, 102, 420)
    s.seam(between(flip(side), side, 34), 1.7, 0.7)
    b.roll_neck(s, cloth)


@piece("tops", "mustard v-neck buttoned cardigan")
def mustard_cardigan(s: Sketch) -> None:
    cloth = f.knit(f.MUSTARD)
    b.sleeves(s, b.FULL, cloth, 40, 6)
    b.inside(s, cloth, 52, 190, -4, 8)
    b.bodice(s, "0,180! 34,90 52,0! 130,27! 122,100 124,170 128,290 118,370! 0,376", cloth, 122, 370)
    rib_hem(s, cloth, 368, 119)
    for _ in s.both():
        s.panel("42,272! 104,270! 104,338 98,346! 48,348! 42,340", cloth, 3, 2)
        band(s, "42,268 104,266", "42,284 104,282", cloth, 5)
        band(s, "42,-5 26,84 -8,170 -11,210 -11,413", "63,3 47,90 14,174 11,214 11,413", cloth, 4.5)
    buttons(s, "0,196 0,392", 5, f.HORN, 7.5)


@piece("tops", "blush silk lace-trimmed camisole")
def blush_silk_camisole(s: Sketch) -> None:
    cloth = f.satin(f.BLUSH)
    s.panel(sym("0,146 92,144! 92,200! 0,200!"), cloth, dim=0.4)
    for _ in s.both():
        s.cord("56,140 62,50 68,0! 70,40 66,96", f.BLUSH, 4)
    b.bodice(s, "0,156! 36,128 66,88! 86,122 110,144! 108,240 126,396! 70,410 0,412", cloth, 108, 400)
    s.folds("-56,170 -36,290 -44,450|52,170 30,300 10,450", 15, 0.9)
    s.stitch(across("0,407 70,405 126,391"))
    for _ in s.both():
        trim = "0,163 38,136 66,98! 84,130 110,152"
        s.line(trim, f.IVORY, 16, 0.9)
        s.line("0,173 42,144 66,114! 80,138 108,162", f.IVORY, 10, 1, "0.1 9.5")
        s.line(trim, "#c4948e", 4.5, 0.8, "0.1 7")
        s.line("0,174 42,145 66,115! 80,139 108,163", "#c4948e", 2.6, 0.9, "0.1 9.5")


@piece("tops", "emerald satin tie-neck blouse")
def emerald_satin_blouse(s: Sketch) -> None:
    cloth = f.satin(f.EMERALD)
    b.sleeves(s, b.FULL, cloth, 36)
    b.bodice(s, "0,20 42,0! 128,27! 118,100 120,170 114,290 126,424! 70,444 0,450", cloth, 114, 440)
    for _ in s.both():
        gathers(s, "60,22 114,38", "52,150 100,140", 4, 7)
    s.seam("8,30 8,450")
    buttons(s, "0,220 0,410", 4, f.GOLD, 4)
    s.panel(sym("0,-22 42,-14! 0,20"), cloth, dim=0.7)
    band(s, across("0,10 26,2 42,-15"), across("0,32 30,22 47,2"), cloth)
    sash(s, cloth, 26, 14, 0, 180, bow=True)


@piece("tops", "blue floral puff-sleeve peplum blouse")
def blue_floral_blouse(s: Sketch) -> None:
    cloth = f.cotton("#f8f6f0", f.floral(30, "#7c9cb5", "#3f68b5", "#7fa3d8"))
    b.sleeves(s, b.PUFF, cloth, 11)
    b.inside(s, cloth, 68, 120, 10, 18)
    b.gathered_skirt(s, "92,280 118,326 144,390", cloth, 8)
    b.bodice(s, "0,104 60,100! 68,10! 118,26! 108,100 110,170 94,284! 0,290", cloth, 100, 280)
    s.stitch(across("0,110 66,106! 74,12"))
    s.seam("7,104 7,290")
    buttons(s, "0,122 0,270", 5, f.IVORY, 4.5)


@piece("tops", "fuchsia ribbed sleeveless vest top")
def fuchsia_vest_top(s: Sketch) -> None:
    cloth, side = f.cotton(f.FUCHSIA), "104,0 106,160 92,280 108,410"
    b.inside(s, cloth, 54, 120, 0, 24)
    b.bodice(s, "0,96 38,74 52,0! 82,8! 82,90 106,152! 92,280 108,400! 0,408", cloth, 96, 400)
    s.seam(between(flip(side), side, 40), 1.4, 0.5)
    band(s, across("0,94 36,72 50,-1"), across("0,104 44,78 59,1"), cloth)
    for _ in s.both():
        band(s, "75,6 75,92 104,162", "84,8 84,90 107,151", cloth)


@piece("tops", "grey marl cotton hoodie")
def grey_hoodie(s: Sketch) -> None:
    cloth = f.wool("#b4b5b9")
    b.sleeves(s, b.FULL, cloth, 40, 5)
    b.bodice(s, f"{CREW} 128,300 126,360 116,384! 0,390", cloth, 122, 380)
    s.panel(sym("0,262 62,262! 74,306 98,330! 94,376! 0,380"), cloth, 4, 2)
    s.stitch(across("0,267 55,267! 68,310 93,335"))
    rib_hem(s, cloth, 382, 117)
    s.panel(sym("0,-84 46,-74 74,-30 84,14 50,50 0,66!"), cloth, 9, 5)
    s.panel(sym("0,-62 34,-52 48,-16 28,28 0,56!"), cloth, 12, 0, 0.6)
    s.seam("0,-62 0,10|-44,0 0,12 44,0")
    for _ in s.both():
        s.cord("-2,58 28,30 49,-16 35,-53 0,-64", cloth.colour, 8, 0.2)
        s.cord(oval(24, 48, 3, 3), f.SILVER, 2, 1)
        s.cord("24,48 28,100 25,164", f.WHITE, 4.5)
        s.cord("25,164 25,176", f.SILVER, 4.5, 1)
