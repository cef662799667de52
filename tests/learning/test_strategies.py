import pytest

from tests.sessions import Session, as_person, call, query, stored
from tests.support import Repo
from weline_py import WelineError

STEPS, CHECK = ["make clean", "make generate"], "make test"


def mend(repo):
    Session(repo.root).run("make", 2, "error: stale header 7").run(STEPS[0]).run(STEPS[1]).run("make").stop()


@pytest.fixture
def strategy(session, repo):
    mend(repo)
    assert stored() == []
    mend(repo)
    return stored()[0].id


def contract(repo, strategy, check=CHECK):
    return as_person(repo.root, "skills", "contract", strategy, "--check", check)


def begin(repo, session, strategy):
    session.say("Go on")
    return call(repo, "skill_trial", session.caller, action="begin", experience_id=strategy)["trial_id"]


def complete(repo, session, trial_id):
    return call(repo, "skill_trial", session.caller, action="complete", trial_id=trial_id)["strategy"]["stage"]


def trial(repo, session, strategy, exit_code=0):
    trial_id = begin(repo, session, strategy)
    return complete(repo, session.run(STEPS[0]).run("ls").run(STEPS[1]).run(CHECK, exit_code), trial_id)


@pytest.mark.parametrize("host", ["codex", "claude"])
def test_five_successes_stage_it_seven_activate_it_and_a_regression_demotes_it(strategy, repo, host):
    session = Session(repo.root, host)

    def is_offered():
        return "make generate" in session.say("The header is stale"), "SKILL.md" in repo.status()

    contract(repo, strategy)
    assert [trial(repo, session, strategy) for _ in range(6)] == ["trial"] * 4 + ["staged"] * 2
    assert is_offered() == (False, False)
    assert (trial(repo, session, strategy), is_offered()) == ("active", (True, True))
    assert (trial(repo, session, strategy, 1), is_offered()) == ("demoted", (False, False))


def test_only_a_contract_with_an_independent_check_opens_trials(strategy, session, repo):
    with pytest.raises(WelineError, match="no contract"):
        begin(repo, session, strategy)
    assert all("error" in contract(repo, strategy, check) for check in (STEPS[0], "make test || true", "true"))
    assert as_person(repo.root, "memory", "approve", strategy)["error"]["code"] == "GATE_REFUSED"
    contract(repo, strategy)
    with pytest.raises(WelineError, match="No hook"):
        call(repo, "skill_trial", action="begin", experience_id=strategy)


@pytest.mark.parametrize(
    "act",
    [
        lambda session, repo: session.run(STEPS[1]).run(STEPS[0]).run(CHECK),
        lambda session, repo: session.run(STEPS[0]).run(STEPS[1], 1).run(CHECK),
        lambda session, repo: session.run(STEPS[0]).run(STEPS[1]).run(f"{CHECK} | tail"),
        lambda session, repo: session.run(STEPS[0]).run(STEPS[1]).edit("Makefile").run(CHECK),
        lambda session, repo: session.run(STEPS[0]).run(STEPS[1]).run("ruff check --fix .").run(CHECK),
        lambda session, repo: [session.run(one, folder="other") for one in (*STEPS, CHECK)],
        lambda session, repo: Session(repo.root).run(STEPS[0]).run(STEPS[1]).run(CHECK),
        lambda session, repo: [session.run(one, call_id=one) for one in (*STEPS, CHECK)],
        lambda session, repo: [
            call(repo, "record_event", session.caller, type="trace", command=one, outcome="success")
            for one in (*STEPS, CHECK)
        ],
    ],
    ids=["out of order", "failed", "hidden", "edited", "fixed", "elsewhere", "another session", "replayed", "claimed"],
)
def test_what_the_hooks_did_not_see_in_the_turn_earns_nothing(strategy, session, repo, act):
    contract(repo, strategy)
    for one in (*STEPS, CHECK):
        session.run(one, call_id=one)
    trial_id = begin(repo, session, strategy)
    act(session, repo)
    with pytest.raises(WelineError, match="TRIAL_UNPROVEN"):
        complete(repo, session, trial_id)


def test_a_trial_counts_once_and_only_in_its_turn(strategy, session, repo):
    contract(repo, strategy)
    late = begin(repo, session, strategy)
    trial_id = begin(repo, session.run(STEPS[0]).run(STEPS[1]).run(CHECK), strategy)
    complete(repo, session.run(STEPS[0]).run(STEPS[1]).run(CHECK), trial_id)
    assert call(repo, "skill_trial", session.caller, action="begin", experience_id=strategy)["trial_id"] == trial_id
    for one in (late, trial_id):
        with pytest.raises(WelineError, match="TRIAL_REFUSED"):
            complete(repo, session, one)
    assert call(repo, "skill_trial", action="list")["strategies"][0]["successes"] == 1


def test_a_regression_counts_although_its_trial_is_never_completed(strategy, session, repo):
    contract(repo, strategy)
    trial(repo, session, strategy)
    begin(repo, session, strategy)
    session.run(STEPS[0]).run(STEPS[1]).run(CHECK, 1).stop()
    assert query("SELECT stage, successes FROM strategies") == [("demoted", 0)]


def test_an_imported_strategy_still_needs_trials(strategy, repo, tmp_path):
    as_person(repo.root, "memory", "export", "--output", tmp_path / "out.json")
    other, command = Repo.create(tmp_path / "other"), ["memory", "import", tmp_path / "out.json"]
    as_person(other.root, *command, "--confirm", as_person(other.root, *command)["preview_id"])
    assert as_person(other.root, "memory", "approve", "--imported")["statuses"] == {}
    assert call(other, "skill_trial", action="list")["strategies"][0]["commands"] == STEPS
