"""Coats and jackets."""

from .. import blocks as b
from .. import fabrics as f
from ..catalogue import piece
from ..curves import across, between, box, offset, sym
from ..sketch import Sketch
from ..trims import band, buckle, buttons, sash, strap, zip_fastener


def coat(s: Sketch, cloth: f.Fabric, lining: str, opening: float, side: str, hem: float) -> None:
    b.sleeves(s, b.COAT, cloth)
    b.inside(s, f.satin(lining), 46, opening + 10)
    s.seam(f"0,20 0,{opening}")
    b.bodice(s, f"0,{opening - 20}! 44,0! 134,24! 124,100 124,170 {side}", cloth, 114, min(hem, 400))
    if hem > 600:
        for _ in s.both():
            s.folds(f"70,310 96,520 120,{hem + 160}|30,310 44,520 56,{hem + 120}", 17, 0.8)


@piece("outerwear", "camel wool belted coat")
def camel_wool_coat(s: Sketch) -> None:
    cloth = f.wool(f.CAMEL)
    coat(s, cloth, "#8a623c", 230, "108,296 134,420 164,800! 0,814", 800)
    s.shade("36,260 42,520 52,900", 7, 0.5)
    s.seam("20,268 38,320 46,812", 1.6)
    s.stitch("32,320 39,810")
    for _ in s.both():
        s.panel("62,400! 124,396! 130,480 122,492! 72,496! 65,486", cloth, 3, 2)
        s.stitch("62,414 125,410")
    b.lapels(s, cloth, 268, 108, 20)
    sash(s, cloth, 296, 111, -10, 230)


@piece("outerwear", "beige double-breasted trench coat")
def beige_trench_coat(s: Sketch) -> None:
    cloth = f.cotton(f.STONE)
    coat(s, cloth, "#8d7658", 130, "108,296 134,420 166,730! 0,744", 730)
    s.shade("62,170 64,520 72,840", 6, 0.5)
    s.seam("58,170 60,320 68,742", 1.5)
    s.stitch("53,170 55,320 62,740|" + across("0,730 164,716"))
    s.panel("-60,20! -128,30! -120,150! -84,166 -40,164!", cloth, 4, 3)
    for _ in s.both():
        strap(s, "66,6 130,25", 15, cloth)
        strap(s, "92,380 108,460", 16, cloth)
        strap(s, "147,446 209,440", 16, cloth)
        buckle(s, 182, 443, 15, 21, f.HORN)
        buttons(s, "38,200 40,440", 4, f.HORN, 8)
        buttons(s, "118,21 118,21", 1, f.HORN, 4.5)
    b.lapels(s, cloth, 176, 108, 26)
    strap(s, across("0,302 111,296"), 30, cloth)
    buckle(s, 0, 302, 34, 38, f.HORN)


@piece("outerwear", "navy tailored blazer with gold buttons")
def navy_blazer(s: Sketch) -> None:
    cloth = f.wool(f.NAVY)
    coat(s, cloth, "#56608a", 240, "108,290 132,470! 60,484 26,474 0,410!", 470)
    s.seam("8,260 8,380 0,412", 1.6)
    for _ in s.both():
        s.seam("66,180 62,290 66,350|116,150 96,290 108,476")
    for _ in s.both():
        s.panel("48,354! 116,348! 120,378! 56,385 49,378", cloth, 2, 3)
        s.stitch("53,358 54,379! 116,374")
        for y in (440, 454, 468):
            s.bead(198, y, 4)
    strap(s, "66,152 112,146", 11, cloth)
    b.lapels(s, cloth, 272, 94)
    for y in (286, 346):
        s.bead(-2, y, 8)


