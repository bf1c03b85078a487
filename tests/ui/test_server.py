import pytest

from ui.session.server import allow_many_open_files


def test_a_class_is_not_held_to_the_open_files_that_macos_starts_with():
    resource = pytest.importorskip("resource", reason="Windows has no such limit")
    before = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (256, before[1]))
    try:
        allow_many_open_files()
        assert resource.getrlimit(resource.RLIMIT_NOFILE)[0] >= min(10_000, before[1])
    finally:
        resource.setrlimit(resource.RLIMIT_NOFILE, before)
