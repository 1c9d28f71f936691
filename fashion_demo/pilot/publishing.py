"""Creating or updating a Space, which loads its models by id and revision and keeps its store in a private dataset."""

import tempfile
from dataclasses import dataclass, field, replace

from huggingface_hub import CommitOperationAdd, CommitOperationDelete, HfApi, SpaceCard
from huggingface_hub.errors import HfHubHTTPError, RemoteEntryNotFoundError

from fashion_demo import hub
from fashion_demo.errors import InputError, ModelError
from fashion_demo.pilot.space import CARD, Repo, space_card

_STORAGE = frozenset({"FASHION_DEMO_MIRROR", "FASHION_DEMO_DATABASE_URL"})
_NO_PLAN = (
    "A Gradio Space on a CPU needs a paid Hub plan, and {owner} has none. Subscribe at huggingface.co/pricing, "
    "publish under an organisation that has one, or run “fashion-demo serve” on a server of your own. "
    "Nothing was published."
)


@dataclass(frozen=True)
class Access:
    public: bool = False
    sign_in: bool | None = None  # None leaves it as the Space has it
    organisation: str | None = None  # likewise; "" lets any account in
    space_token: str | None = field(default=None, repr=False)

    def __post_init__(self) -> None:
        if self.organisation and self.sign_in is False:
            raise InputError("Limiting the Space to an organisation needs sign-in. Leave out --no-sign-in.")

    def is_private(self, repo: Repo) -> bool:
        return repo.type == "dataset" or not self.public


def publish(repos: list[Repo], access: Access) -> tuple[list[Repo], list[str]]:
    """Returns the repos that were published, and what the publisher should know."""
    api, (*models, data, space) = HfApi(), repos
    with hub.explained(ModelError, "Publishing stopped, and can safely be run again"):
        _create(api, space, access)
        secrets, variables = api.get_space_secrets(space.id), api.get_space_variables(space.id)
        chosen = {name: variable.value for name, variable in variables.items()} | dict.fromkeys(secrets, "")
        own_storage = any(chosen[name] != data.id for name in _STORAGE & chosen.keys())
        used = models if own_storage else [*models, data]
        for repo in used:
            _create(api, repo, access)
        sign_in, organisation = _sign_in(api, space, access)
        settings: dict[str, list[str]] = {}
        for repo in used:
            settings.setdefault(str(repo.setting), []).append(
                f"{repo.id}@{_upload(api, repo)}" if repo.files else repo.id
            )
        for name, values in settings.items():
            if chosen.get(name) != (value := ",".join(values)):  # each change restarts the Space
                api.add_space_variable(space.id, name, value)
        if access.space_token:
            api.add_space_secret(space.id, "HF_TOKEN", access.space_token)
        _upload(api, replace(space, files=space.files | {CARD: space_card(sign_in, organisation)}))
        for repo in (*models, space) if access.public else ():  # last, when any sign-in is in place
            api.update_repo_settings(repo.id, repo_type=repo.type, private=False)
    notes = [f"Sign-in is {'on' if sign_in else 'off'}{f', for members of {organisation}' if organisation else ''}."]
    if not access.space_token and "HF_TOKEN" not in secrets:
        needs = ["read its models"] * (not access.public) + [f"keep work in {data.id}"] * (not own_storage)
        if needs:
            notes.append(
                f"The Space cannot {' or '.join(needs)} yet. Make a token that may read the models and write to the "
                "dataset, and add it as the Space's secret HF_TOKEN, or publish again with --space-token."
            )
    return [*used, space], notes


def _create(api: HfApi, repo: Repo, access: Access) -> None:
    sdk = "gradio" if repo.type == "space" else None
    try:
        api.create_repo(repo.id, repo_type=repo.type, private=access.is_private(repo), space_sdk=sdk, exist_ok=True)
    except HfHubHTTPError as error:
        if sdk and hub.status_of(error) == 402:
            raise InputError(_NO_PLAN.format(owner=repo.id.partition("/")[0])) from error
        raise
    if access.is_private(repo) and not api.repo_info(repo.id, repo_type=repo.type).private:
        otherwise = "" if repo.type == "dataset" else ", or pass --public"
        raise InputError(f"{repo.id} already exists and is public. Make it private{otherwise}.")


def _sign_in(api: HfApi, space: Repo, access: Access) -> tuple[bool, str | list[str] | None]:
    """What was asked for, and otherwise what the Space has now."""
    with tempfile.TemporaryDirectory() as folder:
        try:
            now = SpaceCard.load(
                api.hf_hub_download(space.id, CARD, repo_type="space", local_dir=folder)
            ).data.to_dict()
        except RemoteEntryNotFoundError:
            now = {}
    if not (bool(access.organisation or now.get("hf_oauth")) if access.sign_in is None else access.sign_in):
        return False, None
    return True, now.get("hf_oauth_authorized_org") if access.organisation is None else access.organisation


def _upload(api: HfApi, repo: Repo) -> str | None:
    # Not assets/, where a team may have put its catalogue.
    old = [name for name in api.list_repo_files(repo.id, repo_type=repo.type) if name.startswith("fashion_demo/")]
    changes: list[CommitOperationAdd | CommitOperationDelete] = [
        *(CommitOperationAdd(name, content) for name, content in repo.files.items()),
        *(CommitOperationDelete(name) for name in old if name not in repo.files),
    ]
    return hub.commit(api, repo.id, repo.type, changes, "Publish Fashion Demo")
