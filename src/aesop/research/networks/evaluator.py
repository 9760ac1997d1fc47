"""A contrastive evaluator: captions and the camera or motion that they describe, embedded in one space."""

import torch
import torch.nn.functional as F
from torch import Tensor, nn

GRAMS = 2**14  # rows of the table that pieces of words are hashed into
EMBEDDING = 32
_GRAM_WIDTH, _BIN_WIDTH, _WIDTH = 64, 64, 256
_TEMPERATURE = 0.1
_DROPOUT = 0.1


class Evaluator(nn.Module):
    """It shares no weights with a model under test, its text encoder included."""

    mean: Tensor
    scale: Tensor

    def __init__(self, bins: int, features: int) -> None:
        super().__init__()
        self.register_buffer("mean", torch.zeros(features))
        self.register_buffer("scale", torch.ones(features))
        self.grams = nn.EmbeddingBag(GRAMS, _GRAM_WIDTH, mode="sum")
        nn.init.normal_(self.grams.weight, std=0.1)
        self.each_bin = nn.Sequential(nn.Linear(features, _BIN_WIDTH), nn.GELU())
        self.text_head, self.series_head = _head(2 * _GRAM_WIDTH), _head((bins + 1) * _BIN_WIDTH)

    def embed_texts(self, grams: Tensor, starts: Tensor, weights: Tensor) -> Tensor:
        """(N,) grams of B texts end to end, their (B,) starts and (2, N) weights, to (B, EMBEDDING)."""
        return self.text_head(torch.cat([self.grams(grams, starts, each) for each in weights], dim=1))

    def embed_series(self, series: Tensor) -> Tensor:
        """(B, bins, features) to (B, EMBEDDING)."""
        bins = self.each_bin(((series - self.mean) / self.scale).asinh())
        return self.series_head(torch.cat([bins.flatten(1), bins.amax(dim=1)], dim=1))


def contrastive_loss(texts: Tensor, series: Tensor, same: Tensor) -> Tensor:
    """InfoNCE both ways. `same` (B, B) marks the rows that share a caption, which are no negatives of each other."""
    logits = F.normalize(texts) @ F.normalize(series).T / _TEMPERATURE
    rows = torch.arange(len(logits), device=logits.device)
    logits = logits.masked_fill(same & (rows != rows[:, None]), -torch.inf)
    return (F.cross_entropy(logits, rows) + F.cross_entropy(logits.T, rows)) / 2


def _head(width: int) -> nn.Sequential:
    return nn.Sequential(
        *(nn.Linear(width, _WIDTH), nn.GELU(), nn.Dropout(_DROPOUT)),
        *(nn.Linear(_WIDTH, _WIDTH), nn.GELU(), nn.Linear(_WIDTH, EMBEDDING)),
    )
