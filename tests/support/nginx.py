"""A real nginx on loopback, with the configuration that the manual gives."""

import shutil
import socket
import subprocess
from contextlib import contextmanager
from pathlib import Path

from tests.support.server import wait_until

NGINX = shutil.which("nginx") or shutil.which("/usr/sbin/nginx")
SITE = Path(__file__).parents[2] / "docs" / "deploy" / "nginx.conf"

CERTIFICATE = (
    "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=hexlab"
    " -addext subjectAltName=IP:127.0.0.1 -keyout privkey.pem -out fullchain.pem"
)


def _free_port():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        return taken.getsockname()[1]


@contextmanager
def running_nginx(folder, servers):
    """Yields its address. Its certificate is fullchain.pem in the folder."""
    folder.mkdir()
    subprocess.run(CERTIFICATE.split(), cwd=folder, check=True, capture_output=True)
    port, site = _free_port(), SITE.read_text()
    for public, here in {
        "server 127.0.0.1:8000;": "".join(f"server 127.0.0.1:{s.port};" for s in servers),
        "listen 443": f"listen 127.0.0.1:{port}",
        "listen 80": f"listen 127.0.0.1:{_free_port()}",
        "/etc/letsencrypt/live/study.example.org": str(folder),
        "/var/log/nginx": str(folder),
    }.items():
        assert public in site
        site = site.replace(public, here)
    kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    paths = "".join(f"{kind}_temp_path {kind};" for kind in kinds)
    (folder / "nginx.conf").write_text(
        "daemon off; master_process off; pid nginx.pid; error_log error.log; events {}"
        f" http {{ access_log access.log; {paths}\n{site}}}"
    )
    with subprocess.Popen([NGINX, "-p", folder, "-c", "nginx.conf", "-e", "error.log"]) as nginx:
        try:
            wait_until(lambda: (folder / "nginx.pid").exists() or nginx.poll() is not None)
            assert nginx.poll() is None, (folder / "error.log").read_text()
            yield f"https://127.0.0.1:{port}"
        finally:
            nginx.terminate()
