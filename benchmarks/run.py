"""Run each benchmark in a process of its own. With a GPU, those that use one run on it."""

import argparse
import shutil
import subprocess
import sys
from pathlib import Path

import torch

ANY_DEVICE = ["pairs", "labels", "dpo", "sft", "syntax", "generation"]
CPU_ONLY = ["bert", "mixed", "cues", "precision", "stages"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help=f"among {', '.join(ANY_DEVICE + CPU_ONLY)}")
    on_gpu, failed = torch.cuda.is_available(), []
    print(torch.cuda.get_device_name() if on_gpu else "CPU", "with torch", torch.__version__)
    for name in parser.parse_args().names or ANY_DEVICE + CPU_ONLY * (not on_gpu):
        print(f"\n== {name}", flush=True)
        if name == "mixed" and not shutil.which("Rscript"):
            print("Not run: it needs Rscript with lme4.")
        elif subprocess.call([sys.executable, Path(__file__).with_name(f"{name}.py")]):
            failed.append(name)
    sys.exit(f"Failed: {', '.join(failed)}" if failed else 0)


if __name__ == "__main__":
    main()
