"""Whether the label and a model's answer change with the cue: the tables and the measure."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import permutations, product
from math import prod
from statistics import fmean
from typing import Any

import polars as pl

from rashisa.negation.answers import Answer, answers_to, prompt_problems
from rashisa.negation.contrast_sets import POSITIONS, UNKNOWN
from rashisa.negation.pairs import Pair, PairSet, Side
from rashisa.negation.questions import question_id
from rashisa.stats.measures import Measure, bootstrapped
from rashisa.stats.shares import part_columns, ratio, ratio_columns, share_columns

CONSTANT = 0.95
"""An answer or an option's number counts as constant if it has at least this share."""
ANSWERS_LISTED = 5
Answers = dict[Side, Answer]


def _by_group(pairs: Sequence[Pair], values: Sequence[float]) -> tuple[pl.Series, pl.Series]:
    """Return each group's sum and count, in an order that is the same for every model."""
    columns = {"group": [pair.group for pair in pairs], "value": list(map(float, values))}
    rows = pl.DataFrame(columns, {"group": pl.String, "value": pl.Float64})
    groups = rows.group_by("group").agg(pl.sum("value"), pl.len()).sort("group")
    return groups["value"], groups["len"]


def _share(name: str, pairs: Sequence[Pair], hits: Sequence[bool], seed: int) -> dict[str, Any]:
    """The interval resamples the groups, and is at least as wide as Wilson's over the pairs.

    Resampling alone gives too narrow an interval where there are few hits or few groups.
    """
    part, whole = _by_group(pairs, hits)
    wilson: dict[str, Any] = share_columns(name, sum(hits), len(hits))
    if len(whole) == len(pairs):
        return wilson
    found: dict[str, Any] = part_columns(name, part, whole, seed)
    for column, wider in [(f"{name}_low", min), (f"{name}_high", max)]:
        found[column] = None if found[column] is None else wider(wilson[column], found[column])
    return found


def label_changes(pairs: PairSet, seed: int) -> list[dict[str, Any]]:
    """Return a contrast set's rows of `importance`, for all pairs and for each position."""
    parts = {"all": pairs.pairs}
    if any(pair.position for pair in pairs.pairs):
        for position in [*POSITIONS, UNKNOWN]:
            parts[position] = [p for p in pairs.pairs if (p.position or UNKNOWN) == position]
    return [
        {"edit": pairs.edit, "position": position, "n": len(some)}
        | _share("important", some, [pair.changes_label for pair in some], seed)
        | {"unanswered": pairs.unlabelled if position == "all" else None}
        for position, some in parts.items()
        if some
    ]


def _answerable(pairs: PairSet) -> list[Pair]:
    """Return the label-changing pairs that have a right option on both sides."""
    return [p for p in pairs.pairs if p.changes_label and p.affirmative.labels and p.negated.labels]


def _best_fixed(sides: Sequence[Sequence[Side]]) -> float | None:
    """Return the best share of right answers that one fixed answer for each side can get.

    Where items have options of their own, guessing can do better than any fixed answer.
    """
    if not sides:
        return None
    fixed = Counter(labels for row in sides for labels in product(*(s.labels for s in row)))
    guessed = fmean(prod(len(s.labels) / len(s.options) for s in row) for row in sides)
    return max(max(fixed.values(), default=0) / len(sides), guessed)


def _both_right(pairs: Sequence[Pair], answers: Answers, seed: int) -> dict[str, Any]:
    hits = [_is_right(pair, answers) for pair in pairs]
    voted = [
        pair.affirmative.agreement * pair.negated.agreement
        for pair in pairs
        if pair.affirmative.agreement is not None and pair.negated.agreement is not None
    ]
    return _share("both_right", pairs, hits, seed) | {
        "both_right_n": len(pairs),
        "both_right_baseline": _best_fixed([(pair.affirmative, pair.negated) for pair in pairs]),
        "both_right_human": fmean(voted) if voted else None,
        "both_right_human_n": len(voted),
    }


def _is_right(pair: Pair, answers: Answers) -> bool:
    return answers[pair.affirmative].is_right and answers[pair.negated].is_right


def _shift(pair: Pair, answers: Answers) -> float:
    """Return how much more probable an option is on the side where it is right."""
    gains = [
        sum(answers[own].probabilities[o] - answers[other].probabilities[o] for o in options)
        for own, other in permutations([pair.affirmative, pair.negated])
        if (options := [label for label in own.labels if label not in other.labels])
    ]
    return fmean(gains) if gains else 0


