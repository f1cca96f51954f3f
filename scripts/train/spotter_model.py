"""Trains the meeting listener's spotter from models/meetings/talk/: python -m scripts.train.spotter_model"""

import argparse
from itertools import islice
from pathlib import Path

import torch
from torch import Tensor

from notes_connector.core.encoder import shared_encoder
from notes_connector.meetings.spotter import MODEL, Spot, Spotter
from scripts.train import meeting_talk, network, tuning

OUTPUTS = {"intents": len(Spot), "gist": 2}
BATCHES, BATCH, RATE = 3400, 24, 1.6e-4


class WholeSentence(network.Deployed):
    """Gives the mean of the states, and the chance of each kind, in place of a row for each token."""

    def forward(self, words: Tensor, traits: Tensor) -> tuple[Tensor, ...]:
        states, kinds, gist = super().forward(words, traits)
        return states.mean(0), kinds.mean(0).softmax(-1), gist


def train(target: Path, batches: int, device: str) -> None:
    tokenizer, speaker = shared_encoder().tokenizer, meeting_talk.Speaker(seed=0)
    torch.manual_seed(0)
    model = network.pretrained(OUTPUTS)
    sentences = islice(speaker.endlessly(meeting_talk.written(held_out=False)), batches * BATCH)
    tuning.tune(model, [meeting_talk.targets_of(said, tokenizer) for said in sentences], BATCH, RATE, device)
    held_out = [speaker.roughened(said) for said in meeting_talk.written(held_out=True) * 3]
    scores, labels = tuning.gathered(model, [meeting_talk.targets_of(said, tokenizer) for said in held_out], device)
    temperatures = {head: tuning.temperature(scores[head], labels[head]) for head in OUTPUTS}
    tuning.export(WholeSentence(model.cpu(), temperatures, ["intents"]), target)


def measure(model: Path) -> None:
    spotter, speaker = Spotter(model), meeting_talk.Speaker(seed=1)
    sentences = [speaker.named(said) for said in meeting_talk.written(held_out=True)]
    for kind in Spot:
        texts = [said.parts for said in sentences if said.kind is kind]
        readings = [spotter.read("".join(parts)) for parts in texts]
        right = sum(reading.kind is kind for reading in readings)
        exact = sum(reading.gist == gist for reading, (_, gist, _) in zip(readings, texts, strict=True))
        print(f"{kind:9} {right} of {len(texts)} held out" + (f", gist exact in {exact}" * (kind is not Spot.NOTHING)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", type=Path, default=MODEL, help="where the model is written and read")
    parser.add_argument("--batches", type=int, default=BATCHES, help="0 only measures")
    parser.add_argument("--device", default="cpu", choices=["cpu", "cuda"])
    options = parser.parse_args()
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    if options.batches:
        train(options.model, options.batches, options.device)
    measure(options.model)


if __name__ == "__main__":
    main()
