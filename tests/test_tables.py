import csv
import io
import shutil
import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from fashion_demo import InputError
from fashion_demo.catalog import read_catalog
from fashion_demo.tables import read_table, spreadsheet
from fashion_demo.taxonomy import parse_type
from tests.running import photo

ROWS = [
    ["id", "image", "type", "description"],
    ["007", "photos/a.webp", "tops", 'navy, striped; "breton" marinière'],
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
        ("image,type\nphotos/a.webp,sofa", "line 2: “sofa” is not a type"),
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
