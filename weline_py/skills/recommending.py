"""Choose among skills: by fit and by how their use has gone, and without saying one thing twice."""

import re
from collections.abc import Sequence
from dataclasses import astuple, dataclass, replace

from weline_py.learning.service.context import Learning
from weline_py.skills.library import Library, Skill
from weline_py.skills.locations import INSTALLED
from weline_py.words.keywords import concepts, in_english, keywords

MOST = 4
_SHORTLIST = 12
_STEP = 0.15
_MOST_STEPS = 4
_CANDIDATES = 40
_MEANING_WEIGHT = 2.5
_ALIKE = 0.6  # Of 2: a skill's vector is the sum of its head's and its body's.
_LEAST_SHARE = 0.3
_LEAST_SHARE_TO_EXPLORE = 0.4
_NEAR_DUPLICATE = 0.8


@dataclass(frozen=True)
class Recommendation:
    skill: Skill
    score: float
    reasons: tuple[str, ...]
    is_tried: bool
    explores: bool = False


def recommend(learning: Learning, library: Library, task: str, limit: int) -> list[Recommendation]:
    weighed = (_weighed(learning, skill) for skill in _ranked(learning, library, task, _SHORTLIST))
    ranked = sorted(weighed, key=lambda one: -one.score)
    ranked = [one for one in ranked if one.skill.score >= _LEAST_SHARE * ranked[0].skill.score]
    count = min(limit, MOST, len(ranked))
    if count < 2:
        return [_explained(one, task) for one in ranked[:count]]
    sure = ranked[: count - 1]
    rest = ranked[count - 1 :]
    # Without this slot, a skill that was never tried could never earn a place.
    least = min(_LEAST_SHARE_TO_EXPLORE * ranked[0].skill.score, rest[0].score)
    untried = next((one for one in rest if not one.is_tried and one.score >= least), None)
    last = replace(untried, explores=True) if untried else rest[0]
    return [_explained(one, task) for one in (*sure, last)]


def not_installed(learning: Learning, library: Library, query: str, limit: int) -> list[Skill]:
    """`library` has the locations of installed skills first, and then the catalogs."""
    ranked = _ranked(learning, library, query, 3 * limit + 8)
    found: list[Skill] = []
    seen = [concepts(skill.description) for skill in ranked if skill.source in INSTALLED]
    for skill in ranked:
        if len(found) >= limit or skill.source in INSTALLED:
            continue
        own = concepts(skill.description)
        if not _is_near(own, seen):
            found.append(skill)
            seen.append(own)
    return found


def _is_near(own: frozenset[str], others: Sequence[frozenset[str]]) -> bool:
    return any(len(own & other) >= _NEAR_DUPLICATE * len(own | other) > 0 for other in others)


def _ranked(learning: Learning, library: Library, task: str, limit: int) -> list[Skill]:
    """The skills that match. Where the user has installed the model, they may do so by meaning too."""
    skills = library.ranked(task, max(limit, _CANDIDATES))
    if skills and (learning.settings.data_dir / "models").exists():
        skills = _with_meaning(learning, library, task, skills)
    return [skill for skill in skills if skill.is_match][:limit]


def _with_meaning(learning: Learning, library: Library, task: str, skills: list[Skill]) -> list[Skill]:
    from weline_py.skills import embeddings

    folder = embeddings.folder_in(learning.settings.data_dir)
    if not folder.exists():
        return skills
    model = embeddings.load(folder)
    best = skills[0].score
    likenesses = model.likeness(task, library.vectors(skills, model.of_skill))
    judged = []
    for skill, likeness in zip(skills, likenesses, strict=True):
        score = skill.score / best + _MEANING_WEIGHT * max(likeness, 0)
        is_match = skill.is_match or likeness >= _ALIKE
        judged.append(replace(skill, score=score, is_match=is_match))
    return sorted(judged, key=lambda skill: -skill.score)


def _weighed(learning: Learning, skill: Skill) -> Recommendation:
    """Only a verified use lifts a skill. A reported setback lowers it."""
    verified, setbacks, tries = astuple(learning.skills.track_record(skill.id))
    reasons = []
    if verified:
        reasons.append(f"{verified} verified uses")
    if setbacks:
        reasons.append(f"{setbacks} reported setbacks")
    steps = min(verified, _MOST_STEPS) - min(setbacks, _MOST_STEPS)
    return Recommendation(skill, skill.score * (1 + _STEP * steps), tuple(reasons), bool(tries))


def _explained(one: Recommendation, task: str) -> Recommendation:
    """Terms are stems, so the reason gives the words that they came from."""
    spelled = {term: word for word in re.findall(r"\w+", in_english(task[:4000]).lower()) for term in keywords(word)}
    words = dict.fromkeys(spelled.get(term, term) for term in one.skill.matched or one.skill.mentioned)
    verb = "matches" if one.skill.matched else "its text mentions"
    reason = f"{verb} {', '.join(list(words)[:6])}"
    return replace(one, reasons=(reason, *one.reasons))
