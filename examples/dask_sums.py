"""An exact fit of a table that is never in one place: each Dask worker sums its own chunks."""

import dask
import numpy as np
from dask.distributed import Client, LocalCluster

import exactfit

MODEL = "y = a + b*x + c*x^2"


def chunk(index, rows):
    """Stands for reading one file of a large data set."""
    random = np.random.default_rng(index)
    x = np.round(random.uniform(0, 10, rows), 4)
    return {"x": x, "y": np.round(3 + 2 * x - 0.1 * x**2 + random.normal(size=rows), 4)}


def fit_on_cluster(chunks, rows):
    parts = [dask.delayed(exactfit.sums)(MODEL, dask.delayed(chunk)(index, rows)) for index in range(chunks)]
    cluster = LocalCluster(n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None)
    with cluster, Client(cluster):
        return dask.delayed(sum)(parts).compute().solve()


if __name__ == "__main__":
    print(fit_on_cluster(chunks=20, rows=500_000))
