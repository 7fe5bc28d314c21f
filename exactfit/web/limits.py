"""What the page, its server and its workers all hold to."""

from exactfit.i18n import _

MOST_BYTES = 16 * 2**20  # of a request, in which a file takes a third more than on disk
MOST_SECONDS = 60  # of one job

TOO_LARGE = _(
    "The page takes up to {size} MiB of data. The command takes more.", size=MOST_BYTES * 3 // 4 >> 20
)

POLICY = (
    "default-src 'none'; script-src 'self' 'wasm-unsafe-eval'; worker-src 'self'; connect-src 'self'; "
    "style-src 'self'; font-src 'self'; img-src 'self'; base-uri 'none'; form-action 'none'"
)
