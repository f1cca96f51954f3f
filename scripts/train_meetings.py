"""Trains the meeting listener's classifier: python -m scripts.train_meetings"""

from scipy.sparse import csr_matrix, vstack
from sklearn.linear_model import LogisticRegression

from notes_connector.actions.classifier import features
from notes_connector.meetings.spotting import MODEL, Spot
from scripts.train_actions import export
from scripts.training.requests import sentences_from

SENTENCES_A_PATTERN = 90


def main() -> None:
    examples = sorted(set(sentences_from(MODEL.parent / "talk.toml", "sentences", SENTENCES_A_PATTERN)))
    rows = vstack([csr_matrix(features(text)) for text, _ in examples])
    head = LogisticRegression(C=8, max_iter=1000).fit(rows, [label for _, label in examples])
    MODEL.write_bytes(export(head, Spot))
    print(f"Wrote {MODEL.name} from {len(examples)} sentences.")


if __name__ == "__main__":
    main()
