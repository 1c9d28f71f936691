import csv
import io
import shutil
import unicodedata

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from fashion_demo import InputError
from fashion_demo.catalog import read_catalog, read_type, rows_for_photos
from fashion_demo.tables import Row, read_table, spreadsheet
from fashion_demo.taxonomy import parse_type
from tests.running import photo

ROWS = [
    ["id", "image", "type", "description"],
    ["007", "photos/a.webp", "tops", 'navy, striped; "breton"™ marinière № 5, ¾ sleeves'],
    ["7", "photos/b.webp", "all-body", ""],
]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    (photos := tmp_path_factory.mktemp("catalogue") / "photos").mkdir()
    for name in ("a.webp", "b.webp", "._a.webp", "notes.txt"):
        shutil.copy(photo("navy-breton-top"), photos / name)
    return photos.parent


@given(
    st.sampled_from(",;\t"),
    st.sampled_from(["\n", "\r\n", "\r"]),
    st.sets(st.sampled_from(["bom", "title", "gaps", "loud", "windows", "mac"])),
)
def test_a_table_as_people_save_it_reads_the_same(folder, separator, newline, habits):
    rows = [list(row) for row in ROWS]
    if "loud" in habits:
        rows[0], rows[2][2] = [f" {name.upper()} " for name in rows[0]], " Dress"
    if "mac" in habits:
        rows[1][3] = unicodedata.normalize("NFD", rows[1][3]).replace(" ", "\N{NO-BREAK SPACE}")
    if "windows" in habits:
        rows[1][1] = "photos\\a.webp"
    if "gaps" in habits:
        rows = [rows[0], [], rows[1], [""] * 4, rows[2], []]
    text = io.StringIO()
    csv.writer(text, delimiter=separator, lineterminator=newline).writerows(
        [["Spring range"]] * ("title" in habits) + rows
    )
    (folder / "items.csv").write_bytes(text.getvalue().encode("utf-8-sig" if "bom" in habits else "utf-8"))
    found = [(p.id, p.image.name, p.type, p.description) for p in read_catalog(folder).pieces.values()]
    assert found == [("007", "a.webp", "tops", ROWS[1][3]), ("7", "b.webp", "all-body", None)]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("image,split\nphotos/a.webp,later", "line 2: the split is “later”"),
        ("Handle,Image Src\nx,https://shop.example/gone.jpg", "No photo that items.csv links to is in"),
        ("image\n\nphotos/gone.webp", "line 3: the file “photos/gone.webp” was not found"),
        ("id,image\n1,photos/a.webp\n1,photos/b.webp", "line 3: the id “1”"),
        ("image,description\nphotos/a.webp,red, long", "line 2: it has more cells"),
        ('image,description\nphotos/a.webp,"red\nphotos/b.webp,blue', "line 2: a quotation mark"),
        ("image,type,Type\nphotos/a.webp,tops,bags", "more than one column"),
        ("photo,type\nphotos/a.webp,tops", "needs a header row with: image"),
    ],
)
def test_an_ambiguous_table_is_refused_with_the_row_and_the_cause(folder, text, message):
    (folder / "items.csv").write_text(text)
    with pytest.raises(InputError, match=message):
        read_catalog(folder)


def test_a_folder_without_a_table_gives_its_photos_and_no_stray_files(folder):
    (folder / "items.csv").unlink(missing_ok=True)
    assert list(read_catalog(folder).pieces) == ["photos/a.webp", "photos/b.webp"]


def test_common_names_for_types():
    names = ["dress", "Jewelry", "PANTS", "All Body", "t-shirts"]
    assert list(map(parse_type, names)) == ["all-body", "jewellery", "bottoms", "all-body", "tops"]


@given(st.text("=+-@'\";,\t\n a1é", min_size=1).filter(lambda text: text == text.strip()))
def test_text_never_becomes_a_formula_and_reads_back_whole(folder, text):
    (folder / "out.csv").write_bytes(content := spreadsheet(["id", "text"], [["1", text]]))
    cell = list(csv.reader(io.StringIO(content.decode("utf-8-sig"))))[1][1]
    assert not cell.lstrip().startswith(tuple("=+-@"))
    assert read_table(folder / "out.csv", ["id"])[0]["text"] == text


CDN = "https://cdn.shop.example/s/files/1/products"
SHOPIFY = [
    ["Handle", "Title", "Body (HTML)", "Product Category", "Type", "Option1 Value", "Image Src", "Image Position"],
    ["breton", "Breton, navy", '<p class="a">Soft,\nwarm</p>', "", "Knitwear", "S", f"{CDN}/back.jpg?v=1", 2],
    ["Breton", "", "", "", "", "M", f"{CDN}/Marini%C3%A8re_Top.JPG?v=17", 1],
    ["breton", "", "", "", "", "L", "", ""],
    ["gift-card", "Gift card", "", "", "", "", "", ""],
    ["ava", "Ava", "", "Apparel & Accessories > Clothing > Dresses", "", "S", f"{CDN}/unrelated.png", 1],
    ["tote", "Tote", "", "", "Tote Bags", "", f"{CDN}/t_0a1b2c3d-0000-4000-8000-0123456789ab.jpg", 1],
]
MERCHANT = [
    ["id", "title", "description", "product_type", "image_link", "additional_image_link", "additional_image_link"],
    [1001, '"Ava" jumper', "Long", "Women > Jumpers & Cardigans", f"{CDN}/1001/main.jpg", "x", "y"],
    [1002, '"Ava" jumper, large', "Long", "Women > Jumpers & Cardigans", f"{CDN}/1001/main.jpg", "", ""],
    [1003, 'Jeans 32"', "", "Men > Jeans", f"{CDN}/1003/main.jpg", "", ""],
    [1004, "Not downloaded", "", "Men > Jeans", f"{CDN}/1004/main.jpg", "", ""],
]
MAC_NAME = unicodedata.normalize("NFD", "marinière top.webp")


