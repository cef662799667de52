"""Whether an agent's own wording of a rule is about the user's words that it quotes."""

from weline_py.learning.finding import cues
from weline_py.learning.finding.permanence_words import is_marked
from weline_py.learning.finding.reminder import may_state_a_rule
from weline_py.learning.finding.sentences import masked
from weline_py.learning.polarity import Polarity
from weline_py.words.keywords import concepts, has_chinese

_RESTRICTS = cues.any_of(r"\b(?:not|no|never|stop|avoid|dont|only|instead|at most)\b|n't\b", "不|别|禁|勿|只")
_ENOUGH_SHARED_WORDS = 2


def may_mean_the_same(content: str, said: str, prompt: str) -> bool:
    """Agents explain and translate. Their words are never served, so they need only show which rule the agent meant."""
    if has_chinese(content) != has_chinese(said):
        return may_state_a_rule(prompt)
    if _says_the_opposite(content, said):
        return False
    words = _word_starts(said)
    own = _word_starts(content)
    needed = min(_ENOUGH_SHARED_WORDS, len(words), len(own))
    if is_marked(masked(said)):
        needed = 1
    return len(words & own) >= max(needed, 1)


def _says_the_opposite(content: str, said: str) -> bool:
    """A ban has many wordings: "never import it outside api/" is "import it only in api/"."""
    if _RESTRICTS.search(masked(content)) and _RESTRICTS.search(masked(said)):
        return False
    return Polarity.of(content).opposes(Polarity.of(said), 0.5)


def _word_starts(text: str) -> set[str]:
    """So that "auto" meets "automatically", and a word survives a typo in its end."""
    return {word[:4] for word in concepts(text)}
