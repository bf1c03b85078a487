"""A real nginx on loopback, and the configurations that the docs give for it."""

import os
import re
import shutil
import subprocess
import sys
from contextlib import contextmanager

import pytest

from core.base.paths import ROOT
from scripts.app_in_browser import wait_for_port

NGINX = shutil.which("nginx") or shutil.which("/usr/sbin/nginx")
AROUND = """daemon off; master_process off; pid nginx.pid; events {}
http { access_log off; client_body_temp_path temp; proxy_temp_path temp; fastcgi_temp_path temp;
       uwsgi_temp_path temp; scgi_temp_path temp; %s }"""


def documented(page):
    if not NGINX:
        is_needed = os.environ.get("CI") and sys.platform == "linux"
        (pytest.fail if is_needed else pytest.skip)("nginx is not installed.")
    return re.search(r"```nginx\n(.*?)```", (ROOT / "docs" / page).read_text("utf-8"), re.DOTALL)[1]


@contextmanager
def nginx(folder, sites, port):
    (folder / "nginx.conf").write_text(AROUND % sites, "utf-8")
    process = subprocess.Popen([NGINX, "-p", folder, "-c", "nginx.conf", "-e", "nginx.log"])
    try:
        wait_for_port(port, process, folder / "nginx.log")
        yield
    finally:
        process.kill()
        process.wait()
