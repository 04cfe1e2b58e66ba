"""Matplotlib, drawing every column of a figure's data as a labelled line, in the three formats."""
import matplotlib.figure
import pandas as pd

NAME = "Matplotlib"


def figure(job):
    def draw():
        data = pd.read_csv(job.file).select_dtypes("number")
        picture = matplotlib.figure.Figure((6.6, 4.4), layout="constrained")
        axes = picture.subplots()
        for name in data.columns[1:]:
            axes.plot(data.iloc[:, 0], data[name])
            axes.annotate(name, (data.iloc[-1, 0], data[name].iloc[-1]))
        axes.set(xlabel="step $k$", ylabel="estimate $w_k$")
        for ending in ("svg", "png", "pdf"):
            picture.savefig(f"{job.file}.{ending}", dpi=300)
        return len(data)
    return draw
