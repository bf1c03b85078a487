"""Recording a scene from the Instructor page: it can be stopped, and counts what it kept."""

from dataclasses import replace

from core.base.background_task import Task
from core.course.folder import shipped
from core.experiments import recorder
from tests.openai_server import Failure, Silence, final


def test_a_recording_stops_or_fails_with_a_true_count_and_resumes(settings, server, home):
    folder = home / "recordings"
    experiments = recorder.experiments_of(shipped(), ["en"], ["be-the-agent"])
    job = experiments, replace(settings, embeddings="", concurrency=1), folder

    def record(answers, then):
        server.script(*[final("So.")] * answers, otherwise=lambda request: then)
        task = Task(lambda progress: list(recorder.record(*job, progress)))
        if isinstance(then, Silence):
            assert then.reached.wait(60)
            task.cancel()
            assert then.hung_up.wait(30)
        task.wait(60)
        assert not task.running
        assert recorder.count(*job)[0] == len(list(folder.rglob("*.json")))
        return task.problem and task.problem.key, recorder.count(*job)[0]

    assert record(1, Silence()) == (None, 1)
    assert record(1, Failure(401)) == ("problem.not_kept", 2)
    assert record(2, Silence()) == (None, 4)
    assert record(0, Failure(401)) == ("problem.not_kept", 4)
    total = recorder.count(*job)[1]
    assert record(total - 4, Failure(401)) == (None, total)
