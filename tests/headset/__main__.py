"""`./run test-headset [PYTEST ARGS]`. See docs/virtual-headset.md."""

import os
import shutil
import sys

import pytest

from tests.headset import host


class Tally:
    """A check whose guest could not be built or booted counts as failed."""

    def __init__(self):
        self.ran, self.failed = set(), set()

    def pytest_collectreport(self, report):
        if report.failed:
            self.failed.add(report.nodeid)
            print(report.longreprtext)  # now, since the end can be half an hour away

    def pytest_runtest_logreport(self, report):
        self.pytest_collectreport(report)
        if report.when == "call" and report.passed:
            self.ran.add(report.nodeid)


if os.geteuid():
    sys.exit("Building the guest needs root: sudo ./run test-headset")
shutil.rmtree(host.LOGS, ignore_errors=True)
host.LOGS.mkdir(parents=True)
tally = Tally()
# The files are not called test_*.py, so the quick suite leaves them alone.
options = [
    "-o",
    "python_files=checks/*.py",
    "-o",
    "python_functions=check_*",
    "-vs",
    "--tb=short",
    "--no-summary",
]
status = pytest.main([str(host.HERE / "checks"), *options, *sys.argv[1:]], [tally])
print(f"{len(tally.ran - tally.failed)} checks passed, {len(tally.failed)} failed")
sys.exit(status)
