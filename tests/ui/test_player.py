from core.course.folder import shipped
from core.course.questions import questions
from core.runs.live_run import Snapshot
from core.runs.run import ModelCall
from tests.runs.test_run_format import RUN
from ui.session.player import Player, beat_to_last, frame_at
from ui.widgets.html import tag

UNDER_WAY = RUN.changed(events=RUN.events[:3], ending=None, answer=None)


def play(player, run, seconds):
    for tenth in range(seconds * 10):
        player.advance(run, tenth / 10)


def test_a_replay_takes_the_time_that_it_is_given():
    for seconds, playing in ((19, True), (21, False)):
        player = Player(playing=True, beat=beat_to_last(RUN, 20))
        play(player, RUN, seconds)
        assert (player.shown, player.playing) == (len(RUN.events), playing)


def test_the_quiz_holds_each_action_back_until_a_guess():
    player = Player(playing=True, quiz=True)
    play(player, RUN, 60)
    assert (player.shown, player.must_guess(RUN)) == (1, True)
    player.guess("japan_ict", 0)
    play(player, RUN, 60)
    assert (player.shown, player.guesses) == (len(RUN.events), {1: "japan_ict"})


def test_a_reply_streams_into_cards_but_not_past_its_turn():
    call = ModelCall(
        step=2, reply="Thought: More.\nAction: usa_ict\nAction Input: x\nObservation: 9"
    )
    for quiz, kinds in ((False, ["thought", "action", "input"]), (True, ["thought"])):
        player = Player(shown=3, playing=True, following=True, quiz=quiz)
        frame = frame_at(Snapshot(UNDER_WAY, call), player, 60)
        assert (frame.step, [card.kind for card in frame.cards]) == (2, kinds)


def test_a_fast_servers_observation_stays_long_enough_to_read():
    player = Player(shown=3, playing=True, following=True)
    writing = Snapshot(UNDER_WAY, ModelCall(step=2, reply="Thought: More."))
    player.advance(RUN, 1.9)
    assert player.shown == 3
    assert frame_at(writing, player, 1.9).cards[-1].kind == "observation"
    player.advance(RUN, 2.1)
    assert player.shown > 3


def test_a_retry_does_not_dwell_on_the_steps_that_it_took_over():
    player = Player(playing=True, following=True)
    player.advance(RUN.changed(spec=RUN.spec.changed(script=RUN.events[:3])), 0.1)
    assert player.shown == 3


def test_a_replay_waits_until_it_is_in_view():
    player = Player(playing=True, in_view=False)
    play(player, RUN, 60)
    assert (player.shown, player.playing) == (0, True)


def test_a_replay_that_catches_up_follows_the_live_run():
    player = Player(playing=True)
    play(player, UNDER_WAY, 60)
    player.advance(RUN, 60)
    assert (player.shown, player.playing) == (len(RUN.events), False)


def test_only_the_right_report_ticks_a_fact():
    fact, observation = questions(shipped())["cooperation"].fact[0], RUN.events[2]
    assert fact.is_found_by(observation, "en")
    # Plain RAG's one search has another name, so the passage's own file decides.
    pooled = observation.changed(tool="both")
    elsewhere = [passage.changed(file="japan_ict.pdf") for passage in pooled.sources]
    assert fact.is_found_by(pooled, "en")
    assert not fact.is_found_by(pooled.changed(sources=elsewhere), "en")


def test_text_is_escaped_in_children_and_attributes():
    assert (
        tag("p", "", "<b>", tag("i", "", "&"), title='"')
        == '<p title="&quot;">&lt;b&gt;<i>&amp;</i></p>'
    )
