"""Fill in the blank: the ranking, the attention behind it, the models side by side, and play mode."""

import random

from fashion_demo.errors import InputError
from fashion_demo.limits import MAX_CANDIDATES
from fashion_demo.outfits.scoring import Choice
from fashion_demo.stylist import Stylist
from fashion_demo.taxonomy import ITEM_TYPES
from fashion_demo.ui.actions import Context, Panels, Turn, action, paged, panel
from fashion_demo.ui.state import Question
from fashion_demo.ui.tabs import examples
from fashion_demo.ui.tabs.outfit import lay_out, reason_figures, start_outfit
from fashion_demo.ui.tabs.voting import ballots, chosen_stylist
from fashion_demo.ui.tabs.wardrobe import source_choices
from fashion_demo.ui.views.explanations import figures
from fashion_demo.ui.visit import Source
from fashion_demo.ui.wardrobe import CATALOG, Wardrobe

PANELS = ("question", "attention")

_CANDIDATES = 4
_PICKER_PAGE = 24


def begin(turn: Turn) -> None:
    """Follow the board, unless that would lose a question of her own making."""
    blank = turn.state.blank
    if not (blank.explored.given and blank.explored.candidates) or (_is_stale(turn) and not blank.edited):
        ask_about_board(turn)
    if blank.playing and not (blank.round.given and blank.round.candidates):
        blank.playing = False


def _is_stale(turn: Turn) -> bool:
    board = turn.state.board.pieces
    return len(board) > 1 and set(board) != set(turn.state.blank.board)


def _ask(turn: Turn, refs: list[str], missing: str) -> Question:
    type_ = turn.visit.encoded([missing])[0].type
    candidates = [missing, *_drawn(turn, type_, _CANDIDATES - 1, refs)]
    given = [ref for ref in refs if ref != missing]
    return Question(given=given, type=type_, candidates=random.sample(candidates, len(candidates)))


def _wardrobes(turn: Turn) -> list[Wardrobe]:
    """The one that she chose, and then the shared one to fall back on."""
    return list(dict.fromkeys([turn.visit.wardrobe(turn.state.blank.source), turn.visit.studio.catalog]))


def _drawn(turn: Turn, type_: str | None, count: int, taken: list[str]) -> list[str]:
    for wardrobe in _wardrobes(turn):
        if len(wardrobe.all(type_)) <= count:
            wardrobe.ready()  # more of that type may be among those not yet read
        if free := [item.ref for item in wardrobe.all(type_) if item.ref not in taken]:
            return random.sample(free, min(count, len(free)))
    return []


def _sorted_out(turn: Turn) -> tuple[list[str], dict[str, str]]:
    """The candidates that could fill the blank, and why each of the rest cannot."""
    question, encoded = turn.state.blank.question, turn.visit.encoded
    worn, unfit = {item.digest for item in encoded(question.given)}, {}
    for ref, item in zip(question.candidates, encoded(question.candidates), strict=True):
        if item.digest in worn:
            unfit[ref] = "Already in the outfit"
        elif item.type != question.type:
            unfit[ref] = f"Among the {ITEM_TYPES[item.type].label.lower()}"
    return [ref for ref in question.candidates if ref not in unfit], unfit


def _names(turn: Turn) -> list[str]:
    names = [stylist.outfit_model.config.fusion.name for stylist in turn.visit.studio.stylists]
    return ["Default", *(name.capitalize() for name in names[1:])]


def _choice(turn: Turn, stylist: Stylist) -> tuple[list[str], Choice]:
    refs, encoded = _sorted_out(turn)[0], turn.visit.encoded
    return refs, stylist.fill_blank(encoded(turn.state.blank.question.given, stylist), encoded(refs, stylist))


def _best(turn: Turn, stylist: Stylist) -> str:
    refs, choice = _choice(turn, stylist)
    return refs[choice.best]


def _shown(turn: Turn, stylist: Stylist) -> str:
    shown = turn.state.blank.question.shown
    return shown if shown and shown in _sorted_out(turn)[0] else _best(turn, stylist)