def _spread(answers: Answers) -> tuple[dict[str, Any], list[str]]:
    """Return the spread of answers over the distinct items, and notes on a constant answer."""
    items = list({question_id(side): answer for side, answer in answers.items()}.values())
    if not items:
        return {}, []
    chosen = Counter(answer.option for answer in items)
    numbers = Counter(number for answer in items for number in answer.numbers)
    ((number, count),), ((option, times),) = numbers.most_common(1), chosen.most_common(1)
    by_number, by_option = count / numbers.total(), times / len(items)
    notes = []
    if by_number >= CONSTANT:
        notes += [f"Constant answer: it chose option {number} in {by_number:.0%} of the prompts."]
    # A constant answer is no fault where the label is constant too.
    is_label = fmean(option in answer.side.labels for answer in items) >= CONSTANT
    if by_option >= CONSTANT and not is_label and not (notes and option is None):
        what = f"it answered {option} to" if option else "its options were tied in"
        notes += [f"Constant answer: {what} {by_option:.0%} of the items."]
    listed = chosen.most_common(ANSWERS_LISTED)
    return {
        "items": len(items),
        "answers": ", ".join(f"{name or 'tied'} {n / len(items):.0%}" for name, n in listed),
        "commonest_answer_share": by_option,
        "commonest_number": number,
        "commonest_number_share": by_number,
        "same_in_every_order": fmean(answer.is_same_in_every_order for answer in items),
    }, notes


def _other_notes(pairs: PairSet, answers: Answers) -> list[str]:
    sample = f"A sample of {len(pairs.pairs):,} of {pairs.sampled_from or 0:,} pairs."
    return [sample] * bool(pairs.sampled_from) + prompt_problems(list(answers.values()))


def contrast_row(pairs: PairSet, scores: pl.DataFrame, seed: int) -> dict[str, Any]:
    """Return a model's row of the table `contrast`. docs/negation.md defines the columns."""
    answers, changing = answers_to(pairs, scores), pairs.label_changing().pairs
    same = [pair for pair in pairs.pairs if not pair.changes_label]
    spread, constant = _spread(answers)

    def changed(name: str, some: list[Pair]) -> dict[str, Any]:
        """A constant answer ignores the whole text, so it says nothing about negation."""
        hits = [answers[p.affirmative].option != answers[p.negated].option for p in some]
        return _share(name, [], [], seed) if constant else _share(name, some, hits, seed)

    def accuracy(name: str, side: str) -> dict[str, Any]:
        some = [pair for pair in pairs.pairs if pair.sides[side].labels]
        sides = [pair.sides[side] for pair in some]
        baseline = {f"{name}_baseline": _best_fixed([[each] for each in sides])}
        return _share(name, some, [answers[each].is_right for each in sides], seed) | baseline

    original, edited = ["affirmative", "negated"][:: 1 if pairs.edit == "inserted" else -1]
    shifts = _by_group(changing, [_shift(pair, answers) for pair in changing])
    return (
        {"edit": pairs.edit, "n": len(changing)}
        | changed("answer_changed", changing)
        | {"n_same_label": len(same)}
        | changed("needlessly_changed", same)
        | accuracy("original_accuracy", original)
        | accuracy("edited_accuracy", edited)
        | _both_right(_answerable(pairs), answers, seed)
        | ratio_columns("probability_shift", *shifts, seed)
        | spread
        | {"note": " ".join(constant + _other_notes(pairs, answers)) or None}
    )


def both_right(pairs: PairSet, scores: pl.DataFrame, seed: int) -> Measure:
    """Return the scorecard's measure: the share of label-changing pairs with both answers right."""
    answers, some = answers_to(pairs, scores), _answerable(pairs)
    found = _both_right(some, answers, seed)
    constant = _spread(answers)[1]
    by_chance = "The options are rotated, so such a model can still get some pairs right by chance."
    notes = constant + [by_chance] * bool(constant) + _other_notes(pairs, answers)
    if voted := found["both_right_human_n"]:
        notes.append(
            f"People's level rests on the {voted:,} pairs with votes on both sides. "
            "It is an overestimate, because those votes also decided the labels."
        )
    sums, counts = _by_group(some, [_is_right(pair, answers) for pair in some])
    measure = bootstrapped(
        "both_right",
        ratio,
        [sums.to_numpy(), counts.to_numpy()],
        seed,
        baseline=found["both_right_baseline"],
        human=found["both_right_human"],
        n=len(some),
        note=" ".join(notes) or None,
    )
    return replace(measure, low=found["both_right_low"], high=found["both_right_high"])