@pytest.fixture
def shop(tmp_path):
    for name in (f"New/{MAC_NAME}", "back.jpg", "AVA.jpg", "t.jpg", "1001/main.jpg", "1003/main.jpg"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        shutil.copy(photo("navy-breton-top"), tmp_path / name)
    return tmp_path


def save(rows, path):
    if path.suffix == ".xlsx":
        book = openpyxl.Workbook()
        book.active.append(["How to fill this in"])
        sheet = book.create_sheet()
        for row in [["Spring range"], *rows]:
            sheet.append(row)
        book.save(path)
    elif path.stem == "unquoted":
        path.write_text("".join("\t".join(map(str, row)) + "\n" for row in rows))
    else:  # Excel's "Unicode Text" is UTF-16
        with path.open("w", newline="", encoding="utf-16" if path.suffix == ".txt" else "utf-8") as file:
            csv.writer(file, delimiter="," if path.suffix == ".csv" else "\t").writerows(rows)
    return path


def listed(path):
    catalog = read_catalog(path)
    return [
        (i.id, i.image.relative_to(catalog.folder).as_posix(), i.type, i.description) for i in catalog.pieces.values()
    ]


@pytest.mark.parametrize("name", ["products_export_1.csv", "Items.tsv", "export.txt", "items.xlsx"])
def test_a_shopify_export_gives_one_item_a_product(shop, name, caplog):
    table = save(SHOPIFY, shop / name)
    assert listed(shop) == listed(table)
    assert listed(shop) == [
        ("breton", f"New/{MAC_NAME}", None, "Breton, navy"),
        ("ava", "AVA.jpg", "all-body", "Ava"),
        ("tote", "t.jpg", "bags", "Tote"),
    ]
    assert "“gift-card”" in caplog.text and "“Knitwear”" in caplog.text


@pytest.mark.parametrize("name", ["feed.csv", "unquoted.tsv", "feed.xlsx"])
@pytest.mark.parametrize("gap", "_ ")
def test_a_merchant_feed_gives_one_item_a_photo_and_never_anothers_photo(shop, name, gap):
    save([[column.replace("_", gap) for column in MERCHANT[0]], *MERCHANT[1:]], shop / name)
    (shop / "notes.txt").write_bytes(b"caf\xe9")
    assert listed(shop) == [
        ("1001", "1001/main.jpg", "tops", '"Ava" jumper'),
        ("1003", "1003/main.jpg", "bottoms", 'Jeans 32"'),
    ]


def test_an_uploaded_table_describes_photos_by_name(tmp_path):
    def described(rows, *names):
        found, total = rows_for_photos(save(rows, tmp_path / "a.xlsx").rename(tmp_path / "upload"), names)
        return {name: row["description"] for name, row in found.items()}, total

    assert described(SHOPIFY, MAC_NAME, "back.jpg", "x.jpg") == (
        {MAC_NAME: "Breton, navy", "back.jpg": "Breton, navy"},
        4,
    )
    assert described(MERCHANT, "main.jpg") == ({}, 4)
    assert described(ROWS, "A.WEBP") == ({"A.WEBP": ROWS[1][3]}, 2)


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("Dress Shirts", "tops"),
        ("Women > Shirt Dresses", "all-body"),
        ("Women / Coats and Jackets / New In", "outerwear"),
        ("Women > Accessories > Hats", "hats"),
        ("Accessories", "accessories"),
        ("Apparel & Accessories > Clothing", None),
        ("Accessories > Something New", None),
        ("Shoes > High Tops", None),
        ("Hats & Scarves", None),
        ("sofa", None),
        (" > & ", None),
    ],
)
def test_a_shops_type_is_understood_or_left_to_the_photo(tmp_path, name, expected):
    assert read_type(Row(tmp_path, 2, {"type": name})) == expected


def test_a_path_in_another_case_or_coding_of_accents_finds_its_file(shop):
    save([["id", "image"], ["a", "NEW\\Marinière Top.WebP"]], shop / "items.csv")
    assert listed(shop) == [("a", f"New/{MAC_NAME}", None, None)]


@given(st.floats(0.01, 1), st.binary(max_size=4), st.booleans())
def test_a_damaged_workbook_reads_or_raises_an_input_error(tmp_path_factory, place, noise, cut):
    path = save(ROWS, tmp_path_factory.getbasetemp() / "damaged.xlsx")
    whole = path.read_bytes()
    at = round(place * len(whole))
    path.write_bytes(whole[:at] + noise + (b"" if cut else whole[at + len(noise) :]))
    try:
        assert read_table(path, ["image"])[0]["id"] == "007"
    except InputError as error:
        assert str(error).startswith("damaged.xlsx")