def _is_revealed(turn: Turn) -> bool:
    blank = turn.state.blank
    return bool(blank.question.given and _sorted_out(turn)[0]) and (blank.picked is not None or not blank.playing)


@panel
def question(turn: Turn) -> Context:
    visit, blank = turn.visit, turn.state.blank
    if not ((asked := blank.question).given and asked.candidates):
        raise InputError("Put two or more pieces on the outfit board, then blank one out.")
    refs, unfit = _sorted_out(turn)
    context: Context = {
        "given": visit.items(asked.given),
        "candidates": visit.items(refs),
        "unfit": list(zip(visit.items(list(unfit)), unfit.values(), strict=True)),
        "models": _names(turn),
        "sources": source_choices(visit),
        "stale": _is_stale(turn),
        "borrowed": blank.source == "mine" and any(ref.startswith(CATALOG) for ref in refs),
        "ranking": None,
        "shown": None,
        "picker": None,
    }
    if _is_revealed(turn):
        stylist = chosen_stylist(visit, blank.model)
        _, choice = _choice(turn, stylist)
        # Sorted, so that the place of a stored pick means the same however the candidates were drawn.
        (ballot,) = ballots(visit, [("blank", asked.given, ordered := sorted(refs))], blank.model)
        own_pick = ordered[ballot.cast.pick] if ballot.cast and ballot.cast.pick is not None else None
        context |= {"ranking": choice.ranking, "scores": choice.scores, "shown": _shown(turn, stylist)}
        context |= {"ballot": ballot, "own_pick": own_pick}
    if blank.picker is not None and not blank.playing:
        taken = {*asked.given, *asked.candidates}
        free = [item for item in visit.wardrobe(blank.source).all(asked.type) if item.ref not in taken]
        context["picker"] = paged(free, blank.picker, _PICKER_PAGE)
    return context


@panel
def attention(turn: Turn) -> Context:
    visit, blank = turn.visit, turn.state.blank
    if not _is_revealed(turn):
        return {"result": None}
    stylist = chosen_stylist(visit, blank.model)
    refs = [_shown(turn, stylist), *blank.question.given]
    items, encoded = visit.items(refs), visit.encoded(refs, stylist)
    result, compared = stylist.score(encoded), []
    for name, other in zip(_names(turn), visit.studio.stylists, strict=True) if blank.comparing else ():
        (figure,) = figures(other, items[:1], visit.encoded(refs, other))
        compared.append((name, figure, *visit.items([_best(turn, other)])))
    return {
        "shown": items[0],
        "result": result,
        "figures": reason_figures(visit, stylist, refs, result, blank.facet) or figures(stylist, items, encoded),
        "compared": compared,
    }


@action
def choose_blank_reason(turn: Turn, facet: str | None) -> Panels:
    turn.state.blank.facet, turn.reveal = facet, "maps"
    return ("attention",)


@action
def ask_about_board(turn: Turn) -> None:
    """With its shoes blanked out; or about the example, while the board has no outfit."""
    board = turn.state.board.pieces
    refs = board if len(board) > 1 else examples.outfit(turn.visit.studio)
    shoes = [item.ref for item in turn.visit.items(refs) if item.type == "shoes"]
    if len(refs) > 1:
        _explore(turn, refs, (shoes or refs)[-1])
    turn.state.blank.board, turn.state.blank.edited = list(board), False


def _explore(turn: Turn, refs: list[str], missing: str) -> None:
    blank = turn.state.blank
    if not blank.playing:
        blank.source = "catalog" if all(ref.startswith(CATALOG) for ref in refs) else "mine"
    blank.explored = _ask(turn, refs, missing)


@action
def blank_out(turn: Turn, refs: list[str], missing: str) -> Panels:
    turn.visit.stylist.score(turn.visit.encoded(refs))  # refuses what is not an outfit
    blank = turn.state.blank
    blank.playing, blank.edited, turn.tab = False, True, "blank"
    if turn.state.tab == "outfit":
        blank.board = list(turn.state.board.pieces)
    _explore(turn, refs, missing)
    return PANELS


@action
def choose_blank_source(turn: Turn, source: Source) -> None:
    turn.state.blank.source = source
    if turn.state.blank.playing:
        next_round(turn)


