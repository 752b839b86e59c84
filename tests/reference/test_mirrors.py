"""The installer follows the user's conda settings, to a mirror that runs on this machine."""

import base64
import hashlib
import io
import json
import os
import socket
import ssl
import subprocess
import tarfile
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
import rattler

from parity.model.progress import Announcer
from parity.reference.install import add_on, installer, managed, mirrors
from parity.reference.runtime import Runtime, Unavailable

RECORD = {"name": "greeting", "version": "1", "build": "0", "build_number": 0, "depends": []}
ARCHIVE = "greeting-1-0.tar.bz2"


def channel_files():
    members = {
        "info/index.json": json.dumps(RECORD).encode(),
        "info/files": b"greeting.txt\n",
        "greeting.txt": b"hello",
    }
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w:bz2") as archive:
        for name, content in members.items():
            member = tarfile.TarInfo(name)
            member.size = len(content)
            archive.addfile(member, io.BytesIO(content))
    record = RECORD | {"subdir": "noarch", "sha256": hashlib.sha256(packed.getvalue()).hexdigest()}
    return {
        f"conda-forge/noarch/{ARCHIVE}": packed.getvalue(),
        "conda-forge/noarch/repodata.json": json.dumps({"packages": {ARCHIVE: record}}).encode(),
    }


@contextmanager
def serving(certificate=None, login=None):
    files = channel_files()

    class Handler(BaseHTTPRequestHandler):
        def do_HEAD(self):
            content = files.get(self.path.partition("/mirror/")[2])
            refused = login and self.headers["Authorization"] != f"Basic {login}"
            self.send_response(401 if refused else 200 if content else 404)
            self.send_header("Content-Length", str(len(content or b"")))
            self.end_headers()
            return content or b""

        def do_GET(self):
            self.wfile.write(self.do_HEAD())

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        if certificate:
            context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
            context.load_cert_chain(*certificate)
            server.socket = context.wrap_socket(server.socket, server_side=True)
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield f"http{'s' * bool(certificate)}://127.0.0.1:{server.server_port}/mirror"
        server.shutdown()


@pytest.fixture
def home(tmp_path, monkeypatch):
    """A user with no settings for conda, pixi or a proxy."""
    for name in list(os.environ):
        if name.upper().startswith(("CONDA", "MAMBA", "XDG_", "PIXI")) or "PROXY" in name.upper():
            monkeypatch.delenv(name)
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setattr(mirrors, "FOLDERS", [f for f in mirrors.FOLDERS if f[0] != "/"])
    return tmp_path


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8")


def install(home):
    installer.install_packages("a greeting", ["greeting"], home / "prefix", Announcer())
    return (home / "prefix" / "greeting.txt").read_text()


@pytest.mark.parametrize(
    ("file", "text"),
    [
        (".condarc", "channel_alias: URL"),
        (".condarc", "\ufeff# 镜像\r\nchannels:\r\ncustom_channels:\r\n  conda-forge: URL/\r\n"),
        (".condarc", "channels: [defaults, URL/bioconda, URL/conda-forge/]\nauto_activate: no"),
        (".condarc", "channel_alias: ${MIRROR}"),
        (
            ".config/conda/condarc.d/site.yml",
            "custom_multichannels: {conda-forge: [URL/conda-forge]}",
        ),
        (".mambarc", "mirrored_channels: {conda-forge: [URL/conda-forge]}"),
        (".pixi/config.toml", '[mirrors]\n"UPSTREAM" = ["URL/conda-forge"]'),
    ],
)
def test_it_installs_from_the_users_mirror(home, monkeypatch, file, text):
    with serving() as url:
        monkeypatch.setenv("MIRROR", url)
        upstream = rattler.Channel("conda-forge").base_url
        write(home / file, text.replace("URL", url).replace("UPSTREAM", upstream))
        assert install(home) == "hello"


def test_a_folder_can_be_the_mirror(home):
    for name, content in channel_files().items():
        write(home / "disk" / name, "")
        (home / "disk" / name).write_bytes(content)
    write(home / ".condarc", f"channel_alias: {(home / 'disk').as_uri()}")
    assert install(home) == "hello"


