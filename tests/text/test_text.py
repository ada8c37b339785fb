import pytest
from hypothesis import given
from hypothesis import strategies as st

from rashisa.text.morphology import analyse
from rashisa.text.spans import segment_spans, spread


@given(st.text("雨が降らない。ＡｶﾞＢ𠮷ab1 \u3000\t\n\0\u2028"))
def test_morphemes_point_into_the_text_and_lose_only_spaces(text):
    morphemes = analyse(text)
    assert all(text[m.start : m.end] == m.surface for m in morphemes)
    assert "".join(m.surface for m in morphemes) == text.translate(dict.fromkeys(b" \t\n\0"))


def test_a_million_characters_on_one_line_are_all_analysed():
    text = "雨が降らないので傘を置いてきた。" * 62_500
    morphemes = analyse(text)
    assert len(morphemes) == 62_500 * len(analyse(text[:16]))
    assert morphemes[-1].end == len(text) == 1_000_000


def test_unknown_words_keep_lemmas_of_their_own():
    assert [m.lemma for m in analyse("qzx wvk 私")] == ["qzx", "wvk", "私"]


@given(st.lists(st.text("ab", max_size=4), min_size=1), st.sampled_from(["", " "]), st.data())
def test_spreading_keeps_the_total(segments, separator, data):
    place = st.integers(0, len(separator.join(segments)))
    sources = data.draw(st.lists(st.tuples(place, place).map(sorted)))
    totals = spread([1.0] * len(sources), sources, segment_spans(segments, separator))
    assert sum(totals) == pytest.approx(len(sources))


def test_a_separator_and_an_empty_token_belong_to_the_next_segment():
    assert spread([1, 10], [(2, 3), (2, 2)], segment_spans(["ab", "c"], " ")) == [0, 11]
