"""The named API through gradio_client, and what one visitor can reach of another's."""

import base64
import hashlib
import io
import json
import socket
from dataclasses import replace

import httpx
import itsdangerous
import numpy as np
import pytest
from gradio_client import handle_file
from gradio_client.exceptions import AppError
from PIL import Image

from fashion_demo.styling.briefs import Brief
from tests import saved_photos
from tests.browsing import flat_lay
from tests.running import Server, add, command, free_port, photo

CASUAL = [f"catalog:{name}" for name in ("navy-breton-top", "blue-straight-jeans", "red-court-shoes")]


def http(server, client):
    return httpx.Client(base_url=server.url, cookies=client.cookies, timeout=60)


def test_the_main_actions(server, stylist, wardrobe):
    client = server.client()
    described = client.view_api(print_info=False, return_format="dict")["named_endpoints"]
    assert {"/add_piece", "/score", "/fill_blank", "/swaps", "/complete", "/search", "/caption", "/vote"} <= set(
        described
    )
    items = [wardrobe[ref.removeprefix("catalog:")] for ref in CASUAL]
    assert client.predict(CASUAL, api_name="/score")["score"] == pytest.approx(stylist.score(items).score)
    shoes = ["red-court-shoes", "white-leather-trainers", "tan-ankle-boots"]
    expected = stylist.fill_blank(items[:2], [wardrobe[name] for name in shoes])
    for order in (1, -1):
        choice = client.predict(CASUAL[:2], [f"catalog:{name}" for name in shoes[::order]], api_name="/fill_blank")
        assert choice["scores"] == pytest.approx(expected.scores[::order], abs=0.01)
        assert shoes[::order][choice["best"]] == shoes[expected.best]
    assert client.predict(CASUAL, 2, "catalog", api_name="/swaps")[0]["gain"] > 0
    assert len(client.predict(CASUAL[:1], "catalog", api_name="/complete")) == 5
    assert client.predict("leopard skirt", "catalog", api_name="/search")[0] == "catalog:leopard-midi-skirt"
    dress = photo("navy-lace-dress")
    caption = client.predict(handle_file(str(dress)), api_name="/caption")
    assert caption["style_caption"] == stylist.caption(dress).style_caption.text
    assert client.predict(api_name="/pieces") == []


def test_an_uploaded_photo_gets_the_answer_that_python_gives(server, stylist):
    client, paths = server.client(), [photo(name) for name in ("grey-hoodie", "leopard-midi-skirt", "red-court-shoes")]
    added = [add(client, path) for path in paths]
    assert [item["description"] for item in added] == [None] * 3
    expected = stylist.score(map(stylist.item, paths)).score
    assert client.predict([item["id"] for item in added], api_name="/score")["score"] == pytest.approx(
        expected, abs=0.01
    )


def test_a_flat_lay_is_split_corrected_and_explained_as_in_python(server, stylist, tmp_path):
    client, path = server.client(), flat_lay(tmp_path / "bed.jpg", "navy-breton-top", "blue-straight-jeans")
    added, expected = client.predict(handle_file(str(path)), api_name="/pieces-of-a-photo"), stylist.pieces(path)
    assert sorted(item["type"] for item in added) == ["bottoms", "tops"]
    ids = [item["id"] for item in added]
    assert add(client, path, type=added[1]["type"]) == added[1] | {"new": False}
    assert client.predict(ids[0], traits={"warmth": 1}, api_name="/change_piece")["traits"]["warmth"] == 1
    expected[0] = stylist.item(path, expected[0].type, mask=expected[0].mask, traits={"warmth": 1})
    result = client.predict(ids, api_name="/score")
    assert result["score"] == pytest.approx(stylist.score(expected).score, abs=0.01)
    assert result["base"] + sum(reason["effect"] for reason in result["reasons"]) == pytest.approx(
        result["score"], abs=0.01
    )
    regions = client.predict(ids[0], ids[1:], "season", api_name="/explain")["regions"]
    assert np.allclose(regions, stylist.explain(expected[0], expected[1:], "season").regions, atol=1e-5)


