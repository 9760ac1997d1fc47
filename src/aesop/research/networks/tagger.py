"""The prompt reader's network: two-way LSTMs that give each word a chance for every tag."""

import torch
from torch import Tensor, nn

from aesop.spec.reading.lexicon import COMMON, MARKS, ROW_WIDTH, STANDING
from aesop.spec.reading.tags import GROUPS, TAGS

VECTOR_WIDTH = 128
_OWN_WIDTH, _MARK_WIDTH, _WIDTH, _LAYERS = 64, 32, 256, 3
_DROPOUT = 0.08
_PRIOR_LOGIT = -6.0  # most words have no tag
_MOST_LOGIT = 30.0


class Tagger(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.own, self.marks = nn.Embedding(COMMON, _OWN_WIDTH), nn.Embedding(MARKS, _MARK_WIDTH)
        self.embed = nn.Linear(VECTOR_WIDTH + _OWN_WIDTH + _MARK_WIDTH, _WIDTH)
        self.norms = nn.ModuleList(nn.LayerNorm(_WIDTH) for _ in range(_LAYERS))
        self.layers = nn.ModuleList(
            nn.LSTM(_WIDTH, _WIDTH // 2, batch_first=True, bidirectional=True) for _ in range(_LAYERS)
        )
        self.mix = nn.Sequential(nn.LayerNorm(_WIDTH), nn.Linear(_WIDTH, _WIDTH), nn.GELU())
        self.tags = nn.Linear(_WIDTH, len(TAGS))
        self.drop = nn.Dropout(_DROPOUT)
        members = torch.tensor([[float(group == each) for each in GROUPS] for group, _ in TAGS])
        self.members: Tensor
        self.register_buffer("members", members)  # (tags, groups)
        nn.init.normal_(self.own.weight, std=0.1)
        nn.init.normal_(self.marks.weight, std=0.05)
        nn.init.constant_(self.tags.bias, _PRIOR_LOGIT)

    def forward(self, vectors: Tensor, own: Tensor, marks: Tensor) -> tuple[Tensor, Tensor]:
        """Logits (B, L, tags), and each group's normaliser (B, L, groups). In every group, "no tag" has logit 0."""
        x = self.embed(torch.cat([vectors, 4 * self.own(own), 4 * self.marks(marks).sum(2)], -1))
        for norm, layer in zip(self.norms, self.layers, strict=True):
            x = x + 2 * layer(norm(x))[0]
        x = self.mix(self.drop(x))
        with torch.autocast("cpu", enabled=False):  # bfloat16 would round a small chance away
            logits = self.tags(x.float()).clamp(-_MOST_LOGIT, _MOST_LOGIT)
            return logits, 1 + logits.exp() @ self.members

    def chances(self, vectors: Tensor, own: Tensor, marks: Tensor) -> Tensor:
        logits, normalisers = self(vectors, own, marks)
        return logits.exp() / normalisers[..., self.members.argmax(1)]

    def examples(self, batch: int, length: int) -> dict[str, dict[str, Tensor]]:
        rows = torch.zeros(1, length, ROW_WIDTH - STANDING, dtype=torch.int64)
        return {"chances": {"vectors": torch.zeros(1, length, VECTOR_WIDTH), "own": rows[..., 0], "marks": rows}}
