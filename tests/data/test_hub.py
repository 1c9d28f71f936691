"""Publishing and loading models, with the real huggingface-hub client against a local stand-in."""

import json
import os
import subprocess
from pathlib import Path

import pytest
from huggingface_hub import SpaceCard, constants

from fashion_demo import InputError, ModelError
from fashion_demo.hub import fetch
from fashion_demo.paths import CHECKPOINTS
from fashion_demo.pilot import publishing, space
from fashion_demo.pilot.mirror import Mirror
from fashion_demo.pilot.settings import Settings
from fashion_demo.store.votes import list_votes
from tests.hub_stand_in import TOKEN, Repo, hub
from tests.running import ROOT, Server, add, command, free_port, photo

__all__ = ["hub"]

OUTFIT = [photo("navy-breton-top"), photo("blue-straight-jeans")]
SPACE, DATA = ("space", "team/demo"), ("dataset", "team/demo-data")


@pytest.fixture
def environment(hub, wardrobe, tmp_path):
    """A machine that has the encoders, which `wardrobe` has downloaded, and reaches only the stand-in."""
    (cache := tmp_path / "hub").mkdir()
    for model in Path(constants.HF_HUB_CACHE).glob("models--*"):
        (cache / model.name).symlink_to(model)
    return {"HF_ENDPOINT": hub.url, "HF_TOKEN": TOKEN, "HF_HUB_CACHE": str(cache), "HF_HUB_OFFLINE": "0"}


@pytest.fixture(scope="module")
def plan():
    """With only the smallest files, for the tests that publish again and again."""
    repos = space.plan("team/demo", None, None)
    small = ("README.md", "app.py", "config.json")
    return [space.Repo(r.id, r.type, {n: f for n, f in r.files.items() if n in small}, r.setting) for r in repos]


def publish(plan, **access):
    return " ".join(publishing.publish(plan, publishing.Access(**access))[1])


def test_publishing_is_private_and_what_it_published_starts_and_keeps_work(
    hub, environment, new_home, tmp_path, stylist
):
    result = command("publish", "team/demo", "--json", "--space-token", TOKEN, **environment)
    listed = {(repo["type"], repo["id"]): repo["files"] for repo in json.loads(result.stdout)}
    assert listed == {key: list(repo.files) for key, repo in hub.repos.items()}
    assert all(repo.private for repo in hub.repos.values())
    published = hub.repos[SPACE]
    assert not any(TOKEN.encode() in content for content in published.files.values())
    commit = hub.repos["model", "team/demo-outfits"].commit
    assert published.variables["FASHION_DEMO_FUSION_MODEL"] == f"team/demo-outfits@{commit}"

    for name, content in published.files.items():
        (tmp_path / "space" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "space" / name).write_bytes(content)
    settings = environment | published.variables | published.secrets
    with Server(new_home(), folder=tmp_path / "space", **settings) as server:
        hub.failures[""] = 503  # once it has started, it answers without the Hub
        client = server.client()
        ids = [add(client, path, description="plain")["id"] for path in OUTFIT]
        expected = stylist.score(stylist.item(path, description="plain") for path in OUTFIT).score
        assert client.predict(ids, api_name="/score")["score"] == pytest.approx(expected)
        client.predict("score", ids, False, comment="kept", api_name="/vote")
        hub.failures.clear()
    assert [vote.comment for vote in list_votes(Mirror(DATA[1], tmp_path / "restored.sqlite").store)] == ["kept"]


def test_every_shipped_file_is_published_and_nothing_private(tmp_path, monkeypatch):
    repos = space.plan("team/demo", None, None)
    sent = {path for repo in repos for path in repo.files.values()}
    folders = (ROOT / "assets", ROOT / "fashion_demo", CHECKPOINTS)
    shipped = {path for folder in folders for path in folder.rglob("[!.]*.*") if path.suffix != ".pyc"}
    assert shipped - sent == set()

    monkeypatch.setattr(space, "ASSETS", tmp_path)
    monkeypatch.setattr(space, "SHIPPED", Path("/"))
    monkeypatch.setattr(space, "space_card", bytes)
    monkeypatch.setenv("FASHION_DEMO_HOME", str(tmp_path / "home"))
    for name in (".env", "store.sqlite", "home/photo.webp", ".git/config", "new/font.otf"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).touch()
    files = space.plan("team/demo", None, None)[-1].files.values()
    assert [path.name for path in files if path and path.is_relative_to(tmp_path)] == ["font.otf"]


def test_a_dry_run_uploads_nothing(hub, environment):
    assert "app.py" in command("publish", "team/demo", "--dry-run", **environment).stdout
    assert hub.repos == {}


