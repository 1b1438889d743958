import io
import tarfile
import threading
import zipfile
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from deixis.errors import InputError
from experiments import download
from experiments.fetching import inventory

BULK = bytes(range(256)) * 2000


class Mirror(BaseHTTPRequestHandler):
    def do_GET(self):
        server, content = self.server, self.server.files.get(self.path[1:])
        if content is None:
            return self.send_error(404)
        tag = f'"{hash(content)}"'
        ranged = "Range" in self.headers and self.headers.get("If-Range") == tag
        start = int(self.headers["Range"][6:-1]) if ranged else 0
        server.starts.append(start)
        self.send_response(206 if ranged else 200)
        self.send_header("Content-Length", str(len(content) - start))
        self.send_header("ETag", tag)
        self.end_headers()
        self.wfile.write(content[start : server.cut])
        server.cut = None

    def log_message(self, *_):
        pass


@pytest.fixture
def mirror(tmp_path):
    with ThreadingHTTPServer(("127.0.0.1", 0), Mirror) as server:
        server.files, server.starts, server.cut = {}, [], None
        settings = [
            f"data_dir={tmp_path / 'data'}",
            f"mirror=http://127.0.0.1:{server.server_port}",
        ]
        server.get = lambda name: download.main([name, *settings])
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()


def zipped(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def tarred(files):
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w:gz") as archive:
        for name, content in files.items():
            member = tarfile.TarInfo(name)
            member.size = len(content)
            archive.addfile(member, io.BytesIO(content))
    return buffer.getvalue()


def visible(tmp_path):
    paths = [path.relative_to(tmp_path) for path in tmp_path.rglob("*") if path.is_file()]
    return sorted(path.as_posix() for path in paths if ".downloads" not in path.parts)


@pytest.mark.parametrize("changed", [False, True])
def test_a_cut_download_resumes_unless_the_file_has_changed(changed, mirror, tmp_path):
    mirror.files["refcoco.zip"], mirror.cut = zipped({"refcoco/instances.json": BULK}), 300_000
    with pytest.raises(InputError, match="goes on"):
        mirror.get("refcoco")
    assert visible(tmp_path) == []
    content = BULK[::-1] if changed else BULK
    if changed:
        mirror.files["refcoco.zip"] = zipped({"refcoco/instances.json": content})
    mirror.get("refcoco")
    mirror.get("refcoco")
    assert (tmp_path / "data/refcoco/instances.json").read_bytes() == content
    assert len(mirror.starts) == 2 and (mirror.starts[1] == 0) == changed


def test_archives_are_laid_out_and_replace_nothing(mirror, tmp_path):
    mirror.files = {
        "google_refexp_dataset_release.zip": zipped(
            {"release/google_refexp_train_201511.json": b"1"}
        ),
        "annotations_trainval2014.zip": zipped(
            {"annotations/instances_train2014.json": b"2", "annotations/b": b""}
        ),
    }
    (tmp_path / "data/coco/annotations").mkdir(parents=True)
    (tmp_path / "data/coco/annotations/b").write_text("mine")
    mirror.get("google_refexp")
    assert visible(tmp_path) == [
        "data/coco/annotations/b",
        "data/coco/annotations/instances_train2014.json",
        "data/google_refexp/google_refexp_train_201511.json",
    ]
    assert (tmp_path / "data/coco/annotations/b").read_text() == "mine"


@pytest.mark.parametrize(
    ("name", "file", "content"),
    [
        ("refcoco", "refcoco.zip", zipped({"refcoco/instances.json": b"", "../../../out": b""})),
        (
            "iaprtc12",
            "iaprtc12.tgz",
            tarred({"iaprtc12/annotations_complete_eng/a": b"", "../../../out": b""}),
        ),
        ("iaprtc12", "iaprtc12.tgz", tarred({"iaprtc12/annotations_complete_eng/a": BULK})[:-200]),
    ],
    ids=["zip escapes", "tar escapes", "cut tar"],
)
def test_an_unsafe_or_damaged_archive_leaves_nothing(name, file, content, mirror, tmp_path):
    mirror.files[file] = content
    with pytest.raises(InputError, match="damaged or unsafe"):
        mirror.get(name)
    assert visible(tmp_path) == []


def test_dead_links_and_missing_addresses_say_what_to_do(mirror):
    with pytest.raises(InputError, match=r"save it as .*refcocog\.zip"):
        mirror.get("refcocog")
    with pytest.raises(InputError, match=r"manifest\.csv"):
        mirror.get("nyuv2")


def test_check_says_what_can_run(demo_dir, tmp_path, capsys, monkeypatch):
    for name in ("google_refexp", "coco/annotations"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).symlink_to(demo_dir / name)
    monkeypatch.setattr(inventory, "experiments", lambda: ["rec/table3", "caption/table2"])
    download.main(["--check", f"data_dir={tmp_path}", f"cache_dir={tmp_path / 'cache'}"])
    report = " ".join(capsys.readouterr().out.split())
    assert "google_refexp there" in report and "refcoco missing" in report
    assert "rec/table3 runs with cells=[mao_onehot,graph_onehot]" in report
    assert "caption/table2 cannot run" in report
