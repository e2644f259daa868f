"""The names and defaults of scikit-learn 0.19. Its algorithms are today's."""

from typing import Any, List

from tf1compat import targets
from tf1compat.name_tables import moved
from tf1compat.old_libs.tables import LibraryTable, wrapping
from tf1compat.signatures import OldSignature

_SPARSE = OldSignature(renamed={"sparse": "sparse_output"})
_ITERATIONS = OldSignature(renamed={"n_iter": "max_iter"}, defaults={"init": "random", "learning_rate": 200.0})
_MAXIMUM = OldSignature(defaults={"average_method": "max"})
_GEOMETRIC_MEAN = OldSignature(defaults={"average_method": "geometric"})


def _folds(splitter: str, labels: Any, **options: Any) -> List[tuple]:
    return list(targets.load(f"sklearn.model_selection:{splitter}")(**options).split(labels, labels))


def KFold(n: int, n_folds: int = 3, shuffle: bool = False, random_state: object = None) -> List[tuple]:
    return _folds("KFold", range(n), n_splits=n_folds, shuffle=shuffle, random_state=random_state if shuffle else None)


def StratifiedKFold(y: object, n_folds: int = 3, shuffle: bool = False, random_state: object = None) -> List[tuple]:
    return _folds(
        "StratifiedKFold", y, n_splits=n_folds, shuffle=shuffle, random_state=random_state if shuffle else None
    )


def ShuffleSplit(n: int, n_iter: int = 10, test_size: object = 0.1, **options: Any) -> List[tuple]:
    return _folds("ShuffleSplit", range(n), n_splits=n_iter, test_size=test_size, **options)


def StratifiedShuffleSplit(y: object, n_iter: int = 10, test_size: object = 0.1, **options: Any) -> List[tuple]:
    return _folds("StratifiedShuffleSplit", y, n_splits=n_iter, test_size=test_size, **options)


def linear_assignment(X: object) -> object:
    return targets.load("numpy:transpose")(targets.load("scipy.optimize:linear_sum_assignment")(X))


TABLES = [
    LibraryTable(
        only_if_missing=True,
        names={
            **moved("sklearn.cross_validation", "sklearn.model_selection", "cross_val_score train_test_split"),
            **moved(
                "sklearn.cross_validation", ".sklearn", "KFold ShuffleSplit StratifiedKFold StratifiedShuffleSplit"
            ),
            **moved("sklearn.grid_search", "sklearn.model_selection", "GridSearchCV ParameterGrid RandomizedSearchCV"),
            **moved("sklearn.datasets.samples_generator", "sklearn.datasets", "make_blobs make_circles make_moons"),
            "sklearn.externals.six": "six",
            "sklearn.utils.linear_assignment_.linear_assignment": linear_assignment,
            "sklearn.externals.joblib": "joblib",
        },
        methods={
            "sklearn.cluster:KMeans.__init__": OldSignature(defaults={"n_init": 10}),
            "sklearn.cluster:MiniBatchKMeans.__init__": OldSignature(defaults={"batch_size": 100, "n_init": 3}),
            "sklearn.ensemble:RandomForestClassifier.__init__": OldSignature(defaults={"n_estimators": 10}),
            "sklearn.ensemble:RandomForestRegressor.__init__": OldSignature(defaults={"n_estimators": 10}),
            "sklearn.model_selection:KFold.__init__": OldSignature(defaults={"n_splits": 3}),
            "sklearn.model_selection:StratifiedKFold.__init__": OldSignature(defaults={"n_splits": 3}),
            "sklearn.svm:SVC.__init__": OldSignature(defaults={"gamma": "auto"}),
            "sklearn.svm:SVR.__init__": OldSignature(defaults={"gamma": "auto"}),
        },
    ),
    LibraryTable(methods={"sklearn.preprocessing:OneHotEncoder.__init__": _SPARSE}, since="1.2"),
    LibraryTable(methods={"sklearn.manifold:TSNE.__init__": _ITERATIONS}, since="1.5"),
    wrapping("sklearn.model_selection", "cross_val_predict cross_val_score", OldSignature(defaults={"cv": 3}), "0.22"),
    wrapping("sklearn.metrics", "adjusted_mutual_info_score cluster.adjusted_mutual_info_score", _MAXIMUM, "0.22"),
    wrapping("sklearn.metrics", "normalized_mutual_info_score", _GEOMETRIC_MEAN, since="0.22"),
    wrapping("sklearn.metrics.cluster", "normalized_mutual_info_score", _GEOMETRIC_MEAN, since="0.22"),
]
