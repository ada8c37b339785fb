import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rashisa.files.normal_form import composed
from rashisa.text.morphology import analyse, count_morphemes
from rashisa.text.spans import segment_spans, spread
from rashisa.text.writing import without_markup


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


@given(
    st.lists(st.sampled_from([*"傘をささずにパン屋が神한 。", "ないで", "だ", "ヴ"])).map("".join)
)
def test_decomposed_text_has_the_same_morphemes_with_offsets_into_itself(text):
    given = unicodedata.normalize("NFD", text)
    found = [(composed(given[m.start : m.end]), m.lemma, m.pos) for m in analyse(given)]
    assert found == [(composed(m.surface), m.lemma, m.pos) for m in analyse(text)]
    assert count_morphemes(given) == len(found)


def test_markup_goes_and_prose_stays():
    answer = "## 案\n\n1. **「目標」**を[決める](http://a.example)。\n   - `x`は*要る*<br>か\n\n"
    answer += "| 名 | 値 |\n|---|---|\n| 雨 | 3 |\n\n```py\nprint(1)\n```\n---\n> 引用だ。"
    assert without_markup(answer) == [
        *["案", "「目標」を決める。", "xは要る", "か", "名", "値", "雨", "3", "引用だ。"]
    ]
    prose = ["2 * 3 < 7、a_b_c だ。", "「雨」と言った。"]
    assert without_markup("\n\n    ".join(prose)) == prose
