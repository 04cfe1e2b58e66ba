"""pandas, for reading files."""
import pandas as pd

NAME = "pandas"


def column_mean(job):
    return lambda: pd.read_csv(job.file)["x"].mean()


def read(job):
    return lambda: pd.read_csv(job.file)["state"].nunique()
