from exactfit.cli import run

run()
