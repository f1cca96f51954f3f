"""The two scikit-learn classifiers, and that ONNX gives what scikit-learn does."""

import numpy as np
import onnx
import pytest
from sklearn.linear_model import LogisticRegression

from notes_connector.core.assets import MODELS
from notes_connector.parse.categories import categorise
from notes_connector.parse.classifier import Classifier
from notes_connector.parse.labels import Category, Intent
from notes_connector.parse.tuned_encoder import TunedEncoder
from scripts.train import classifiers

SENTENCES = {
    Intent.FACT: ("Ann likes tea", "Bo is a nurse", "my sister lives in Leeds"),
    Intent.ASK_WHETHER: ("does Ann like tea", "is Bo allergic to nuts", "does Cy still smoke"),
    Intent.REMINDER_ADD: (
        "remind me at six to ring Bo",
        "remind me tomorrow about the bins",
        "set a reminder for noon",
    ),
}


@pytest.fixture(scope="module")
def routed():
    encoder = TunedEncoder(MODELS / "parser.onnx")
    texts = [text for texts in SENTENCES.values() for text in texts]
    vectors = np.array([encoder.run(text, frozenset())[1]["states"][1:-1].mean(axis=0) for text in texts])
    return vectors, np.repeat(range(len(SENTENCES)), 3)


def assert_same_outputs(model, path, labels, vectors):
    exported = Classifier(path, labels)
    outputs = [[exported.probabilities(vector)[label] for label in labels] for vector in vectors]
    np.testing.assert_allclose(outputs, model.predict_proba(vectors), atol=1e-5)


def test_an_exported_router_equals_scikit_learn(routed, tmp_path):
    router = classifiers.fit(routed, routed, 1.0)
    classifiers.export_classifier(router, "router", tmp_path / "router.onnx")
    assert_same_outputs(router, tmp_path / "router.onnx", tuple(SENTENCES), routed[0])


def test_the_shipped_router_equals_scikit_learn_with_its_weights(routed):
    vectors, kinds = routed
    node = next(node for node in onnx.load(MODELS / "router.onnx").graph.node if node.op_type == "LinearClassifier")
    weights = {attribute.name: np.array(attribute.floats) for attribute in node.attribute}
    router = LogisticRegression()
    router.classes_ = np.array(Intent)
    router.coef_, router.intercept_ = weights["coefficients"].reshape(len(Intent), -1), weights["intercepts"]
    assert_same_outputs(router, MODELS / "router.onnx", tuple(Intent), vectors)
    assert router.predict(vectors).tolist() == [list(SENTENCES)[kind] for kind in kinds]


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
