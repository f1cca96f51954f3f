"""Trains the classifier of an item's category from models/text/words/: python -m scripts.train.category_model"""

from notes_connector.core.assets import MODELS
from scripts.train import classifiers
from scripts.train.notation import read_rules

CONFIDENT = 0.7


def main() -> None:
    rules = read_rules(MODELS / "text")
    training, held_out = (classifiers.encoded(classifiers.category_phrases(rules, held_out=h)) for h in (False, True))
    model = classifiers.fit(training, held_out, classifiers.CATEGORY_STRENGTH)
    classifiers.export_classifier(model, "category", MODELS / "category.onnx")
    chances = model.predict_proba(held_out[0])
    right, sure = chances.argmax(axis=1) == held_out[1], chances.max(axis=1) >= CONFIDENT
    print(f"{right.mean():.1%} of {len(right)} held-out items right")
    print(f"{right[sure].mean():.1%} of the {sure.mean():.1%} with a chance of {CONFIDENT} or more")


if __name__ == "__main__":
    main()
