"""Reading a brief, and correcting it."""

from dataclasses import asdict, replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fashion_demo import InputError
from fashion_demo.limits import MAX_NOTE
from fashion_demo.styling.briefs import Brief
from fashion_demo.styling.reader import split_brief
from scripts.train_briefs.compose import compose
from scripts.train_briefs.held_out import held_out, measure


def test_briefs_that_it_never_saw_are_read(stylist):
    right = held_out("test")
    assert not {brief.text.lower() for brief in right} & {example.text.lower() for example in compose(1500)}
    figures = measure([stylist.brief(brief.text) for brief in right], right)
    assert figures["formality within one"] >= 0.9 and figures["warmth within one"] >= 0.85
    assert figures["colours exact"] >= 0.9


def test_a_colour_can_be_wanted_avoided_or_neither(stylist):
    brief = stylist.brief("a black tie dinner, in navy, no red")
    assert (brief.formality, brief.colours, brief.avoid) == (5, ("navy",), ("red",))


def test_the_end_of_a_long_brief_is_read(stylist):
    words = "She has an interview at a bank. " + "I have sent you the list that we spoke about last time. " * 6
    assert stylist.brief(f"{words}No yellow, please.").avoid == ("yellow",)


def test_a_minus_sign_is_not_a_hyphen():
    assert [word.text for word in split_brief("off-white, -5°C")] == ["off", "white", "minus", "5", "c"]


@settings(max_examples=6)
@given(st.text(max_size=60))
def test_any_text_is_read(stylist, text):
    brief = stylist.brief(text)
    assert Brief(**asdict(brief)) == brief


def test_a_correction_is_checked_and_summed_up():
    brief = replace(Brief("Rome", 4, 1), warmth=2, colours=["navy"], avoid="black")
    assert brief.summary() == "business or cocktail, warm weather, in navy, no black"
    for wrong in ({"warmth": 6}, {"formality": "4"}, {"colours": ["puce"]}, {"avoid": ["navy"]}, {"text": 7}):
        with pytest.raises(InputError):
            replace(brief, **wrong)
    with pytest.raises(InputError, match="longer than"):
        Brief("a" * (MAX_NOTE + 1))
