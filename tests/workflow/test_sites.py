"""What differs between sites: locks, drivers and room for the models."""

import json
import subprocess
import sys

import pytest
import torch
from support import ROOT, serve

from rashisa.jobs import cuda, probe, run
from rashisa.jobs.errors import InputError
from rashisa.jobs.locks import locked

WITHOUT_FLOCK = """
import errno, fcntl, os

def refuse(*_):
    raise OSError(errno.{0}, os.strerror(errno.{0}))

fcntl.flock = refuse
"""


@pytest.mark.parametrize("error", ["ENOSYS", "ENOLCK"])
def test_a_file_system_without_flock_is_refused_at_the_start(fresh, error):
    (fresh / "src/sitecustomize.py").write_text(WITHOUT_FLOCK.format(error))
    assert "does not support flock" in fresh.run("negation", succeeds=False)
    assert not (fresh / "results").exists()


def test_a_node_tells_shared_locks_from_its_own_and_from_an_absent_folder(tmp_path):
    """A lock that nobody holds is what a node sees where locks are local to each node."""
    locks = [tmp_path / "held", tmp_path / "free", tmp_path / "elsewhere/lock"]
    locks[1].touch()
    with locked(locks[0]):
        line = subprocess.check_output([sys.executable, "-m", probe.__name__, "0", *locks])
    seen = json.loads(line.decode().removeprefix(probe.MARK))
    assert seen["folders"] == ["shared", "local locks", "absent"]


@pytest.mark.parametrize(
    ("built", "driver", "message"),
    [
        ("13.0", "12.4", "built for CUDA 13.0, .* supports CUDA 12.4. `make install CUDA=12`"),
        (None, "13.0", "built for CPUs alone, .* supports CUDA 13.0. `make install CUDA=12`"),
        ("13.0", "11.8", "CUDA 13.0, .* CUDA 11.8. No build"),
        ("12.6", "12.2", "They match"),
    ],
)
def test_a_job_without_a_gpu_names_both_versions_of_cuda(monkeypatch, built, driver, message):
    monkeypatch.setattr(torch.version, "cuda", built)
    monkeypatch.setattr(torch.cuda, "is_available", lambda: False)
    monkeypatch.setattr(cuda, "nvidia_smi", lambda *_: f"Driver : 550\nCUDA Version   : {driver}\n")
    monkeypatch.setattr("os.environ", {run.SCHEDULED: "1"})
    with pytest.raises(InputError, match=message), run._device(1, required=True):
        pass


def test_that_option_installs_the_pinned_torch_for_cuda_12_before_anything_else():
    command = ["make", "--dry-run", "--always-make", *cuda.OPTION.split()[1:]]
    installs = subprocess.check_output(command, cwd=ROOT, text=True)
    pinned = torch.__version__.partition("+")[0]
    assert installs.index(f"'torch=={pinned}+cu126'") < installs.index("--editable")


def test_a_run_says_how_much_goes_into_the_home_folder_before_it_fetches_a_model(fresh):
    def hub(_method, path, _body):
        files = [{"rfilename": "model.safetensors", "size": 141 * 10**9}]
        described = json.dumps({"id": "lab/large", "sha": "a" * 40, "siblings": files}).encode()
        if "/tree/" in path or "adapter" in path:
            return 404, {"X-Error-Code": "EntryNotFound"}, b""
        return 200, {"X-Repo-Commit": "a" * 40, "ETag": '"1"'}, described

    fresh.configure({"models": {"tiny": {"source": "lab/large"}}})
    fresh.environment = {k: v for k, v in fresh.environment.items() if not k.startswith("HF_")}
    with serve(hub) as url:
        home = {"HOME": str(fresh / "home"), "XDG_CACHE_HOME": str(fresh / "home/.cache")}
        fresh.environment |= home | {"HF_ENDPOINT": url}
        output = fresh.run("results/demo/data/models/tiny.json", succeeds=False)
    before = output.partition("rule fetch_model")[0]
    assert "home/.cache/huggingface/hub: 141.0 GB to fetch" in before
    assert "export HF_HUB_CACHE=" in before
