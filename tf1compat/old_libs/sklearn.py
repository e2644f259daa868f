"""The names and defaults of scikit-learn 0.19. Its algorithms are today's."""

from tf1compat.old_libs.tables import LibraryTable, wrapping
from tf1compat.signatures import OldSignature

_MAXIMUM = OldSignature(defaults={"average_method": "max"})
_GEOMETRIC_MEAN = OldSignature(defaults={"average_method": "geometric"})

TABLES = [
    LibraryTable(
        only_if_missing=True,
        names={
            "sklearn.cross_validation.train_test_split": "sklearn.model_selection:train_test_split",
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
    wrapping("sklearn.model_selection", "cross_val_predict cross_val_score", OldSignature(defaults={"cv": 3}), "0.22"),
    wrapping("sklearn.metrics", "adjusted_mutual_info_score cluster.adjusted_mutual_info_score", _MAXIMUM, "0.22"),
    wrapping("sklearn.metrics", "normalized_mutual_info_score", _GEOMETRIC_MEAN, since="0.22"),
    wrapping("sklearn.metrics.cluster", "normalized_mutual_info_score", _GEOMETRIC_MEAN, since="0.22"),
]
