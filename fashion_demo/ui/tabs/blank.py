"""Fill in the blank: the ranking, the attention behind it, the models side by side, and play mode."""

import random

from fashion_demo.errors import InputError
from fashion_demo.limits import MAX_CANDIDATES
from fashion_demo.outfits.scoring import Choice
from fashion_demo.stylist import Stylist
from fashion_demo.ui.actions import Context, Panels, Turn, action, panel
from fashion_demo.ui.tabs import examples
from fashion_demo.ui.tabs.outfit import lay_out
from fashion_demo.ui.tabs.voting import ballots, chosen_stylist
from fashion_demo.ui.tabs.wardrobe import paged
from fashion_demo.ui.views import overlays

PANELS = ("question", "reasons")

_CANDIDATES = 4
_PICKER_PAGE = 24


def begin(turn: Turn) -> None:
    """Open on the board's outfit, or on the example."""
    if not (turn.state.blank.given and turn.state.blank.candidates):
        board = turn.state.board.pieces
        refs = board if len(board) > 1 else examples.outfit(turn.visit.studio)
        shoes = [garment.ref for garment in turn.visit.garments(refs) if garment.type == "shoes"]
        if len(refs) > 1:
            _ask(turn, refs, (shoes or refs)[-1])


def _ask(turn: Turn, refs: list[str], missing: str) -> None:
    blank = turn.state.blank
    blank.given, blank.shown, blank.picked = [ref for ref in refs if ref != missing], None, None
    candidates = [missing, *_drawn(turn, missing, _CANDIDATES - 1, refs)]
    blank.candidates = random.sample(candidates, len(candidates))


def _drawn(turn: Turn, like: str, count: int, taken: list[str]) -> list[str]:
    """Pieces of the same type, from the wardrobe in use or failing that from the shared one."""
    type_ = turn.visit.items([like])[0].type
    for shelf in (turn.shelf, turn.visit.studio.catalog):
        shelf.ready()
        if free := [garment.ref for garment in shelf.all(type_) if garment.ref not in taken]:
            return random.sample(free, min(count, len(free)))
    return []


def _names(turn: Turn) -> list[str]:
    names = [stylist.outfit_model.config.fusion.name for stylist in turn.visit.studio.stylists]
    return ["Default", *(name.replace("-", " ").capitalize() for name in names[1:])]


def _choice(turn: Turn, stylist: Stylist) -> Choice:
    blank, items = turn.state.blank, turn.visit.items
    return stylist.fill_blank(items(blank.given, stylist), items(blank.candidates, stylist))


def _best(turn: Turn, stylist: Stylist) -> str:
    return turn.state.blank.candidates[_choice(turn, stylist).best]


def _is_revealed(turn: Turn) -> bool:
    blank = turn.state.blank
    return bool(blank.given and blank.candidates) and (blank.picked is not None or not blank.playing)


@panel
def question(turn: Turn) -> Context:
    visit, blank = turn.visit, turn.state.blank
    if not (blank.given and blank.candidates):
        raise InputError("Put two or more pieces on the outfit board, then blank one out.")
    candidates = visit.garments(blank.candidates)
    context: Context = {"given": visit.garments(blank.given), "candidates": candidates, "models": _names(turn)}
    context["ranking"] = context["picker"] = None
    if _is_revealed(turn):
        choice = _choice(turn, chosen_stylist(visit, blank.model))
        context["ranking"], context["scores"] = choice.ranking, choice.scores
        # Sorted, so that the place of a stored pick means the same however the candidates were drawn.
        ordered = sorted(blank.candidates)
        (context["ballot"],) = ballots(visit, [("blank", blank.given, ordered)], blank.model)
        cast = context["ballot"].cast
        context["own_pick"] = ordered[cast.pick] if cast and cast.pick is not None else None
    if blank.picker is not None:
        free = [g for g in turn.shelf.all(candidates[0].type) if g.ref not in (*blank.given, *blank.candidates)]
        context["picker"] = paged(free, blank.picker, _PICKER_PAGE)
    return context


