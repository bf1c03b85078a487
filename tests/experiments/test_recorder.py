"""Recording a scene from the Instructor page: it can be stopped, and counts what it kept."""

from dataclasses import replace

from core.base.background_task import Task
from core.experiments.recorder import count_scene, record_scene
from tests.openai_server import Failure, Silence, final


def test_a_recording_stops_or_fails_with_a_true_count_and_resumes(settings, server, home):
    folder = home / "recordings"
    job = "be-the-agent", "en", replace(settings, embeddings=""), folder

    def record(answers, then):
        server.script(*[final("So.")] * answers, otherwise=lambda request: then)
        task = Task(lambda progress: record_scene(*job, progress))
        if isinstance(then, Silence):
            assert then.reached.wait(60)
            task.cancel()
            assert then.hung_up.wait(30)
        task.wait(60)
        assert not task.running
        assert count_scene(*job)[0] == len(list(folder.rglob("*.json")))
        return task.problem and task.problem.key, count_scene(*job)[0]

    # First come the runs of Start and the trace page, one by one. Then the scene's own.
    assert record(1, Silence()) == (None, 1)
    assert record(1, Failure(401)) == ("problem.not_kept", 2)
    assert record(2, Silence()) == (None, 4)
    assert record(0, Failure(401)) == ("problem.not_kept", 4)
    total = count_scene(*job)[1]
    assert record(total - 4, Failure(401)) == (None, total)
