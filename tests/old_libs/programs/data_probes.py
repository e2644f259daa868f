"""Calls whose results have changed since pandas 0.24, scikit-learn 0.19 and networkx 1.11."""

import networkx as nx
import numpy as np
import pandas as pd
from sklearn import base, cluster, ensemble, metrics, model_selection, svm

FEATURES = 3 * np.random.RandomState(0).randn(30, 3)
LABELS = (FEATURES[:, :2] > 0).sum(axis=1)


def one_hot_columns():
    table = pd.DataFrame({"size": [1.5, 2], "kind": ["a", "b"]})
    return pd.get_dummies(table).values, pd.get_dummies(table["kind"], dtype=int).values


def replacing_in_strings():
    strings = pd.Series(["a.b!", "c"]).str
    return [
        replaced.tolist()
        for replaced in (strings.replace(r"\W", ""), strings.replace(".", ""), strings.replace("a.", "", regex=False))
    ]


def writing_to_a_matrix():
    matrix = pd.DataFrame({"a": [1, 2]}).as_matrix()
    matrix[0] = 5
    return matrix


def numpy_functions_given_to_pandas():
    table = pd.DataFrame({"key": [1, 1, 2], "size": [1.5, 2, 3]})
    return table.groupby("key").agg(np.mean).values, table.apply(np.sum).values, np.ceil(table["key"]).values


def mutual_information():
    scores = metrics.normalized_mutual_info_score, metrics.cluster.adjusted_mutual_info_score
    return [float(score(LABELS, LABELS // 2)) for score in scores]


def defaults_of_estimators():
    forests = ensemble.RandomForestClassifier(), ensemble.RandomForestRegressor(7)
    means = base.clone(cluster.KMeans(3)), cluster.KMeans(n_init=2), cluster.MiniBatchKMeans()
    return [forest.n_estimators for forest in forests], [each.n_init for each in means], means[2].batch_size


def support_vectors():
    return svm.SVC().fit(FEATURES, LABELS > 0).decision_function(FEATURES[:3]).round(2)


def folds():
    scores = model_selection.cross_val_score(svm.SVR(), FEATURES, LABELS).round(2)
    return scores, [len(test) for _, test in model_selection.KFold().split(FEATURES)]


def matrices_of_graphs():
    graph = nx.path_graph(3)
    adjacency, laplacian, dense = nx.adjacency_matrix(graph), nx.laplacian_matrix(graph), nx.to_numpy_matrix(graph)
    return (adjacency * adjacency).toarray(), laplacian.sum(1), dense * dense, nx.to_scipy_sparse_matrix(graph)[0].shape


def graphs_of_matrices():
    graphs = nx.from_numpy_matrix(np.eye(2)), nx.from_scipy_sparse_matrix(nx.adjacency_matrix(nx.path_graph(4)))
    return [(graph.number_of_edges(), graph.node[0]) for graph in graphs]
