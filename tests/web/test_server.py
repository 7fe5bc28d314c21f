import http.client
import json
import socket
import time
from urllib.parse import urlsplit

import psutil
import pytest
from pages import LINE, SLOW

from exactfit.cli import main
from exactfit.web.limits import MOST_BYTES

pytestmark = pytest.mark.xdist_group("web")
JSON = {"Content-Type": "application/json"}
REQUEST = json.dumps({"form": {"data": LINE}})


def sent(server, path, body=None, **headers):
    connection = http.client.HTTPConnection(urlsplit(server.address).netloc)
    connection.request("POST" if body else "GET", path, body, headers)
    return connection


def test_the_page_and_a_reply(server):
    page = sent(server, "/").getresponse()
    assert "default-src 'none'" in page.headers["Content-Security-Policy"]
    assert "unsafe-inline" not in page.headers["Content-Security-Policy"]
    answer = sent(server, "/reply", REQUEST, **JSON, Origin=server.address.rstrip("/")).getresponse()
    assert "4.9" in json.load(answer)["parts"]["result"]


def test_it_listens_on_loopback_alone(server):
    listening = [each for each in psutil.Process(server.pid).net_connections() if each.status == "LISTEN"]
    assert [each.laddr.ip for each in listening] == ["127.0.0.1"]


@pytest.mark.parametrize(
    "header",
    [
        {"Host": "example.org"},
        {"Host": "localhost:1"},
        {"Origin": "http://example.org"},
        {"Origin": "null"},
        {"Origin": "http://127.0.0.1:1"},
    ],
)
def test_another_host_or_origin_is_refused(server, header):
    assert sent(server, "/", **header).getresponse().status == 403
    assert sent(server, "/reply", REQUEST, **JSON, **header).getresponse().status == 403


def test_a_plain_form_cannot_post(server):
    assert sent(server, "/reply", REQUEST, **{"Content-Type": "text/plain"}).getresponse().status == 403


@pytest.mark.parametrize("path", ["/../server.py", "/%2e%2e/server.py", "/served/worker-link.js"])
def test_only_its_own_files_are_sent(server, path):
    assert sent(server, path).getresponse().status == 404


def test_a_request_past_the_limit_is_refused_unread(server):
    assert (
        sent(server, "/reply", "{", **JSON, **{"Content-Length": str(MOST_BYTES + 1)}).getresponse().status
        == 413
    )


def _wait_for(condition):
    for _ in range(600):
        if found := condition():
            return found
        time.sleep(0.05)
    pytest.fail("it never happened")


def test_a_job_that_nobody_waits_for_is_stopped(server):
    def busy():
        family = psutil.Process(server.pid).children(recursive=True)
        return [each for each in family if each.ppid() != server.pid and each.cpu_percent(0.1) > 5]

    slow = sent(server, "/reply", json.dumps({"form": SLOW}), **JSON)
    (worker, *_others) = _wait_for(busy)
    assert sent(server, "/reply", REQUEST, **JSON).getresponse().status == 200
    assert worker.is_running()
    slow.close()
    worker.wait(10)


def test_a_port_that_is_taken(capsys):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert main(["web", "--no-open", "--port", str(taken.getsockname()[1])]) == 2
    assert "--port" in capsys.readouterr().err


def test_the_export_leaves_other_work_alone(tmp_path, capsys):
    (tmp_path / "index.html").write_text("mine")
    assert main(["web", "--export", str(tmp_path)]) == 2
    assert "other files" in capsys.readouterr().err
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]


def test_the_export_names_what_it_lacks(tmp_path, capsys, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    assert main(["web", "--export", str(tmp_path / "site")]) == 2
    assert "Node.js" in capsys.readouterr().err
    assert not (tmp_path / "site").exists()
