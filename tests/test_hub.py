"""The real huggingface-hub client against a local stand-in."""

import json

import pytest

from tests.hub_stand_in import TOKEN, Hub, Repo
from tests.running import Server, add, command, free_port, photo

OUTFIT = [photo("navy-breton-top"), photo("blue-straight-jeans")]
MIRROR = ("dataset", "team/pilot")
ADA = ("ada", "secret")


@pytest.fixture
def hub():
    with Hub() as running:
        yield running
        running.shutdown()


@pytest.fixture
def environment(hub, stylist, tmp_path):
    (cache := tmp_path / "hub").mkdir()
    backbone = stylist.backbone.siglip.folder.parent.parent
    (cache / backbone.name).symlink_to(backbone)
    return {"HF_ENDPOINT": hub.url, "HF_TOKEN": TOKEN, "HF_HUB_CACHE": str(cache), "HF_HUB_OFFLINE": "0"}


def test_publishing_is_private_and_what_it_published_starts(hub, environment, new_home, tmp_path, stylist):
    listed = json.loads(command("publish", "team/demo", "--dry-run", "--json", **environment).stdout)
    assert hub.repos == {}
    assert command("publish", "team/demo", **environment).returncode == 0
    assert {(repo["type"], repo["id"]): repo["files"] for repo in listed} == {
        k: list(r.files) for k, r in hub.repos.items()
    }
    assert len(hub.repos) == 7 and all(repo.private for repo in hub.repos.values())
    space = hub.repos["space", "team/demo"]
    assert not any(TOKEN.encode() in content or name.endswith(".sqlite") for name, content in space.files.items())
    assert (
        space.settings["FASHION_DEMO_FUSION_MODEL"]
        == f"team/demo-outfits@{hub.repos['model', 'team/demo-outfits'].commit}"
    )

    for name, content in space.files.items():
        (tmp_path / "space" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "space" / name).write_bytes(content)
    with Server(new_home(), folder=tmp_path / "space", **environment, **space.settings) as server:
        hub.failures[""] = 503  # once it has started, it needs the Hub no more
        client = server.client()
        ids = [add(client, path, description="plain")["id"] for path in OUTFIT]
        expected = stylist.score(stylist.item(path, description="plain") for path in OUTFIT).score
        assert client.predict(ids, api_name="/score")["score"] == pytest.approx(expected)
        server.kill_and_restart()


def test_nothing_private_goes_to_a_repo_that_is_already_public(hub, environment):
    hub.repos["space", "team/demo"] = Repo(private=False)
    assert "is public" in command("publish", "team/demo", **environment).stderr
    assert not any(repo.files for repo in hub.repos.values())


@pytest.mark.parametrize(("status", "cause"), [(401, "refused the token"), (429, "rate limit"), (503, "Hub is down")])
def test_a_failure_to_publish_is_one_line(hub, environment, status, cause):
    if status == 401:
        environment["HF_TOKEN"] = "hf_wrong"
    else:
        hub.failures[""] = status
    result = command("publish", "team/demo", **environment)
    assert result.returncode == 1 and cause in result.stderr and result.stderr.count("\n") == 1


def test_a_missing_model_says_what_to_do(environment):
    result = command("score", *OUTFIT, "--fusion-model", "team/missing", **environment)
    assert result.returncode == 1 and "there is no such repo" in result.stderr and "HF_TOKEN" in result.stderr


def test_a_backbone_that_cannot_be_downloaded_says_what_to_do(tmp_path):
    result = command("score", *OUTFIT, HF_ENDPOINT=f"http://127.0.0.1:{free_port()}", HF_HUB_CACHE=tmp_path)
    assert result.returncode == 1 and "could not be downloaded" in result.stderr and "copy HF_HOME" in result.stderr


def test_the_mirror_carries_the_store_over_a_wiped_disk_and_survives_a_failed_restore(hub, environment, new_home):
    settings = {"FASHION_DEMO_MIRROR": "team/pilot", "FASHION_DEMO_USERS": "ada:secret", **environment}
    with Server(new_home(), **settings) as server:
        piece = add(server.client(ADA), OUTFIT[0])
    assert hub.repos[MIRROR].private
    mirrored = dict(hub.repos[MIRROR].files)

    hub.failures["resolve"] = 403
    failed = command("serve", "--port", free_port(), FASHION_DEMO_HOME=new_home(), **settings)
    assert failed.returncode == 1 and "could not be restored" in failed.stderr
    assert hub.repos[MIRROR].files == mirrored

    hub.failures.clear()
    with Server(new_home(), **settings) as server:
        assert [own["id"] for own in server.client(ADA).predict(api_name="/pieces")] == [piece["id"]]


def test_a_public_dataset_is_refused_as_a_mirror(hub, environment, tmp_path):
    hub.repos[MIRROR] = Repo(private=False)
    result = command("serve", "--mirror", "team/pilot", FASHION_DEMO_HOME=tmp_path, **environment)
    assert result.returncode == 1 and "is public" in result.stderr
    assert hub.repos[MIRROR].files == {}
