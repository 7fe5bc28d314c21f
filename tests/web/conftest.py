import re
import subprocess
import sys

import pytest


@pytest.fixture(scope="session")
def server():
    """The process of `exactfit web`, with the page's `address`."""
    command = [sys.executable, "-m", "exactfit", "web", "--port", "0", "--no-open"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        process.address = re.search(r"http\S+", process.stdout.readline())[0]
        yield process
        process.kill()
