import pytest

from core.base.messages import BadInputError
from core.models.providers import HOSTED, PROVIDERS
from core.models.settings import Endpoint, Settings
from core.visitors.kept import Kept
from core.visitors.saver import Saver
from tests.conftest import KEY
from ui.session.model_choice import ModelChoice

ONE, OTHER = "http://127.0.0.1:1/v1", "http://127.0.0.1:2/v1"
NOTHING_SET = Settings()


def after_a_restart():
    return ModelChoice(Kept("visitor", "model", Saver()))


def test_the_environments_key_goes_to_no_other_server():
    environment = Settings("endpoint", "m", Endpoint(ONE, KEY))
    choice = ModelChoice()
    assert choice.settings(environment).endpoint.key == KEY
    choice.type_url("endpoint", OTHER, environment)
    assert choice.settings(environment).endpoint.key == ""
    for name in PROVIDERS:
        choice.choose(name)
        assert choice.settings(environment).endpoint.key == ""


def test_a_typed_key_stays_with_the_server_it_was_typed_for():
    choice = ModelChoice()
    choice.choose("endpoint")
    choice.type_key("endpoint", KEY, NOTHING_SET)
    keys = []
    for url in (ONE, "http://localhost:1", OTHER, ONE):
        choice.type_url("endpoint", url, NOTHING_SET)
        keys.append(choice.settings(NOTHING_SET).endpoint.key)
    assert keys == [KEY, KEY, "", ""]


def test_the_server_and_model_outlive_a_restart_and_no_secret_does(home):
    choice = after_a_restart()
    choice.choose("endpoint")
    choice.type_url("endpoint", "http://me:hunter2@127.0.0.1:1/v1", NOTHING_SET)
    choice.type_model("endpoint", "my-model")
    choice.type_key("endpoint", KEY, NOTHING_SET)
    assert "hunter2" in choice.settings(NOTHING_SET).endpoint.url
    assert after_a_restart().settings(NOTHING_SET) == Settings(
        "endpoint", "my-model", Endpoint(ONE)
    )
    stored = b"".join(path.read_bytes() for path in home.iterdir())
    assert b"my-model" in stored and KEY.encode() not in stored and b"hunter2" not in stored


@pytest.mark.parametrize("name", HOSTED)
def test_a_hosted_provider_takes_only_a_key_of_its_own(name):
    choice = ModelChoice()
    choice.choose(name)
    choice.type_model(name, "m")
    choice.type_url(name, ONE, NOTHING_SET)
    with pytest.raises(BadInputError, match="No API key"):
        choice.settings(NOTHING_SET).check()
    for owner in HOSTED:
        choice.type_key(name, f"{PROVIDERS[owner].key_starts[0]}0123", NOTHING_SET)
        settings = choice.settings(NOTHING_SET)
        assert settings.endpoint.url == PROVIDERS[name].url
        assert settings.model_spec.provider == ("openai" if name == "openai" else "endpoint")
        if owner == name:
            settings.check()
        else:
            with pytest.raises(BadInputError, match=f"a key from {PROVIDERS[owner].title}, so"):
                settings.check()
