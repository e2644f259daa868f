"""The report of `compare` as a plot."""

from pathlib import Path

from tf1compat.errors import InstallationError, UsageError
from tf1compat.recording.report import CompareReport

#: The title by which an earlier plot is recognised, and the types of file that can have a title.
PLOT_MARK = b"Drawn by tf1compat compare"
_TITLED_TYPES = (".png", ".svg", ".pdf")
_CURVES_SHOWN = 4


class Plot:
    """A figure. It is made before the script runs, so that a missing library or a bad file type shows at once."""

    def __init__(self, name: str) -> None:
        try:
            from matplotlib.figure import Figure
        except ImportError:
            raise InstallationError("--plot needs matplotlib: pip install 'tf1compat[plot]'") from None
        self._figure = Figure(figsize=(8, 7), constrained_layout=True)
        known = self._figure.canvas.get_supported_filetypes()
        if Path(name).suffix[1:].lower() not in known:
            raise UsageError(f"cannot plot to {name}: end the name in one of .{', .'.join(known)}")

    def save(self, report: CompareReport, path: Path) -> None:
        """Draw the scalar fetches of both runs above the errors of each step, and write the file."""
        curves, errors = self._figure.subplots(2, 1, sharex=True)
        longest = sorted(report.curves.items(), key=lambda item: -len(item[1]))[:_CURVES_SHOWN]
        for index, (label, points) in enumerate(longest):
            steps, recorded, here = zip(*points)
            curves.plot(steps, recorded, f"C{index}", linewidth=4, alpha=0.3, label=f"{label}, recorded")
            curves.plot(steps, here, f"C{index}.-", linewidth=1, markersize=2, label=f"{label}, here")
        curves.set(title=f"tf1compat compare: {report.verdict}", ylabel="scalar fetches")
        for series, label in ((report.errors, "largest error in the step"), (report.drift, "drift of the variables")):
            errors.plot(list(series), list(series.values()), ".-", linewidth=1, markersize=3, label=label)
        if report.differences:
            errors.axvline(report.differences[0].step, color="red", linestyle="--", label="first difference")
        errors.set_yscale("symlog", linthresh=1e-9)
        errors.set(xlabel="step", ylabel="relative error", ylim=(0, None))
        for axes in (curves, errors) if longest else (errors,):
            axes.legend(fontsize="small")
        metadata = {"Title": PLOT_MARK.decode()} if path.suffix.lower() in _TITLED_TYPES else None
        self._figure.savefig(path, metadata=metadata)
