"""Matplotlib as it was in version 2.2."""

import functools
import math
import operator
from typing import Any, Mapping

from tf1compat import targets
from tf1compat.aliases import Function
from tf1compat.name_tables import moved
from tf1compat.old_libs.tables import LibraryTable
from tf1compat.signatures import OldSignature

_LOST_SETTINGS = ("text.latex.unicode", "text.latex.preview", "savefig.frameon", "axes.hold", "backend.qt4")
_COLORMAPS = {"spectral": "nipy_spectral", "Vega10": "tab10", "Vega20": "tab20"}


def _nothing(*args: Any, **kwargs: Any) -> None:
    """Stand for a switch that is now always on."""


def _set_setting(real: Function, settings: Any, key: str, value: Any) -> None:
    if key.endswith(".preamble") and isinstance(value, (list, tuple)):
        value = "\n".join(value)
    if key == "axes.color_cycle":
        key, value = "axes.prop_cycle", targets.load("cycler:cycler")(color=value)
    if key not in _LOST_SETTINGS:
        real(settings, {"text.fontsize": "font.size"}.get(key, key), value)


def _update_settings(real: Function, settings: Any, changes: Mapping[str, object] = {}, **more: object) -> None:
    for key, value in dict(changes, **more).items():
        _set_setting(type(settings).__setitem__, settings, key, value)


def _rc(real: Function, group: str, **changes: object) -> None:
    if "preamble" in changes or any(f"{group}.{key}" in _LOST_SETTINGS for key in changes):
        _update_settings(
            real, targets.load("matplotlib:rcParams"), {f"{group}.{key}": it for key, it in changes.items()}
        )
    else:
        real(group, **changes)


def _use_style(real: Function, style: object) -> None:
    is_seaborn = isinstance(style, str) and style.startswith("seaborn") and "v0_8" not in style
    real(str(style).replace("seaborn", "seaborn-v0_8") if is_seaborn else style)


def get_cmap(name: Any = None, lut: Any = None) -> object:
    return targets.load("matplotlib.pyplot:get_cmap")(
        _COLORMAPS.get(name, name) if isinstance(name, str) else name, lut
    )


def register_cmap(name: Any = None, cmap: object = None) -> None:
    targets.load("matplotlib:colormaps").register(cmap, name=name, force=True)


def normpdf(x: Any, mean: float, sigma: float) -> object:
    return math.e ** (-0.5 * ((x - mean) / sigma) ** 2) / (math.sqrt(2 * math.pi) * sigma)


def bivariate_normal(
    X: Any, Y: Any, sigmax: float = 1, sigmay: float = 1, mux: float = 0, muy: float = 0, sigmaxy: float = 0
) -> object:
    x, y, rho = (X - mux) / sigmax, (Y - muy) / sigmay, sigmaxy / (sigmax * sigmay)
    volume = 2 * math.pi * sigmax * sigmay * math.sqrt(1 - rho**2)
    return math.e ** (-(x**2 + y**2 - 2 * rho * x * y) / (2 * (1 - rho**2))) / volume


def _with_whole_grid(real: Function, *args: Any, **kwargs: Any) -> object:
    """Take the counts of a grid of subplots as floats, and its three digits as text."""
    whole = (int(arg) if isinstance(arg, float) or (isinstance(arg, str) and arg.isdigit()) else arg for arg in args)
    return OldSignature(renamed={"axisbg": "facecolor"})(real, *whole, **kwargs)


def _current_axes(real: Function, *figure: Any, **kwargs: Any) -> object:
    """Make new axes if the present ones lack the projection that is asked for."""
    if not kwargs:
        return real(*figure)
    owner = figure[0] if figure else targets.load("matplotlib.pyplot:gcf")()
    fits = owner.axes and owner.gca().name == kwargs.get("projection")
    return real(*figure) if fits else owner.add_subplot(**kwargs)


def _with_switches(real: Function, *args: Any, **kwargs: Any) -> object:
    """Read "on" and "off" as truth values. Today both count as true."""
    switches = {"on": True, "off": False}
    return real(*args, **{key: switches.get(it, it) if isinstance(it, str) else it for key, it in kwargs.items()})


def _adjustable(real: Function, axes: object, adjustable: str, *args: Any, **kwargs: Any) -> None:
    real(axes, adjustable.replace("box-forced", "box"), *args, **kwargs)


def _axes_3d(real: Function, axes: object, figure: Any, *args: Any, **kwargs: Any) -> None:
    """Add the axes to their figure."""
    real(axes, figure, *args, **kwargs)
    figure.add_axes(axes)


