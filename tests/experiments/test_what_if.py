from core.experiments.batch import Batch
from core.experiments.claims import what_if
from core.tools.definition import NOTHING_FOUND
from tests.openai_server import action, final


def test_a_fork_costs_one_reply_and_the_model_sees_only_the_swapped_result(
    downloaded, server, settings
):
    server.script(action("usa_ict", "cooperation with Korea"), *[final("Done.")] * 3)
    batch = Batch(what_if.forks("en"))
    batch.start(settings)
    batch.wait()
    assert batch.results().is_whole and len(server.requests) == 4
    for name, swapped in zip(what_if.FORKS, (NOTHING_FOUND, "Moon Rabbit"), strict=True):
        (run,) = batch.results().cells[name, "cooperation"].runs
        (result,) = (event for event in run.events if event.kind == "observation")
        assert swapped in result.text and result.author == "code"
        sent = str(run.calls[-1].request)
        assert swapped in sent and "usa_ict.pdf" not in sent