@piece("outerwear", "black leather biker jacket")
def black_biker_jacket(s: Sketch) -> None:
    cloth = f.leather(f.BLACK)
    for _ in b.each_sleeve(s, b.LONG, cloth, 20):
        s.seam(between("110,70 170,56", "110,120 180,106", 6))
        zip_fastener(s, "188,350 194,430")
    b.inside(s, f.satin("#3b3b42"), 46, 150)
    b.bodice(s, "0,120! 44,0! 130,27! 121,100 122,170 110,280 116,356! 0,366", cloth, 112, 350)
    for _ in s.both():
        s.seam("118,130 84,200 80,350")
        zip_fastener(s, "66,240 90,312")
    zip_fastener(s, "-36,170 -26,260 -14,350")
    zip_fastener(s, "50,200 100,176")
    strap(s, across("0,362 117,352"), 28, cloth)
    buckle(s, -14, 362, 30, 32, f.SILVER)
    b.lapels(s, cloth, 184, 112, 34)
    for _ in s.both():
        s.bead(96, 84, 4, f.SILVER)
        s.bead(93, 50, 4, f.SILVER)


@piece("outerwear", "light blue denim jacket")
def blue_denim_jacket(s: Sketch) -> None:
    cloth = f.denim("#7d9fc4")
    b.sleeves(s, b.LONG, cloth, 30, thread=f.THREAD)
    b.bodice(s, "0,40! 44,-2! 130,27! 122,100 123,170 114,350! 0,358", cloth, 116, 350)
    for _ in s.both():
        for seam in ("0,100 124,96", "52,110 46,354", "86,110 66,354", "100,240 94,310"):
            s.seam(seam)
            s.line(offset(seam, -3), f.light(cloth.colour), 3, 0.4, "4 5")
            s.stitch([offset(seam, 3), offset(seam, 6)], f.THREAD)
        s.stitch("38,120 40,176! 68,190! 98,176! 100,120", f.THREAD)
    for _ in s.both():
        s.panel("34,104! 104,102! 103,126! 69,142! 35,128!", cloth, 3, 2.5)
        s.stitch("38,107 39,125! 69,137! 99,123! 100,106", f.THREAD)
        s.bead(69, 126, 5.5, "#b98a56")
    band(s, across("0,354 115,346"), across("0,384 114,376"), cloth, thread=f.THREAD)
    strap(s, "0,48 0,384", 25, cloth, f.THREAD)
    b.shirt_collar(s, cloth, f.THREAD)
    for y in range(84, 380, 57):
        s.bead(0, y, 6, "#b98a56")


@piece("outerwear", "orange quilted puffer jacket")
def orange_puffer_jacket(s: Sketch) -> None:
    cloth = f.Fabric(f.ORANGE, gloss=0.5)

    def baffle(left: float, right: float, top: float, bottom: float) -> None:
        s.panel(box(left, top, right, bottom, 22), cloth, 10, 2)
        y = top + 24
        s.shine(f"{left + 6},{y + 2} {(left + right) / 2},{y} {right - 6},{y + 2}", 16, 0.55)
        for x in range(int(left) + 16, int(right) - 8, 15):
            s.folds(
                f"{x},{bottom - 2} {x + s.rng.uniform(-5, 5):.0f},{bottom - s.rng.uniform(22, 40):.0f}",
                3,
                0.7,
            )

    for _ in s.both():
        with s.moved(130, 40, -10):
            band(s, "-22,380 28,380", "-20,418 26,418", f.wool(f.RUST), 5)
            for row in range(5, 0, -1):
                baffle(-42 + row * 1.5, 46 - row * 1.5, row * 64 - 6, row * 64 + 76)
            s.panel("-40,-22! 4,-16 36,14 46,58 36,76 -40,78!", cloth, 10)
            s.shine("-4,-6 20,20 26,60", 14, 0.5)
    for _ in s.both():
        for row in range(4, -1, -1):
            baffle(-14, 134, 66 + row * 62, 146 + row * 62)
        s.panel("0,0! 54,-4! 124,20 134,54 126,84 70,90 0,88!", cloth, 10)
        s.shine("16,52 70,42 124,46", 18, 0.5)
    s.panel(sym("0,-56 54,-46! 0,-10"), cloth, dim=0.8)
    s.panel(sym("0,-26! 32,-33 54,-47! 64,-22 62,6! 36,24 0,30"), cloth, 8, 4)
    s.shine("-56,-24 0,-4 56,-24", 12, 0.5)
    s.panel(box(-8, -26, 8, 394), cloth, 2)
    zip_fastener(s, "0,-24 0,392")
