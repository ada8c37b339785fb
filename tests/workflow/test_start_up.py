import subprocess
import sys

from support import ROOT

IMPORT_ALL = """
import runpy, sys
for script in sys.argv[1:]:
    runpy.run_path(script)
    assert "torch" not in sys.modules, script
"""


def test_no_job_that_makes_a_table_imports_torch():
    starts = ["tabulate", "describe", "judge", "measure", "fit", "count", "read", "write", "plot"]
    scripts = [file for start in starts for file in ROOT.glob(f"workflow/scripts/*/{start}_*.py")]
    assert len(scripts) > 30
    subprocess.run([sys.executable, "-c", IMPORT_ALL, *scripts], check=True)


def test_planning_imports_no_library_that_takes_seconds(fresh):
    fresh.configure({"scorecard": {"models": ["tiny"]}})
    fresh.environment["PYTHONPROFILEIMPORTTIME"] = "1"
    imported = {line.rpartition("|")[2].strip() for line in fresh.snakemake("-n").splitlines()}
    assert "rashisa.app.scorecard" in imported
    assert not imported & {"torch", "scipy.stats", "sklearn", "matplotlib"}
