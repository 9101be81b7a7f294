"""The data sets, and fetching their files from a server on this computer."""

import hashlib
import http.server
import sys
import threading
from functools import partial
from types import SimpleNamespace

import numpy as np
import pytest

from tsvr_ref.experiments import DataError, clean_sinc, load, noisy_sinc, sinc
from tsvr_ref.experiments.download import fetch

CONTENT = b"1,2\n3,4\n"
SHA256 = hashlib.sha256(CONTENT).hexdigest()


@pytest.mark.equation(38)
def test_sinc_is_sin_x_over_x():
    x = np.array([-10, -1, 0.5, 7])
    assert sinc(x) == pytest.approx(np.sin(x) / x)
    assert sinc(np.zeros(1)) == 1


@pytest.mark.equation(39)
def test_the_training_points_are_sinc_plus_noise():
    X, y = noisy_sinc()
    assert (X.shape, X.min(), X.max()) == ((51, 1), -10, 10)
    assert np.array_equal(y, load("sinc")[1])
    assert not np.array_equal(y, noisy_sinc(seed=1)[1])
    assert np.abs(clean_sinc()[0] - X.T).min() > 0.01
    X, y = noisy_sinc(rows=100_000)
    noise = y - sinc(X[:, 0])
    assert (noise.mean(), noise.std()) == pytest.approx((0, 0.1), abs=1e-3)


@pytest.mark.parametrize(
    "name, shape, mean",
    [
        ("diabetes", (43, 2), 4.7465),
        ("concrete-slump", (103, 7), 0.51053),
        ("machine-cpu", (209, 6), 105.622),
        ("triazines", (186, 60), 0.6519),
        ("auto-price", (159, 15), 11445.73),
        ("auto-mpg", (392, 7), 23.4459),
    ],
)
def test_the_six_sets(name, shape, mean, data_dir):
    X, y = load(name, data_dir)
    assert X.shape == shape
    assert y.mean() == pytest.approx(mean, rel=1e-4)


def test_an_unknown_name_lists_the_known():
    with pytest.raises(ValueError, match="auto-mpg"):
        load("mpg")


def test_a_folder_needs_no_extra_and_is_only_read(tmp_path, monkeypatch):
    url, path = "http://127.0.0.1/a.data", tmp_path / "a.data"
    monkeypatch.setitem(sys.modules, "pooch", None)
    monkeypatch.delenv("TSVR_REF_DATA", raising=False)
    with pytest.raises(DataError, match=r"experiments extra.*--data-dir"):
        fetch(url, SHA256)

    monkeypatch.setenv("TSVR_REF_DATA", str(tmp_path))
    names_all(lambda: fetch(url, SHA256), url, path)
    path.write_bytes(b"mine")
    assert "checksum" in names_all(lambda: fetch(url, SHA256), url, path)
    assert path.read_bytes() == b"mine"
    path.write_bytes(CONTENT)
    assert fetch(url, SHA256) == CONTENT
    monkeypatch.setenv("TSVR_REF_DATA", str(tmp_path / "elsewhere"))
    assert fetch(url, SHA256, tmp_path) == CONTENT


def names_all(attempt, url, path):
    """The error's message, which must give the address and the place for the file."""
    with pytest.raises(DataError) as error:
        attempt()
    assert url in str(error.value)
    assert str(path) in str(error.value)
    return str(error.value)


class TestDownloads:
    @pytest.fixture(autouse=True)
    def server(self, tmp_path, monkeypatch):
        pooch = pytest.importorskip("pooch")
        self.served, self.cached = tmp_path / "a.data", tmp_path / "cache" / "a.data"
        self.served.write_bytes(CONTENT)
        monkeypatch.setattr(pooch, "os_cache", lambda name: self.cached.parent)
        monkeypatch.delenv("TSVR_REF_DATA", raising=False)
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.setattr(pooch.core, "time", SimpleNamespace(sleep=lambda seconds: None))
        self.errors = errors = []  # the statuses with which to answer the next requests

        class Handler(http.server.SimpleHTTPRequestHandler):
            def do_GET(self):
                self.send_error(errors.pop()) if errors else super().do_GET()

        handler = partial(Handler, directory=tmp_path)
        self.http = http.server.HTTPServer(("127.0.0.1", 0), handler)
        threading.Thread(target=self.http.serve_forever, args=[0.01], daemon=True).start()
        self.url = f"http://127.0.0.1:{self.http.server_port}/a.data"
        yield
        self.stop()

    def stop(self):
        self.http.shutdown()
        self.http.server_close()

    def failure(self):
        return names_all(lambda: fetch(self.url, SHA256), self.url, self.cached)

    def test_a_download_is_cached(self):
        assert fetch(self.url, SHA256) == CONTENT
        self.stop()
        assert fetch(self.url, SHA256) == CONTENT

    def test_no_network(self):
        self.stop()
        assert "refused" in self.failure()

    @pytest.mark.parametrize("status", [404, 503])
    def test_a_failure_gives_the_status_after_three_attempts(self, status):
        self.errors += [status] * 4
        assert f"({status} " in self.failure() and len(self.errors) == 1

    def test_a_passing_outage_is_outlasted(self):
        self.errors += [503, 503]
        assert fetch(self.url, SHA256) == CONTENT

    def test_a_wrong_download_is_not_kept(self):
        self.served.write_bytes(b"other")
        assert "wrong checksum" in self.failure()
        assert not list(self.cached.parent.iterdir())

    def test_a_file_put_in_the_cache_is_never_overwritten(self):
        self.cached.parent.mkdir()
        self.cached.write_bytes(b"mine")
        assert "wrong checksum" in self.failure()
        assert self.cached.read_bytes() == b"mine"
