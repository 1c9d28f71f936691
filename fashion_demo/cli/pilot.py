"""Commands for the lead who runs and shares a pilot."""

import sys
from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from fashion_demo.cli.options import CaptionModel, DatabaseUrl, FusionModel, Json, show
from fashion_demo.errors import InputError
from fashion_demo.files import replacing
lazy from fashion_demo.pilot import publishing, report
lazy from fashion_demo.pilot.settings import Settings
lazy from fashion_demo.pilot.space import plan
lazy from fashion_demo.pilot.training_set import training_files
lazy from fashion_demo.store.database import Store
lazy from fashion_demo.store.votes import Vote, list_votes
lazy from fashion_demo.ui.server.launch import run


def _setting(name: str, text: str) -> Any:
    return Option(envvar=f"FASHION_DEMO_{name}", help=text)


def serve(
    port: Annotated[int, _setting("PORT", "The port to listen on.")] = 7860,
    host: Annotated[str | None, _setting("HOST", "The address [default: localhost; on a Space, all].")] = None,
    root_path: Annotated[
        str,
        Option(envvar=["FASHION_DEMO_ROOT_PATH", "GRADIO_ROOT_PATH"], help="The sub-path behind a proxy, as /styling."),
    ] = "",
    catalog: Annotated[
        Path | None, _setting("CATALOG", "A folder of photos, in place of the starter wardrobe.")
    ] = None,
    fusion_model: FusionModel = None,
    caption_model: CaptionModel = None,
    segmenter: Annotated[str | None, _setting("SEGMENTER", "The segmenter: a folder or a Hub id.")] = None,
    compare: Annotated[str | None, _setting("COMPARE", "Other outfit models to offer, with commas.")] = None,
    database_url: DatabaseUrl = None,
    mirror: Annotated[str | None, _setting("MIRROR", "A private Hub dataset that keeps a copy of the store.")] = None,
    users: Annotated[str | None, _setting("USERS", "Logins, as name:password,name:password.")] = None,
    admins: Annotated[str | None, _setting("ADMINS", "The logins that may read all feedback, with commas.")] = None,
) -> None:
    """Serve the page."""
    settings = Settings.parse(
        compare,
        users,
        admins,
        root_path,
        port=port,
        host=host,
        catalog=catalog,
        fusion_model=fusion_model,
        caption_model=caption_model,
        segmenter=segmenter,
        database_url=database_url,
        mirror=mirror,
    )
    run(settings)


def feedback(
    csv: Annotated[Path | None, Option(help="Write every vote to this table.")] = None,
    jsonl: Annotated[Path | None, Option(help="Write every vote to this file, one a line.")] = None,
    disagreements: Annotated[Path | None, Option(help="Write those votes and their photos to a new folder.")] = None,
    training_set: Annotated[Path | None, Option(help="Write what was approved to a new folder, for train.")] = None,
    replay: Annotated[
        bool, Option("--replay", help="Put each case to the models again, and print both answers.")
    ] = False,
    fusion_model: FusionModel = None,
    caption_model: CaptionModel = None,
    database_url: DatabaseUrl = None,
    as_json: Json = False,
) -> None:
    """Report how often stylists agreed with the models, and export their votes."""
    store = Store(database_url)
    votes = list_votes(store)
    for path, export in ((csv, report.as_csv), (jsonl, report.as_jsonl)):
        if path:
            with replacing(path) as draft:
                draft.write_bytes(export(votes))
    for folder, files in ((disagreements, report.disagreement_files), (training_set, training_files)):
        if folder and folder.exists() and (folder.is_file() or any(folder.iterdir())):
            raise InputError(f"{folder} is not empty. Give a new folder.")
        for name, content in files(store, votes) if folder else ():
            with replacing(Path(folder or "", name)) as draft:
                draft.write_bytes(content)
    if replay:
        cases = _replayed(store, votes, fusion_model, caption_model)
        return show(cases, (f"{c['id']} {c['task']}\n  then {c['then']}\n  now  {c['now']}" for c in cases), as_json)
    tables = report.agreement(votes)
    lines = [f"{len(votes):,} votes"] + [
        f"{name:6} {row.group:32} {row.agreed:5,} of {row.votes:5,} agree: "
        f"{row.share:4.0%} ({row.low:.0%} to {row.high:.0%})"
        for name, rows in tables.items()
        for row in rows
    ]
    show({"votes": len(votes)} | {name: list(map(asdict, rows)) for name, rows in tables.items()}, lines, as_json)


def _replayed(store: Store, votes: list[Vote], fusion: str | None, captions: str | None) -> list[dict[str, Any]]:
    from fashion_demo.store.items import open_photo
    from fashion_demo.stylist import Stylist

    stylist = Stylist.load(fusion, captions)

    def again(vote: Vote) -> dict[str, Any]:
        open_ = partial(open_photo, store, vote.owner)
        try:
            return vote.case.answer(stylist, lambda p: stylist.item(open_(p), p.type, p.description), open_)
        except InputError as error:
            return {"refused": str(error)}

    return [{"id": v.id, "task": v.case.task, "agree": v.agree, "then": v.output, "now": again(v)} for v in votes]


def publish(
    space: Annotated[str, Argument(help="The Space, as owner/name. The other repos' names start with it.")],
    fusion_model: Annotated[Path | None, Option(help="An outfit checkpoint, in place of the bundled one.")] = None,
    caption_model: Annotated[Path | None, Option(help="A caption checkpoint, in place of the bundled one.")] = None,
    public: Annotated[bool, Option("--public", help="Let anyone see the models and the Space.")] = False,
    sign_in: Annotated[
        bool | None, Option(help="Make visitors sign in with Hugging Face [default: as the Space has it now].")
    ] = None,
    org: Annotated[str | None, Option(help='Let only this organisation\'s members sign in; "" lifts that.')] = None,
    space_token: Annotated[str | None, _setting("SPACE_TOKEN", "A token to give the Space as a secret.")] = None,
    dry_run: Annotated[bool, Option("--dry-run", help="List the files and upload nothing.")] = False,
    as_json: Json = False,
) -> None:
    """Upload the checkpoints to the Hub, and create a Space that loads them and a dataset that keeps its work."""
    access = publishing.Access(public, sign_in, org, space_token)
    repos = plan(space, fusion_model, caption_model)
    repos, notes = (repos, []) if dry_run else publishing.publish(repos, access)
    listed = [{"id": r.id, "type": r.type, "private": access.is_private(r), "files": list(r.files)} for r in repos]
    lines = [
        "\n  ".join(
            [f"{'private' if access.is_private(r) else 'public'} {r.type} {r.id}", *(r.files if dry_run else ())]
        )
        for r in repos
    ]
    show(listed, lines, as_json)
    for note in notes:
        print(note, file=sys.stderr if as_json else sys.stdout)