def test_the_nearer_setting_wins_and_other_keys_stay(home, monkeypatch):
    write(home / "base" / ".condarc", "channel_alias: http://127.0.0.1/base\nssl_verify: false")
    monkeypatch.setenv("CONDA_EXE", str(home / "base" / "bin" / "conda"))
    assert mirrors.route().channel == "http://127.0.0.1/base/conda-forge"
    write(home / ".condarc", "channel_alias: http://127.0.0.1/user")
    assert mirrors.route().channel == "http://127.0.0.1/user/conda-forge"
    monkeypatch.setenv("CONDA_CHANNEL_ALIAS", "http://127.0.0.1/shell")
    assert mirrors.route().channel == "http://127.0.0.1/shell/conda-forge"
    assert mirrors.route().config.tls_no_verify


def test_it_goes_through_the_users_proxy(home):
    with serving() as proxy, socket.socket() as closed:  # ours, and not listening
        closed.bind(("127.0.0.1", 0))
        alias = f"channel_alias: http://127.0.0.1:{closed.getsockname()[1]}/mirror"
        write(
            home / ".condarc", f"{alias}\nproxy_servers:\n  http: {proxy.removesuffix('/mirror')}"
        )
        assert install(home) == "hello"


def test_a_password_is_sent_but_neither_printed_nor_stored(home, capsys):
    with serving(login=base64.b64encode(b"ann:sesame").decode()) as url:
        write(home / ".condarc", f"channel_alias: {url.replace('//', '//ann:wrong-word@')}")
        with pytest.raises(Unavailable, match="401") as refused:
            install(home)
        write(home / ".condarc", f"channel_alias: {url.replace('//', '//ann:sesame@')}")
        assert install(home) == "hello"
    assert "wrong-word" not in str(refused.value)
    said = capsys.readouterr().err
    assert "from conda-forge at 127.0.0.1," in said
    assert "sesame" not in said + next(home.glob("prefix/conda-meta/*.json")).read_text()


def test_a_companys_certificate_is_trusted_only_when_named(home):
    pem, key = home / "company.pem", home / "key.pem"
    options = "-newkey rsa:2048 -nodes -subj /CN=mirror -addext subjectAltName=IP:127.0.0.1"
    options += " -addext basicConstraints=critical,CA:FALSE"
    command = ["openssl", "req", "-x509", *options.split(), "-out", pem, "-keyout", key]
    subprocess.run(command, check=True, capture_output=True)
    with serving(certificate=(pem, key)) as url:
        write(home / ".condarc", f"channel_alias: {url}")
        with pytest.raises(Unavailable, match="certificate"):
            install(home)
        write(home / ".condarc", f"channel_alias: {url}\nssl_verify: ~/company.pem")
        assert install(home) == "hello"


@pytest.mark.parametrize("text", ["channels: [a", "channel_alias: [1]", "just words"])
def test_a_broken_condarc_is_named(home, text):
    write(home / ".condarc", text)
    with pytest.raises(Unavailable, match=r"Mend .*\.condarc, which is not a valid"):
        install(home)


def test_a_platform_without_the_packages_is_told_the_way_round(home, monkeypatch):
    monkeypatch.setenv("PARITY_HOME", str(home / "cache"))
    with serving() as url:
        write(home / ".condarc", f"channel_alias: {url}")
        with pytest.raises(Unavailable, match=r"(?s)does not have the R runtime for .*system-r"):
            managed.install(Announcer())


def test_an_add_on_that_cannot_be_had_leaves_the_runtime_as_it_was(home, capsys):
    with serving() as url:
        write(home / ".condarc", f"channel_alias: {url}")
        install(home)
        before = sorted(home.glob("prefix/**/*"))
        runtime = Runtime("managed", home / "prefix" / "lib" / "R", home / "prefix")
        add_on.provide(runtime, False, Announcer())
    said = capsys.readouterr().err
    assert "conda-forge at 127.0.0.1 does not have R's packages" in said
    assert "parity setup --with-add-on" in said
    assert sorted(home.glob("prefix/**/*")) == before
