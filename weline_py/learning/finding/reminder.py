"""Whether a prompt is worth reminding the agent that it can record a rule. A hook asks, so this imports little."""

from weline_py.learning.finding import cues
from weline_py.learning.finding.permanence_words import is_marked
from weline_py.learning.finding.sentences import masked, own_sentences

REMINDER = (
    "If this message states a rule for later sessions too, on how to work or write code here, call Weline's "
    "record_experience for each such rule, with the user's exact words as quote. Most messages state none: what "
    "this task needs, and how the product must look or behave, is no rule.\n"
)


def may_state_a_rule(prompt: str) -> bool:
    for sentence in own_sentences(prompt):
        words = masked(sentence.text)
        if sentence.place not in ("typed", "before a document") or cues.PLAIN_QUESTION.search(words):
            continue
        if is_marked(f"{masked(sentence.heading)} {words}"):
            return True
    return False