def test_a_clients_brief_steers_the_endpoints_as_it_does_python(server, stylist, wardrobe):
    client, refs = server.client(), [f"catalog:{name}" for name in wardrobe]
    read = client.predict("the office in winter", {"avoid": ["black"]}, api_name="/set_brief")
    brief = Brief(**read)
    assert brief == replace(stylist.brief("the office in winter"), avoid=("black",))
    expected = stylist.capsule(wardrobe.values(), 3, brief)
    assert set(client.predict(3, "catalog", api_name="/capsule")["pieces"]) == {refs[n] for n in expected.pieces}
    assert client.predict(api_name="/lacks") and client.predict(api_name="/gaps") == []


def test_each_client_has_their_own_pieces_looks_and_lookbooks(server):
    client = server.client()
    hoodie = add(client, photo("grey-hoodie"))["id"]
    other = client.predict("Maya", api_name="/add_client")
    with pytest.raises(AppError, match="not in your wardrobe"):
        client.predict([hoodie, CASUAL[1]], client=other, api_name="/score")
    hers = client.predict(hoodie, other, False, api_name="/send_piece")
    first, second = (client.predict([hers, ref], client=other, api_name="/save_look")["id"] for ref in CASUAL[1:])
    client.predict(second, CASUAL, note="For Rome", position=0, client=other, api_name="/update_look")
    saved = client.predict(client=other, api_name="/looks")
    assert [(look["id"], look["note"], len(look["pieces"])) for look in saved] == [
        (second, "For Rome", 3),
        (first, None, 2),
    ]
    book = client.predict("June", [first], "Ada", client=other, api_name="/add_lookbook")["id"]
    assert http(server, client).get(f"fashion/download/lookbook?book={book}&client={other}").content.startswith(b"%PDF")
    assert client.predict(api_name="/pieces") == client.predict(api_name="/looks") == []
    client.predict(other, api_name="/delete_client")
    assert len(client.predict(api_name="/clients")) == 1


def test_bad_input_is_answered_with_its_cause(server, tmp_path):
    client = server.client()
    (tmp_path / "empty.jpg").touch()
    for attempt, cause in (
        (lambda: add(client, tmp_path / "empty.jpg"), "empty.jpg is empty"),
        (lambda: add(client, photo("grey-hoodie"), type="sofa"), "“sofa” is not a type"),
        (lambda: client.predict(CASUAL[:1], api_name="/score"), "at least 2"),
        (lambda: client.predict(CASUAL, "first", api_name="/swaps"), "index: .*integer"),
        (lambda: client.predict("swap", CASUAL, True, api_name="/vote"), "two candidates"),
    ):
        with pytest.raises(AppError, match=cause):
            attempt()
    assert not any(path.is_file() for path in (server.home / "transit").iterdir())


def test_a_visitor_reaches_nothing_of_anothers(server, tmp_path):
    ada, bob = server.client(), server.client()
    piece = add(ada, saved_photos.save("rotated.jpg", tmp_path))["id"]
    look = ada.predict([piece, CASUAL[1]], "Hers", api_name="/save_look")["id"]
    ada.predict("score", [piece, CASUAL[1]], False, api_name="/vote")
    assert bob.predict(api_name="/pieces") == bob.predict(api_name="/looks") == []
    for ref in (piece, f"{look}.0"):
        with pytest.raises(AppError, match="not in your wardrobe"):
            bob.predict([ref, CASUAL[1]], api_name="/score")
    hers = [
        f"fashion/photo/whole?ref={piece}",
        f"fashion/photo/small?ref={look}.0",
        f"fashion/download/look?look={look}",
    ]
    assert [http(server, ada).get(url).status_code for url in hers] == [200] * 3
    assert [http(server, bob).get(url).status_code for url in hers] == [400] * 3
    assert http(server, ada).get(hers[0], headers={"sec-fetch-site": "cross-site"}).status_code == 403
    assert not Image.open(io.BytesIO(http(server, ada).get(hers[0]).content)).getexif()
    assert "Only the pilot's admins" in http(server, ada).get("fashion/download/feedback?form=csv").text


