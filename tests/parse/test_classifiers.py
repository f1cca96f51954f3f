"""The two scikit-learn classifiers, and that ONNX gives what scikit-learn does."""

import numpy as np
import onnx
import pytest
from notes_connector.parse.tagger import Tagger
from notes_connector.parse.tagger_labels import ROUTES
from sklearn.linear_model import LogisticRegression

from notes_connector.core.assets import MODELS
from notes_connector.parse.categories import categorise
from notes_connector.parse.classifier import Classifier
from notes_connector.parse.labels import Category
from scripts.train import classifiers

SENTENCES = [
    *("Ann likes tea", "the key is in the drawer", "undo that"),
    *("does Ann like tea", "where is the key", "who likes tea"),
    *("email Ann that I'm late", "remind me at six", "am I free on Monday"),
    *("lights off", "what's the weather", "thanks"),
]


@pytest.fixture
def routed():
    tagger = Tagger(MODELS / "tagger.onnx")
    return np.array([tagger.tag(text, set()).vector for text in SENTENCES]), np.repeat(range(len(ROUTES)), 3)


def assert_same_outputs(model, path, labels, vectors):
    exported = Classifier(path, labels)
    outputs = [[exported.probabilities(vector)[label] for label in labels] for vector in vectors]
    np.testing.assert_allclose(outputs, model.predict_proba(vectors), atol=1e-5)


def test_an_exported_router_equals_scikit_learn(routed, tmp_path):
    router = classifiers.fit(routed, routed, classifiers.ROUTER_STRENGTH)
    classifiers.export_classifier(router, "router", tmp_path / "router.onnx")
    assert_same_outputs(router, tmp_path / "router.onnx", ROUTES, routed[0])


def test_the_shipped_router_equals_scikit_learn_with_its_weights(routed):
    vectors, routes = routed
    node = next(node for node in onnx.load(MODELS / "router.onnx").graph.node if node.op_type == "LinearClassifier")
    weights = {attribute.name: np.array(attribute.floats) for attribute in node.attribute}
    router = LogisticRegression().fit(vectors, routes)
    router.coef_, router.intercept_ = weights["coefficients"].reshape(len(ROUTES), -1), weights["intercepts"]
    assert_same_outputs(router, MODELS / "router.onnx", ROUTES, vectors)
    assert router.predict(vectors).tolist() == routes.tolist()


@pytest.mark.parametrize(
    ("item", "context", "category"),
    [
        ("Swiss cheese", "", Category.FOOD),
        ("elderflower cordial", "", Category.FOOD),
        ("Mongolian folk songs", "", Category.MUSIC),
        ("submarine films", "", Category.MEDIA),
        ("the smell of toast", "", Category.SMELLS),
        ("kite flying", "", Category.OTHER),
        ("crowded house", "", Category.MUSIC),
        ("Bobs Burgers", "", Category.MEDIA),
        ("Cake", "band", Category.MUSIC),
        ("Chicago", "film", Category.MEDIA),
    ],
)
def test_categories(item, context, category):
    assert next(iter(categorise(item, context))) is category


def test_the_models_folder_is_at_most_25_megabytes():
    assert sum(path.stat().st_size for path in MODELS.rglob("*") if path.is_file()) <= 25_000_000