@panel
def reasons(turn: Turn) -> Context:
    visit, blank = turn.visit, turn.state.blank
    if not _is_revealed(turn):
        return {"shown": None}
    stylist = chosen_stylist(visit, blank.model)
    shown = blank.shown if blank.shown and blank.shown in blank.candidates else _best(turn, stylist)
    candidate, *given = visit.items([shown, *blank.given], stylist)
    whys = [stylist.explain(candidate, given), *(stylist.explain(item, [candidate]) for item in given)]
    garments, compared = visit.garments([shown, *blank.given]), []
    for name, other in zip(_names(turn), visit.studio.stylists, strict=True) if blank.comparing else ():
        item, *rest = visit.items([shown, *blank.given], other)
        compared.append((name, other.explain(item, rest), visit.garment(_best(turn, other))))
    return {
        "shown": visit.garment(shown),
        "seen": list(zip(garments, whys, strict=True)),
        "evidence": list(zip(garments, overlays.evidence_urls(*(why.evidence for why in whys)), strict=True)),
        "compared": compared,
    }


@action
def blank_out(turn: Turn, refs: list[str], missing: str) -> Panels:
    turn.visit.stylist.score(turn.visit.items(refs))  # refuses what is not an outfit
    turn.state.blank.playing, turn.tab = False, "blank"
    _ask(turn, refs, missing)
    return PANELS


@action
def draw_candidates(turn: Turn) -> Panels:
    """Keep the best candidate, and draw new rivals."""
    blank = turn.state.blank
    best = _best(turn, chosen_stylist(turn.visit, blank.model))
    drawn = _drawn(turn, best, _CANDIDATES - 1, [*blank.given, *blank.candidates])
    if not drawn:
        raise InputError("This wardrobe has no other pieces of that type. Upload some as candidates.")
    blank.candidates, blank.shown = [best, *drawn], None
    return PANELS


@action
def open_picker(turn: Turn, page: int | None) -> Panels:
    turn.state.blank.picker = page and max(0, page)
    return ("question",)


@action
def add_candidates(turn: Turn, refs: list[str]) -> Panels:
    blank = turn.state.blank
    candidates = list(dict.fromkeys([*blank.candidates, *refs]))
    if len(candidates) > MAX_CANDIDATES:
        raise InputError(f"A blank takes at most {MAX_CANDIDATES} candidates, not {len(candidates)}.")
    blank.candidates, blank.shown = [garment.ref for garment in turn.visit.garments(candidates)], None
    return PANELS


@action
def drop_candidate(turn: Turn, ref: str) -> Panels:
    blank = turn.state.blank
    blank.candidates = [other for other in blank.candidates if other != ref] or blank.candidates
    return PANELS


@action
def explain_candidate(turn: Turn, ref: str) -> Panels:
    turn.state.blank.shown = ref
    return PANELS


@action
def fill_board(turn: Turn, ref: str) -> Panels:
    turn.tab = "outfit"
    return lay_out(turn, [*turn.state.blank.given, ref])


@action
def choose_model(turn: Turn, model: int) -> Panels:
    turn.state.blank.model = max(0, model)
    return PANELS


@action
def compare(turn: Turn) -> Panels:
    turn.state.blank.comparing = not turn.state.blank.comparing
    turn.reveal = "reasons" if turn.state.blank.comparing else None
    return PANELS


@action
def play(turn: Turn, playing: bool) -> Panels:
    """Each round is one of the catalogue's own outfits, or else one made around a random piece."""
    visit, blank = turn.visit, turn.state.blank
    blank.playing, blank.picker = playing, None
    if not playing:
        return PANELS
    if turn.state.browsing.source == "catalog" and visit.studio.examples:
        refs = [ref for ref in random.choice(visit.studio.examples) if visit.find(ref)]
    else:
        start = [garment.ref for garment in random.sample(turn.shelf.all(), min(1, len(turn.shelf.garments)))]
        looks = visit.stylist.complete(visit.items(start), turn.shelf.ready())
        refs = [*start, *random.choice(looks).added] if looks else []
    rivalled = [ref for ref in refs if _drawn(turn, ref, 1, refs)]
    if len(refs) < 2 or not rivalled:
        raise InputError("This wardrobe has too few pieces to play with. Add some more.")
    _ask(turn, refs, random.choice(rivalled))
    return PANELS


@action
def pick(turn: Turn, ref: str) -> Panels:
    visit, blank = turn.visit, turn.state.blank
    if blank.picked is None and ref in blank.candidates:
        stylist = chosen_stylist(visit, blank.model)
        agree = _best(turn, stylist) == ref
        visit.vote(visit.case("blank", blank.given, sorted(blank.candidates), stylist), agree, stylist, ref)
        blank.picked, blank.rounds, blank.agreed = ref, blank.rounds + 1, blank.agreed + agree
    return PANELS