def test_the_server_reads_no_path_and_fetches_no_url(server):
    client = server.client()
    with socket.create_server(("127.0.0.1", 0)) as listener:
        url = f"http://127.0.0.1:{listener.getsockname()[1]}/photo.jpg"
        with pytest.raises(AppError, match="fetches no URL"):
            add(client, url)
        with pytest.raises(AppError):
            client.predict({"path": str(photo("grey-hoodie"))}, api_name="/add_piece")
        for route in (f"file={url}", f"proxy={url}", f"file={server.home}/store/store.sqlite"):
            assert http(server, client).get(f"gradio_api/{route}").status_code == 403
        listener.setblocking(False)
        with pytest.raises(BlockingIOError):
            listener.accept()
    assert client.predict(api_name="/pieces") == []


def test_a_file_past_the_limit_is_refused_before_it_is_sent(server):
    with socket.create_connection(("127.0.0.1", server.port), timeout=10) as connection:
        connection.sendall(b"POST /fashion/upload HTTP/1.1\r\nHost: here\r\nContent-Length: 900000000\r\n\r\n")
        assert b" 413 " in connection.recv(200)


def test_logins_and_the_leads_exports(new_home, tmp_path):
    with Server(new_home(), "--users", "ada:one,lead:two", "--admins", "lead") as server:
        ada, lead = server.client(("ada", "one")), server.client(("lead", "two"))
        own = add(ada, photo("grey-hoodie"))["id"]
        ada.predict("score", [own, CASUAL[1]], False, comment="=1+1", api_name="/vote")
        assert len(server.client(("ada", "one")).predict(api_name="/pieces")) == 1  # in another browser too
        ada.predict(own, api_name="/delete_piece")
        (vote,) = map(json.loads, http(server, lead).get("fashion/download/feedback?form=jsonl").text.splitlines())
        assert (vote["visitor"], vote["comment"]) == ("user:ada", "=1+1")
        for url in (f"fashion/photo/voted?ref={vote['id']}.0", "fashion/download/feedback?form=csv"):
            answers = [http(server, lead).get(url), http(server, ada).get(url), httpx.get(server.url + url)]
            assert [answer.status_code for answer in answers] == [200, 400, 400]
    (replayed,) = json.loads(command("feedback", "--replay", "--json", FASHION_DEMO_HOME=server.home).stdout)
    assert replayed["now"]["score"] == pytest.approx(replayed["then"]["score"], abs=0.5)


def test_on_a_space_with_sign_in_a_visitor_is_their_hub_account(new_home):
    oauth = {"OAUTH_CLIENT_ID": "id", "OAUTH_CLIENT_SECRET": "secret", "OAUTH_SCOPES": "openid profile"}
    space = {"SYSTEM": "spaces", "SPACE_ID": "team/demo", "OPENID_PROVIDER_URL": f"http://127.0.0.1:{free_port()}"}
    # The session that Gradio keeps after the Hub has signed someone in.
    signer = itsdangerous.TimestampSigner(hashlib.sha256(b"secret-v4").hexdigest())

    def export_as(name):
        session = json.dumps({"oauth_info": {"userinfo": {"sub": f"id of {name}", "preferred_username": name}}})
        cookies = {"session": signer.sign(base64.b64encode(session.encode())).decode()} if name else {}
        return httpx.get(f"{server.url}fashion/download/feedback?form=csv", cookies=cookies).text

    with Server(new_home(), "--host", "127.0.0.1", "--admins", "lee", **oauth, **space) as server:
        assert "Sign in" in export_as(None)
        assert "Only the pilot's admins" in export_as("ada")
        assert '"visitor"' in export_as("lee")
