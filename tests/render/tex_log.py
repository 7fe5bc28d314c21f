"""What TeX's log says of a document."""

import re
import subprocess


def faults_of(source, engine, folder):
    """Compile, and list the errors, missing characters and lines more than 5 pt too wide or too tall."""
    (folder / "sample.tex").write_text(source, "utf-8")
    command = [engine, "-no-shell-escape", "-interaction=nonstopmode", "sample.tex"]
    subprocess.run(command, cwd=folder, capture_output=True, check=False)
    log = (folder / "sample.log").read_text("utf-8", "replace")
    overfull = re.finditer(r"Overfull .*\(([\d.]+)pt too.*", log)
    found = re.findall(r"^(?:! |Missing character).*", log, re.MULTILINE)
    return found + [match[0] for match in overfull if float(match[1]) > 5]
