"""Choosing what to install for a project, from its imports, its pins and its date."""

import sys
import sysconfig
from dataclasses import dataclass, field
from pathlib import Path
from typing import Dict, List, Optional, Set

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name
from packaging.version import Version as Release

from tf1compat.setup.declared import declared_requirements
from tf1compat.source.files import project_folders
from tf1compat.source.project import ProjectSource
from tf1compat.source.python2.names import REMOVED_MODULES, RENAMED_MODULES
from tf1compat.source.releases import CURRENT_LIBRARIES, OLD_IF_PINNED, OLD_LIBRARIES, OldLibrary
from tf1compat.versions import Version

#: What comes with tf1compat, and the distribution of each in an old Python.
_INCLUDED = {
    **{"PIL": "pillow", "absl": "absl-py", "h5py": "h5py<3", "six": "six", "tqdm": "tqdm", "wrapt": "wrapt"},
    **dict.fromkeys(("distutils", "google", "keras_applications", "keras_preprocessing", "numpy", "packaging"), ""),
    **dict.fromkeys(("imp", "pkg_resources", "pytest", "setuptools", "tensorflow", "tf1compat", "tf_slim"), ""),
}
# Keras 2.2 came out in the time of this TensorFlow.
_KERAS_2_2 = Version(1, 9)


@dataclass
class Plan:
    #: Requirements that are resolved together with TensorFlow.
    current: List[str] = field(default_factory=list)
    #: Releases that are installed apart, without their dependencies.
    old: List[str] = field(default_factory=list)
    #: What the project declares besides. Each has its pin first and then its name, for a pin that no longer installs.
    declared: List[List[str]] = field(default_factory=list)
    #: The imports for which neither the project nor our table names a package.
    unknown: List[str] = field(default_factory=list)


def plan_for(project: ProjectSource, folder: Path) -> Plan:
    """Return what to install beside today's TensorFlow."""
    declared, plan = _declared(folder), Plan()
    old = {**OLD_LIBRARIES, **{name: it for name, it in OLD_IF_PINNED.items() if _is_pinned_old(it, declared)}}
    for package in sorted(_with_needs(_imported_packages(project), old) - _INCLUDED.keys()):
        if package in old:
            library = old[package]
            plan.old.append(_release_of(library, declared.get(library.distribution), project.origin.version))
        elif package in CURRENT_LIBRARIES:
            plan.current += CURRENT_LIBRARIES[package].split()
        else:
            _add_declared(plan, package, declared)
    plan.current = list(dict.fromkeys(plan.current))
    return plan


def plan_for_old_tensorflow(project: ProjectSource, folder: Path) -> Plan:
    """Return what to install in an old Python, for the real TensorFlow that the project was written for."""
    declared, version = _declared(folder), project.origin.version
    limits = ["protobuf<3.18" if project.origin.is_python2 else "protobuf<3.20", "gast==0.2.2"]
    plan = Plan([f"tensorflow=={version}.*", *limits, "numpy<1.19" if version >= Version(1, 15) else "numpy<1.17"])
    packages = _with_needs(_imported_packages(project), OLD_LIBRARIES)
    for package in sorted(packages | ({"h5py"} if "keras" in packages else set())):
        library = OLD_LIBRARIES.get(package)
        if library:
            plan.old.append(_release_of(library, declared.get(library.distribution), version))
        elif package in CURRENT_LIBRARIES or _INCLUDED.get(package):
            requirement = _INCLUDED.get(package) or _distribution_of(package)
            pinned = declared.get(canonicalize_name(Requirement(requirement).name))
            plan.declared.append([*([str(pinned)] if pinned and pinned.specifier else []), requirement])
        elif package not in _INCLUDED:
            _add_declared(plan, package, declared)
    if "keras" in packages:
        plan.old += ["keras-applications==1.0.8", "keras-preprocessing==1.1.2"]
    return plan


def _declared(folder: Path) -> Dict[str, Requirement]:
    known = list(map(_distribution_of, CURRENT_LIBRARIES))
    known += (library.distribution for library in OLD_LIBRARIES.values())
    return declared_requirements(project_folders(folder), known)


def _imported_packages(project: ProjectSource) -> Set[str]:
    names = {use.path.partition(".")[0] for module in project.modules for use in module.uses if use.is_import}
    return {name for name in names - project.local_names if not _is_standard(name)}


def _with_needs(packages: Set[str], old: Dict[str, OldLibrary]) -> Set[str]:
    needs = {name for package in packages & old.keys() for name in old[package].needs.split()}
    return packages if needs <= packages else _with_needs(packages | needs, old)


def _distribution_of(package: str) -> str:
    return Requirement(CURRENT_LIBRARIES[package].split()[0]).name


def _is_pinned_old(library: OldLibrary, declared: Dict[str, Requirement]) -> bool:
    pin = declared.get(library.distribution)
    return pin is not None and library.releases[0] in pin.specifier and library.too_new not in pin.specifier


def _is_standard(name: str) -> bool:
    library = Path(sysconfig.get_path("stdlib"))
    is_there = (
        any(library.glob(f"{name}.py")) or (library / name).is_dir() or any(library.glob(f"lib-dynload/{name}.*"))
    )
    return is_there or name in (*sys.builtin_module_names, *RENAMED_MODULES, *REMOVED_MODULES)


def _release_of(library: OldLibrary, pin: Optional[Requirement], tensorflow: Version) -> str:
    """Return the release that the project names, if old code can use it, or else the likeliest that it admits."""
    exact = [clause.version for clause in (pin.specifier if pin else ()) if clause.operator == "=="]
    releases = list(library.releases)
    if library.distribution == "keras":
        releases[:0] = [release for release in exact if "*" not in release] + ["2.1.6"] * (tensorflow < _KERAS_2_2)
    usable = [release for release in releases if Release(release) < Release(library.too_new)]
    admitted = [release for release in usable if pin is None or release in pin.specifier]
    nearest = [release for release in usable if exact and release.split(".")[:2] == exact[0].split(".")[:2]]
    return f"{library.distribution}=={(admitted or nearest or usable)[0]}"


def _add_declared(plan: Plan, package: str, declared: Dict[str, Requirement]) -> None:
    """Add the declared distribution that has this package's name, perhaps with a word such as "python" beside it."""
    wanted = canonicalize_name(package)
    names = [wanted, f"python-{wanted}", f"{wanted}-python", f"py{wanted}", f"{wanted}-py", f"{wanted}2"]
    found = next((declared[name] for name in names if name in declared), None)
    if found is None:
        plan.unknown.append(package)
    else:
        plan.declared.append(list(dict.fromkeys([f"{found.name}{found.specifier}", found.name])))