def _rgb_bytes(canvas: Any) -> bytes:
    return targets.load("numpy:asarray")(canvas.buffer_rgba())[..., :3].tobytes()


_HISTOGRAM = OldSignature(renamed={"normed": "density"}, ignored="hold")
_SCALE = OldSignature(
    renamed={
        f"{old}{axis}": new
        for old, new in (("base", "base"), ("nonpos", "nonpositive"), ("subs", "subs"))
        for axis in "xy"
    }
)
_SAVE = OldSignature(ignored="frameon papertype figsize quality optimize progressive")
#: These are both functions of pyplot and methods of Axes.
_DRAWING = {
    **dict.fromkeys(("hist", "hist2d"), _HISTOGRAM),
    **dict.fromkeys(("loglog", "semilogx", "semilogy"), _SCALE),
    "annotate": OldSignature(renamed={"s": "text"}),
    "bar": OldSignature(renamed={"left": "x"}),
    "grid": OldSignature(renamed={"b": "visible"}),
    "imshow": OldSignature(ignored="shape imlim hold"),
    "stem": OldSignature(ignored="use_line_collection"),
    "tick_params": _with_switches,
}

TABLES = [
    LibraryTable(
        only_if_missing=True,
        names={
            **moved("matplotlib.cm", ".matplotlib", "get_cmap register_cmap"),
            **moved("matplotlib.cm", "matplotlib.cm", " ".join(f"{old}={new}" for old, new in _COLORMAPS.items())),
            **moved("matplotlib.mlab", ".matplotlib", "bivariate_normal normpdf"),
            "matplotlib.pyplot.hold": _nothing,
            "matplotlib.pyplot.register_cmap": register_cmap,
        },
        modules={"matplotlib.pyplot.cm": ["matplotlib.cm"]},
        wrappers={
            **{f"matplotlib.pyplot.{name}": wrapper for name, wrapper in _DRAWING.items()},
            **dict.fromkeys(("matplotlib.pyplot.subplot", "matplotlib.pyplot.subplots"), _with_whole_grid),
            **dict.fromkeys(("matplotlib.pyplot.xscale", "matplotlib.pyplot.yscale"), _SCALE),
            **dict.fromkeys(("matplotlib.rc", "matplotlib.pyplot.rc"), _rc),
            "matplotlib.pyplot.gca": _current_axes,
            "matplotlib.pyplot.get_cmap": lambda _, *args, **kwargs: get_cmap(*args, **kwargs),
            "matplotlib.pyplot.savefig": _SAVE,
            "matplotlib.style.use": _use_style,
            "matplotlib.use": OldSignature("_ warn force", ignored="warn"),
        },
        methods={
            **{f"matplotlib.axes:Axes.{name}": wrapper for name, wrapper in _DRAWING.items()},
            **dict.fromkeys(("matplotlib.axes:Axes.set_xscale", "matplotlib.axes:Axes.set_yscale"), _SCALE),
            "matplotlib.axes:Axes.set_adjustable": _adjustable,
            "matplotlib.figure:Figure.add_subplot": _with_whole_grid,
            "matplotlib.figure:Figure.gca": _current_axes,
            "matplotlib.figure:Figure.savefig": _SAVE,
            "matplotlib:RcParams.__setitem__": _set_setting,
            "matplotlib:RcParams.update": _update_settings,
            "mpl_toolkits.mplot3d:Axes3D.__init__": _axes_3d,
        },
        attributes={
            "matplotlib.axes:Axes.hold": lambda axes: _nothing,
            "matplotlib.axes:Axes.set_axis_bgcolor": lambda axes: axes.set_facecolor,
            "matplotlib.axes:Axes.set_color_cycle": lambda axes: lambda colors: axes.set_prop_cycle(color=colors),
            "matplotlib.axis:Tick.label": lambda tick: tick.label1,
            "matplotlib.backend_bases:FigureCanvasBase.set_window_title": lambda canvas: (
                canvas.manager.set_window_title
            ),
            "matplotlib.backend_bases:FigureCanvasBase.tostring_rgb": lambda canvas: functools.partial(
                _rgb_bytes, canvas
            ),
            **{f"mpl_toolkits.mplot3d:Axes3D.w_{axis}axis": operator.attrgetter(f"{axis}axis") for axis in "xyz"},
        },
    ),
    LibraryTable(modules={"matplotlib.pyplot.style": ["matplotlib.style"]}),
]