def test_sign_in_and_its_organisation_stay_until_they_are_turned_off(hub, plan):
    def after(**access):
        publish(plan, **access)
        card = SpaceCard(hub.repos[SPACE].files["README.md"].decode()).data.to_dict()
        return card["hf_oauth"], card.get("hf_oauth_authorized_org")

    assert after() == (False, None)
    assert after(sign_in=True) == after() == (True, None)
    assert after(organisation="team") == after() == after(sign_in=True) == (True, "team")
    assert after(organisation="") == (True, None)
    assert after(sign_in=False) == after() == (False, None)


def test_public_opens_repos_that_exist_but_never_the_stylists_work(hub, plan):
    publish(plan)
    publish(plan, public=True)
    assert [key for key, repo in hub.repos.items() if repo.private] == [DATA]


@pytest.mark.parametrize("public", [SPACE, DATA])
def test_nothing_private_goes_to_a_repo_that_is_already_public(hub, plan, public):
    hub.repos[public] = Repo(private=False)
    with pytest.raises(InputError, match="is public"):
        publish(plan, public=public == DATA)
    assert not any(repo.files or repo.variables for repo in hub.repos.values())


def test_storage_is_set_up_unless_the_space_has_its_own(hub, plan):
    assert "cannot read its models or keep work in team/demo-data" in publish(plan)
    assert hub.repos[SPACE].variables["FASHION_DEMO_MIRROR"] == DATA[1] and hub.repos[SPACE].secrets == {}
    assert "cannot" not in publish(plan, space_token="hf_narrow") + publish(plan)
    hub.repos.clear()
    hub.repos[SPACE] = Repo(private=True)
    hub.repos[SPACE].secrets["FASHION_DEMO_MIRROR"] = "team/older-pilot"
    publish(plan)
    assert "FASHION_DEMO_MIRROR" not in hub.repos[SPACE].variables and DATA not in hub.repos


def test_a_space_with_no_token_yet_starts_and_does_not_claim_to_keep_work(monkeypatch, tmp_path):
    monkeypatch.setenv("SPACE_ID", "team/demo")
    monkeypatch.setenv("HF_TOKEN", TOKEN)
    assert Settings.parse(None, None, None, mirror=DATA[1]).durable
    monkeypatch.delenv("HF_TOKEN")
    monkeypatch.setattr(constants, "HF_TOKEN_PATH", str(tmp_path / "token"))
    assert not Settings.parse(None, None, None, mirror=DATA[1]).durable


def test_an_account_with_no_plan_is_told_what_to_do_before_anything_is_made(hub, plan):
    hub.paid_plan = False
    with pytest.raises(InputError, match=r"needs a paid Hub plan, and team has none.*fashion-demo serve"):
        publish(plan)
    assert hub.repos == {}


@pytest.mark.parametrize(("status", "cause"), [(401, "refused the token"), (429, "rate limit"), (503, "Hub is down")])
def test_a_failure_to_publish_is_one_line(hub, plan, status, cause):
    hub.failures[""] = status
    with pytest.raises(ModelError, match=rf"^[^\n]*{cause}[^\n]*$"):
        publish(plan)


def test_a_branch_is_refreshed_and_a_commit_needs_no_network(hub, tmp_path, monkeypatch):
    def read(revision):
        return (fetch("team/model", ["config.json"], revision) / "config.json").read_bytes()

    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path))
    hub.repos["model", "team/model"] = repo = Repo(private=True, files={"config.json": b"first"})
    first = repo.commit
    assert read("main") == b"first"
    repo.add_commit({"config.json": b"second"})
    assert read("main") == read(None) == b"second"
    hub.failures[""] = 401
    assert read(first) == b"first"


def test_a_missing_model_says_what_to_do(hub):
    with pytest.raises(ModelError, match=r"there is no such repo.*HF_TOKEN"):
        fetch("team/missing", ["config.json"])


def test_an_encoder_that_cannot_be_downloaded_says_what_to_do(tmp_path):
    settings = {"HF_ENDPOINT": f"http://127.0.0.1:{free_port()}", "HF_HUB_ETAG_TIMEOUT": 1_500_000_000}
    result = command("score", *OUTFIT, HF_HUB_CACHE=tmp_path, **settings)
    assert "too large" not in result.stderr  # a timeout that mirrors advise
    assert result.returncode == 1 and "could not be downloaded" in result.stderr and "copy HF_HOME" in result.stderr


@pytest.mark.skipif(not (ROOT / ".git").exists(), reason="not a checkout")
def test_every_binary_file_would_go_to_git_lfs():
    def git(*arguments):
        listed = subprocess.check_output(["git", "-c", "safe.directory=*", "ls-files", "-z", *arguments], cwd=ROOT)
        return set(os.fsdecode(listed).split("\0")) - {""}

    binary = {name for name in git() if (ROOT / name).exists() and b"\0" in (ROOT / name).read_bytes()[:8000]}
    assert binary and binary <= git(":(attr:filter=lfs)")
