import shutil
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
import requests
from fastapi.testclient import TestClient

from deixis.boxes import hits
from deixis.photo.answers import Description
from deixis.server import guard
from deixis.server.app import create_app
from tests.support.running import ROOT, environment, python

COFFEE = ROOT / "examples/coffee.jpg"
UPLOAD = {"image": ("coffee.jpg", COFFEE.read_bytes())}
SPOON = (322, 65, 425, 328)


@pytest.fixture(scope="module")
def url():
    command = [sys.executable, "-m", "deixis", "serve", "--port", "0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, env=environment()) as server:
        try:
            yield next(line for line in server.stderr if line.startswith("Serving")).split()[-1]
        finally:
            server.terminate()


def test_each_route_answers_its_own_client(url):
    assert url.startswith("http://127.0.0.1:") and requests.get(f"{url}/health").ok
    assert {"/locate", "/describe", "/refer"} <= requests.get(f"{url}/openapi.json").json()[
        "paths"
    ].keys()

    def label(noun):
        return requests.post(f"{url}/locate", {"expression": f"the {noun}"}, files=UPLOAD).json()[
            "label"
        ]

    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(label, ["spoon", "cup"] * 8)) == ["spoon", "cup"] * 8
    assert (
        "spoon"
        in requests.post(f"{url}/refer", {"box": str(SPOON)}, files=UPLOAD).json()["expression"]
    )
    assert "cup" in python(ROOT / "examples/client.py", url, COFFEE).stdout


@pytest.mark.parametrize(
    ("fields", "files", "status"),
    [
        ({"expression": "cup", "image": str(COFFEE)}, None, 422),  # a path is not an upload
        ({}, UPLOAD, 422),
        ({"expression": "cup"}, {"image": b"not a photo"}, 400),
        ({"expression": "cup", "boxes": "{"}, UPLOAD, 400),
    ],
)
def test_bad_requests_get_one_message(fields, files, status, url):
    response = requests.post(f"{url}/locate", fields, files=files)
    assert response.status_code == status and list(response.json()) == ["error"]


def test_the_page_in_a_browser(url):
    if not (chromium := shutil.which("chromium")):
        pytest.skip("needs Chromium on the path")
    from playwright.sync_api import expect, sync_playwright

    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=chromium).new_page()
        page.goto(url)
        page.set_input_files("#file", COFFEE)
        page.fill("#expression", "the spoon next to the cup")
        page.keyboard.press("Enter")
        expect(page.locator(".box")).to_have_text(["the cup", "the spoon"], timeout=120_000)
        photo, box = (page.locator(name).last.bounding_box() for name in ("#photo", ".box"))
        x, y = box["x"] - photo["x"], box["y"] - photo["y"]
        assert hits((x, y, x + box["width"], y + box["height"]), SPOON)
        page.mouse.move(photo["x"] + 170, photo["y"] + 18)
        page.mouse.down()
        page.mouse.move(photo["x"] + 412, photo["y"] + 305)
        page.mouse.up()
        expect(page.locator("#answer")).to_contain_text("cup", timeout=120_000)
        page.click("#describe")
        expect(page.locator("#answer")).to_contain_text("Scene:", timeout=120_000)


class Waiting:
    """A describer that answers once it is let go."""

    def __init__(self):
        self.asked, self.go = threading.Event(), threading.Event()

    def describe(self, photo):
        self.asked.set()
        self.go.wait(30)
        return Description(None, "Yes.", "", [], [])


def client(describer, token=None):
    return TestClient(create_app(None, describer, token), base_url="http://127.0.0.1")


def test_tokens_and_foreign_pages():
    describer = Waiting()
    describer.go.set()

    def status(token, **headers):
        return client(describer, token).post("/describe", files=UPLOAD, headers=headers).status_code

    assert [
        status("s"),
        status("s", authorization="Bearer t"),
        status("s", authorization="Bearer s"),
    ] == [401, 401, 200]
    assert [
        status(None),
        status(None, host="other.test"),
        status(None, origin="http://other.test"),
    ] == [200, 403, 403]


def test_limits_on_size_and_queue(monkeypatch):
    describer = Waiting()
    monkeypatch.setattr(guard, "MAX_QUEUE", 1)
    with client(describer) as http, ThreadPoolExecutor(1) as pool:
        first = pool.submit(http.post, "/describe", files=UPLOAD)
        assert describer.asked.wait(30)
        assert (
            http.post("/describe", files=UPLOAD).status_code == 503
            and http.get("/health").is_success
        )
        describer.go.set()
        assert first.result().is_success
        monkeypatch.setattr(guard, "MAX_UPLOAD_BYTES", 1000)
        assert http.post("/describe", files=UPLOAD).status_code == 413
        unsized = {
            "content": iter([b"x" * 2000]),
            "headers": {"content-type": "multipart/form-data; boundary=b"},
        }
        assert http.post("/describe", **unsized).status_code == 413
