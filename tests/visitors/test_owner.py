"""Who is the owner of a plain server."""

import pytest

from core.visitors.roles import is_from_this_machine


@pytest.mark.parametrize(
    ("address", "host"),
    [(None, "localhost:8501"), (None, "[::1]:8501"), ("::ffff:127.0.0.1", "127.0.0.1:9000")],
)
def test_a_browser_on_this_machine_is_the_owners(address, host):
    assert is_from_this_machine(address, {"Host": host, "Origin": f"http://{host}"})


@pytest.mark.parametrize(
    ("address", "headers"),
    [
        ("192.0.2.7", {}),
        (None, {"Host": "lab.example"}),
        (None, {"Host": "localhost.example"}),
        (None, {"Host": "127.0.0.1.example:8501"}),
        (None, {"Host": ""}),
        (None, {"Host": "[::1"}),
        (None, {"Origin": "https://lab.example"}),
        (None, {"Origin": "null"}),
        (None, {"X-Forwarded-For": "127.0.0.1"}),
        (None, {"x-forwarded-proto": "https"}),
        (None, {"Forwarded": "for=192.0.2.7"}),
        (None, {"X-Real-Ip": "192.0.2.7"}),
        (None, {"Cf-Connecting-Ip": "192.0.2.7"}),
        (None, {"Via": "1.1 proxy"}),
    ],
)
def test_any_sign_of_another_computer_makes_a_guest(address, headers):
    assert not is_from_this_machine(address, {"Host": "localhost:8501"} | headers)