@action
def draw_candidates(turn: Turn) -> None:
    """Keep the best candidate, and draw new rivals."""
    blank = turn.state.blank
    asked, best = blank.question, _best(turn, chosen_stylist(turn.visit, blank.model))
    if not (drawn := _drawn(turn, asked.type, _CANDIDATES - 1, [*asked.given, *asked.candidates])):
        raise InputError("There are no other pieces of that type. Upload some as candidates.")
    asked.candidates, asked.shown, blank.edited = [best, *drawn], None, True


@action
def open_picker(turn: Turn, page: int | None) -> Panels:
    turn.state.blank.picker = page and max(0, page)
    return ("question",)


@action
def add_candidates(turn: Turn, refs: list[str]) -> None:
    """To her own question, even if an upload ends during a round of play."""
    asked = turn.state.blank.explored
    candidates = list(filter(turn.visit.find, dict.fromkeys([*asked.candidates, *refs])))
    if len(candidates) > MAX_CANDIDATES:
        raise InputError(f"A blank takes at most {MAX_CANDIDATES} candidates, not {len(candidates)}.")
    asked.candidates, asked.shown, turn.state.blank.edited = candidates, None, True


@action
def drop_candidate(turn: Turn, ref: str) -> None:
    asked = turn.state.blank.explored
    asked.candidates = [other for other in asked.candidates if other != ref] or asked.candidates
    turn.state.blank.edited = True


@action
def explain_candidate(turn: Turn, ref: str) -> None:
    turn.state.blank.question.shown = ref


@action
def fill_board(turn: Turn, ref: str) -> Panels:
    """The look that is open stays open only if this question was asked about it."""
    blank, board = turn.state.blank, turn.state.board
    refs = [*blank.question.given, ref]
    if set(board.pieces) == set(blank.board) and set(blank.question.given) <= set(board.pieces):
        lay_out(turn, refs)
        turn.tab, turn.reveal = "outfit", "board"
    else:
        start_outfit(turn, refs)
    blank.board = list(board.pieces)
    return ()


@action
def choose_model(turn: Turn, value: int) -> None:
    turn.state.blank.model = max(0, value)


@action
def compare(turn: Turn) -> None:
    turn.state.blank.comparing = not turn.state.blank.comparing
    turn.reveal = "attention" if turn.state.blank.comparing else None


@action
def play(turn: Turn, playing: bool) -> None:
    """Her question and the round each wait while the other is shown."""
    blank = turn.state.blank
    if playing and (blank.picked is not None or not blank.round.given) and not blank.playing:
        next_round(turn)
    blank.playing = playing


@action
def next_round(turn: Turn) -> None:
    """One of the catalogue's own outfits, or else one made around a random item."""
    visit, blank = turn.visit, turn.state.blank
    for wardrobe in _wardrobes(turn):
        if wardrobe is visit.studio.catalog and visit.studio.examples:
            refs = [ref for ref in random.choice(visit.studio.examples) if visit.find(ref)]
        else:
            start = [item.ref for item in random.sample(wardrobe.all(), min(1, len(wardrobe.items)))]
            found = visit.stylist.complete(visit.encoded(start), wardrobe.ready())
            refs = [*start, *random.choice(found).added] if found else []
        rivalled = [item.ref for item in visit.items(refs) if _drawn(turn, item.type, 1, refs)]
        if len(refs) > 1 and rivalled:
            blank.round, blank.picked = _ask(turn, refs, random.choice(rivalled)), None
            return
    raise InputError("There are too few pieces to play with. Add some more.")


@action
def pick(turn: Turn, ref: str) -> None:
    visit, blank = turn.visit, turn.state.blank
    if blank.playing and blank.picked is None and ref in (refs := _sorted_out(turn)[0]):
        stylist = chosen_stylist(visit, blank.model)
        agree = _best(turn, stylist) == ref
        visit.vote(visit.case("blank", blank.round.given, sorted(refs), stylist), agree, stylist, ref)
        blank.picked, blank.rounds, blank.agreed = ref, blank.rounds + 1, blank.agreed + agree
