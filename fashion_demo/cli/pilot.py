"""Commands for the lead who runs and shares a pilot."""

import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from fashion_demo.cli.options import CaptionModel, DatabaseUrl, FusionModel, Json, Segmenter, show
from fashion_demo.errors import InputError, StoreError
from fashion_demo.files import replacing
lazy from fashion_demo.pilot import publishing, report
lazy from fashion_demo.pilot.adaptation import learning
lazy from fashion_demo.pilot.adaptation.saved import Adaptations
lazy from fashion_demo.pilot.mirror import Mirror
lazy from fashion_demo.pilot.replay import replay as replay_votes
lazy from fashion_demo.pilot.settings import Settings
lazy from fashion_demo.pilot.space import plan
lazy from fashion_demo.pilot.training_set import training_files
lazy from fashion_demo.store.database import Store
lazy from fashion_demo.store.votes import Vote, list_votes
lazy from fashion_demo.stylist import Stylist
lazy from fashion_demo.training.cards import write_card
lazy from fashion_demo.ui.server.launch import run

_Mirror = Annotated[str | None, Option(help="Work on the store of the Space that this Hub dataset mirrors.")]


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
    segmenter: Segmenter = None,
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
        bool, Option("--replay", help="Put each case to its model again, and print both answers.")
    ] = False,
    fusion_model: Annotated[str | None, Option(help="Replay with this outfit model instead.")] = None,
    caption_model: Annotated[str | None, Option(help="Replay with this caption model instead.")] = None,
    database_url: DatabaseUrl = None,
    mirror: _Mirror = None,
    as_json: Json = False,
) -> None:
    """Report how often stylists agreed with the models and what they said, and export their votes."""
    for folder in filter(None, (disagreements, training_set)):
        _check_new(folder)
    with _opened(database_url, mirror) as store:
        votes = list_votes(store)
        for path, export in ((csv, report.as_csv), (jsonl, report.as_jsonl)):
            if path:
                _write(path, export(votes))
        for place, files in ((disagreements, report.disagreement_files), (training_set, training_files)):
            for name, content in files(store, votes) if place else ():
                _write(Path(place or "", name), content)
        if replay:
            cases = list(replay_votes(store, votes, fusion_model, caption_model))
            show(cases, map(_replayed, cases), as_json)
        else:
            _show_agreement(votes, as_json)


def adapt(
    use: Annotated[
        bool, Option("--use", help="Switch every server to the adapted models, if they are better.")
    ] = False,
    switch_to: Annotated[
        str | None, Option(help='Adapt nothing, and switch to the adaptation with this id, or to "original".')
    ] = None,
    out: Annotated[Path | None, Option(help="Also write the better models to a new folder, as checkpoints.")] = None,
    fusion_model: FusionModel = None,
    caption_model: CaptionModel = None,
    segmenter: Segmenter = None,
    database_url: DatabaseUrl = None,
    mirror: _Mirror = None,
    as_json: Json = False,
) -> None:
    """Adapt the models to all the feedback, and show how they do on what was held back."""
    if out:
        _check_new(out)
    with _opened(database_url, mirror, send=True) as store:
        adaptations = Adaptations(store, Stylist.load(fusion_model, caption_model, segmenter))
        if switch_to:
            adaptations.choose(None if switch_to == "original" else switch_to)
            return show({"in_use": switch_to}, [f"Every server now uses {switch_to}."], as_json)
        trials, saved = learning.adapt(adaptations)
        if saved and use:
            adaptations.choose(saved)
        if saved and out:
            adapted = adaptations.stylist(saved)
            for name, model in (("outfits", adapted.outfit_model), ("captions", adapted.caption_model)):
                if model.folder is None:  # or it is the original
                    model.save(out / name)
                    write_card(model, out / name)
    lines = []
    for trial in trials:
        lines.append(f"{trial.part}, from {trial.examples:,} examples. {trial.verdict}")
        lines += [f"  {own.name}: {own.before:.0%} before, {own.after:.0%} after" for own in trial.measures]
    if saved:
        lines.append(f"Saved as {saved}. " + ("It is in use." if use else f"To use it: adapt --switch-to {saved}"))
    else:
        lines.append("No better than the models in use, so nothing was saved.")
    show({"adaptation": saved, "in_use": bool(saved and use), "parts": list(map(asdict, trials))}, lines, as_json)


def _show_agreement(votes: list[Vote], as_json: bool) -> None:
    tables = report.agreement(votes)
    lines = [f"{len(votes):,} votes"] + [
        f"{name:6} {row.group:32} {row.agreed:5,} of {row.votes:5,} agree: "
        f"{row.share:4.0%} ({row.low:.0%} to {row.high:.0%})"
        for name, rows in tables.items()
        for row in rows
    ]
    commented = [vote for vote in votes if vote.comment]
    # As a literal, so that a visitor's text cannot drive the terminal.
    lines += [
        f"{v.owner} {'agreed' if v.agree else 'disagreed'} with a {v.case.task}: {v.comment!r}" for v in commented
    ]
    result = {"votes": len(votes), "comments": list(map(report.record, commented))}
    show(result | {name: list(map(asdict, rows)) for name, rows in tables.items()}, lines, as_json)


def _replayed(case: dict[str, Any]) -> str:
    model = case["model"] + ("" if case["same_model"] else ", which is not the model that was voted on")
    return f"{case['id']} {case['task']} by {model}\n  then {case['then']}\n  now  {case['now']}"


@contextmanager
def _opened(database_url: str | None, mirror: str | None, send: bool = False) -> Iterator[Store]:
    """The server's store, or a copy of a Space's that lasts as long as the block."""
    if not mirror:
        yield Store(database_url)
        return
    with tempfile.TemporaryDirectory() as folder:
        copy = Mirror(mirror, Path(folder, "store.sqlite"), create=False)
        yield copy.store
        if send:
            copy.stop()
            if copy.problem:
                raise StoreError(copy.problem)


def _check_new(folder: Path) -> None:
    if folder.exists() and (folder.is_file() or any(folder.iterdir())):
        raise InputError(f"{folder} is not empty. Give a new folder.")


def _write(path: Path, content: bytes) -> None:
    with replacing(path) as draft:
        draft.write_bytes(content)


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
