"""Choose among skills: by fit and by how their use has gone, and without saying one thing twice."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from weline_py.learning.lessons import one_of
from weline_py.learning.reuse import SETBACKS
from weline_py.learning.store import Store
from weline_py.skills.library import Library, Skill
from weline_py.skills.shelves import INSTALLED
from weline_py.words.keywords import concepts, in_english, keywords

MOST = 4
_SHORTLIST, _STEP, _MOST_STEPS = 12, 0.15, 4
_BY_MEANING, _MEANING_WEIGHT = 40, 2.5
_LEAST_SHARE, _LEAST_SHARE_TO_EXPLORE, _NEAR_DUPLICATE = 0.3, 0.4, 0.8


@dataclass(frozen=True)
class Recommendation:
    skill: Skill
    score: float
    reasons: tuple[str, ...]
    is_tried: bool
    explores: bool = False


def recommend(store: Store, project: str, library: Library, task: str, limit: int) -> list[Recommendation]:
    weighed = (_weighed(store, project, skill) for skill in _ranked(store, library, task, _SHORTLIST))
    ranked = sorted(weighed, key=lambda one: -one.score)
    ranked = [one for one in ranked if one.skill.score >= _LEAST_SHARE * ranked[0].skill.score]
    count = min(limit, MOST, len(ranked))
    if count < 2:
        return [_explained(one, task) for one in ranked[:count]]
    sure, rest = ranked[: count - 1], ranked[count - 1 :]
    # Without this slot, a skill that was never tried could never earn a place.
    least = min(_LEAST_SHARE_TO_EXPLORE * ranked[0].skill.score, rest[0].score)
    untried = next((one for one in rest if not one.is_tried and one.score >= least), None)
    return [_explained(one, task) for one in (*sure, replace(untried, explores=True) if untried else rest[0])]


def not_installed(store: Store, library: Library, query: str, limit: int) -> list[Skill]:
    """`library` has the shelves of installed skills first, and then the catalogs."""
    ranked, found = _ranked(store, library, query, 3 * limit + 8), list[Skill]()
    seen = [concepts(skill.description) for skill in ranked if skill.source in INSTALLED]
    for skill in ranked:
        if (
            len(found) < limit
            and skill.source not in INSTALLED
            and not _is_near(own := concepts(skill.description), seen)
        ):
            found.append(skill)
            seen.append(own)
    return found


def _is_near(own: frozenset[str], others: Sequence[frozenset[str]]) -> bool:
    return any(len(own & other) >= _NEAR_DUPLICATE * len(own | other) > 0 for other in others)


def _ranked(store: Store, library: Library, task: str, limit: int) -> list[Skill]:
    """By words. Where the user has installed the model, the best of those are ranked again, with their meaning."""
    if not (store.data_dir / "models").exists():
        return library.ranked(task, limit)
    from weline_py.skills import meaning

    skills, folder = library.ranked(task, max(limit, _BY_MEANING)), meaning.folder_in(store.data_dir)
    if not (skills and folder.exists()):
        return skills[:limit]
    model, best = meaning.load(folder), skills[0].score
    likeness = model.likeness(task, library.vectors(skills, model.of_skill))
    scores = (skill.score / best + _MEANING_WEIGHT * max(like, 0) for skill, like in zip(skills, likeness, strict=True))
    return sorted(
        map(lambda skill, score: replace(skill, score=score), skills, scores), key=lambda skill: -skill.score
    )[:limit]


def _weighed(store: Store, project: str, skill: Skill) -> Recommendation:
    """Only a verified use lifts a skill. A reported setback lowers it."""
    bad = one_of("result", [*SETBACKS, "applied_but_irrelevant"])
    sql = f"""SELECT total(stage = 'verified'), total({bad}), count(*) FROM uses
        WHERE subject = ? AND project = ? AND stage != 'shown' AND result != 'ignored'"""
    verified, setbacks, tries = map(int, store.rows(sql, skill.id, project)[0])
    reasons = [f"{verified} verified uses"] * bool(verified) + [f"{setbacks} reported setbacks"] * bool(setbacks)
    steps = min(verified, _MOST_STEPS) - min(setbacks, _MOST_STEPS)
    return Recommendation(skill, skill.score * (1 + _STEP * steps), tuple(reasons), bool(tries))


def _explained(one: Recommendation, task: str) -> Recommendation:
    """Terms are stems, so the reason gives the words that they came from."""
    spelled = {term: word for word in re.findall(r"\w+", in_english(task[:4000]).lower()) for term in keywords(word)}
    words = dict.fromkeys(spelled.get(term, term) for term in one.skill.matched or one.skill.mentioned)
    reason = f"{'matches' if one.skill.matched else 'its text mentions'} {', '.join(list(words)[:6])}"
    return replace(one, reasons=(reason, *one.reasons))
