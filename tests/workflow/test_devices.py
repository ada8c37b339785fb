import os
import subprocess
import sys
from contextlib import contextmanager

HOLD = """
import os, sys
from rashisa.jobs.devices import reserve_gpus
print("asking", flush=True)
with reserve_gpus(int(sys.argv[1])):
    print(os.environ["CUDA_VISIBLE_DEVICES"], flush=True)
    sys.stdin.read()
"""


@contextmanager
def job(tmp_path, gpus, visible="3,5"):
    environment = os.environ | {"CUDA_VISIBLE_DEVICES": visible, "TMPDIR": str(tmp_path)}
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen(
        [sys.executable, "-c", HOLD, str(gpus)], env=environment, **pipes
    ) as process:
        try:
            assert process.stdout.readline() == "asking\n"
            yield process
        finally:
            process.kill()


def given_to(process):
    return process.stdout.readline().strip()


def test_concurrent_jobs_get_their_own_gpus_and_a_killed_job_frees_its_one(tmp_path):
    with job(tmp_path, 1) as first, job(tmp_path, 1) as second:
        held = [given_to(first), given_to(second)]
        assert sorted(held) == ["3", "5"]
        with job(tmp_path, 0) as cpu_only, job(tmp_path, 1) as third:
            assert given_to(cpu_only) == ""
            second.kill()
            assert given_to(third) == held[1]


def test_a_job_gets_what_the_machine_has(tmp_path):
    with job(tmp_path, 4) as large, job(tmp_path, 1, visible="") as without:
        assert (given_to(large), given_to(without)) == ("3,5", "")
