from dataclasses import replace

import pytest

from tests.server.client import connect
from tests.sessions import PNPM, Session, as_person, call, query, stored
from tests.support import Repo
from weline_py import WelineError

LEARNING = ["--profile", "learning"]


def credits():
    return query("SELECT count(*) FROM uses WHERE stage = 'verified'")[0][0]


@pytest.mark.slow
def test_one_agent_learns_another_reuses_and_the_report_shows_it(session, repo, tmp_path):
    def ranked(client):
        return [
            one["experience_id"]
            for one in client.call("search_experiences", query="invoice numbers").structured_content["experiences"]
        ]

    third = Repo.create(tmp_path / "third").commit()
    with (
        connect(repo.root, "agent-a", arguments=LEARNING) as a,
        connect(repo.root, "agent-b", arguments=["--profile", "full"]) as b,
    ):
        texts = ["Invoice numbers come from the ledger sequence.", "Invoice numbers have six digits."]
        lesson, rival = (
            a.call("record_experience", content=text).structured_content["experience"]["experience_id"]
            for text in texts
        )
        assert "No validated lesson" in b.text("get_relevant_guidance", task="renumber the invoice ledger")
        as_person(repo.root, "memory", "approve", lesson, rival)
        assert "learned by agent-a" in b.text("get_relevant_guidance", task="repair the ledger")
        b.call("record_event", type="task_outcome", outcome="success")
        assert b.call("learning_report").structured_content["funnel"] == {"served": 1, "claimed": 1, "verified": 0}
        assert ranked(a) == [rival, lesson]
        as_person(repo.root, "memory", "confirm", lesson)
        assert ranked(a) == [lesson, rival]
        assert "verified reuse by agent-b" in a.text("get_relevant_guidance", task="invoice numbers").split("\n")[1]
        report = b.call("learning_report")
        assert "agent-b: 1 verified, 1 claimed: Invoice numbers come" in report.content[0].text
        assert [(row["agent"], row["tasks_passed"]) for row in report.structured_content["outcomes"]] == [
            ("agent-b", 1)
        ]
    with connect(third.root, "agent-c", arguments=LEARNING) as c:
        assert (ranked(c), "ledger" in c.text("get_edit_bundle", task="invoice numbers")) == ([], False)
        as_person(repo.root, "memory", "move", lesson, "global")
        bundles = [c.text("get_edit_bundle", task="paint the wall") for _ in range(2)]
        assert (ranked(c), ["ledger" in text for text in bundles]) == ([lesson], [True, False])


@pytest.mark.parametrize("host", ["codex", "claude"])
def test_a_served_fix_that_is_seen_to_pass_is_verified_once_a_turn(session, repo, host):
    session.mend_pytest().stop()
    other = Session(repo.root, host)
    other.run("python -m pytest").stop()
    assert credits() == 0
    other.say("Run the tests")
    other.run("python -m pytest | tail").stop()
    assert credits() == 0
    other.say("Run the tests")
    other.run("python -m pytest tests/a.py").run("python -m pytest").stop()
    assert credits() == 1


@pytest.fixture
def served(session, repo):
    session.teach(PNPM)
    other = Session(repo.root, "claude")
    assert "pnpm" in other.say("Install left-pad")
    return other


def proof_of(repo, session, command="pnpm test", **options):
    session.run(command, **options)
    return call(repo, "read_events", types=["tool_result"])["events"][-1]["context"]["evidence_id"]


def claim(repo, session, *evidence_ids, **more):
    arguments = {"experience_ids": [stored()[0].id], "result": "success", "evidence_ids": list(evidence_ids)}
    return call(repo, "record_outcome", session.caller, **arguments, **more)["outcomes"][0]["verified"]


def test_evidence_of_the_turn_verifies_a_reuse_and_a_replay_earns_nothing_more(served, repo):
    proof = proof_of(repo, served, call_id="one")
    assert [claim(repo, served, proof) for _ in range(2)] == [True, False]
    served.say("Install another")
    assert proof_of(repo, served, call_id="one") == proof
    assert (claim(repo, served, proof), credits()) == (False, 1)


def test_a_forged_success_earns_nothing(served, repo):
    call(repo, "record_event", served.caller, type="trace", command="pnpm test", outcome="success")
    call(repo, "record_event", served.caller, type="task_outcome", outcome="success")
    assert query("SELECT count(*) FROM evidence WHERE kind != 'user_intent'") == [(0,)]
    assert not claim(repo, served, user_confirmed=True, actor="user")
    assert not any(claim(repo, served, proof_of(repo, served, one)) for one in ("touch test", "make -n"))
    assert not claim(repo, served, proof_of(repo, served, exit_code=1))
    assert not claim(repo, served, proof_of(repo, served, "make build"))
    with pytest.raises(WelineError, match="no evidence"):
        claim(repo, served, "ev-0123456789abcdef")
    assert credits() == 0


def test_evidence_of_another_project_turn_or_hour_earns_nothing(served, repo, tmp_path):
    other = Repo.create(tmp_path / "other")
    with pytest.raises(WelineError, match="no evidence"):
        claim(repo, served, proof_of(other, Session(other.root)))
    proof = proof_of(repo, served)
    foreign = replace(served.caller, agent="codex", session="another", turn="turn")
    arguments = {"experience_ids": [stored()[0].id], "result": "success", "evidence_ids": [proof]}
    assert not call(repo, "record_outcome", foreign, **arguments)["outcomes"][0]["verified"]
    query("UPDATE uses SET at = at - 3601")
    assert not claim(repo, served, proof)
    served.say("Paint the wall")
    assert (claim(repo, served, proof_of(repo, served)), credits()) == (False, 0)


def test_the_bonus_for_reuse_has_a_cap(served, repo):
    scores = []
    for reuses in (0, 5, 50):
        query("UPDATE lessons SET reuses = ?", reuses)
        scores.append(round(call(repo, "search_experiences", query="pnpm")["experiences"][0]["score"], 2))
    assert scores[0] < scores[1] == scores[2]
