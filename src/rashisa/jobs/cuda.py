"""What a machine's NVIDIA driver offers, and whether the installed torch can use it."""

import re
import shutil
import subprocess

# A driver runs every build of its own major version of CUDA, and of earlier ones.
OLDEST_BUILD = 12
OPTION = f"make install CUDA={OLDEST_BUILD}"


def nvidia_smi(*arguments: str) -> str:
    """Run nvidia-smi and return its output, which is empty if there is no working driver."""
    if not shutil.which("nvidia-smi"):
        return ""
    answer = subprocess.run(["nvidia-smi", *arguments], capture_output=True, text=True, check=False)
    return answer.stdout if answer.returncode == 0 else ""


def driver_cuda() -> str | None:
    """The newest version of CUDA that the driver supports."""
    found = re.search(r"CUDA (?:UMD )?Version\s*:\s*(\d+\.\d+)", nvidia_smi("--query"))
    return found[1] if found else None


def usable_gpus() -> list[str]:
    """The names of the GPUs that torch can really use."""
    import torch

    count = torch.cuda.device_count() if torch.cuda.is_available() else 0
    return [torch.cuda.get_device_name(index) for index in range(count)]


def why_no_gpu() -> str:
    """Explain why `usable_gpus` found no GPU on this machine."""
    import torch

    built, driver = torch.version.cuda, driver_cuda()
    if driver is None:
        return "nvidia-smi finds no NVIDIA driver on this machine."
    versions = (
        f"torch {torch.__version__} is built for {f'CUDA {built}' if built else 'CPUs alone'}, "
        f"and the driver here supports CUDA {driver}."
    )
    supported = int(driver.partition(".")[0])
    if supported < OLDEST_BUILD:
        return f"{versions} No build of this torch runs on it, so the site must update the driver."
    if not built or supported < int(built.partition(".")[0]):
        return f"{versions} `{OPTION}` installs a build that runs on it; see docs/clusters.md."
    return f"{versions} They match, so no GPU was given to this job, or the GPU is at fault."
