"""The prompt reader."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from aesop.errors import AesopError
from aesop.spec.limits import check_prompt
from aesop.spec.reading.assembly import assemble
from aesop.spec.reading.lexicon import Lexicon
from aesop.spec.reading.tagged import TaggedText, whole_numbers
from aesop.spec.reading.tags import COLUMNS, find_phrases
from aesop.spec.reading.times import read_moment
from aesop.spec.reading.words import split_words
from aesop.spec.shot_spec import Moment, ShotSpec
from aesop.storage.graphs import open_graph

SHIPPED_READER = Path(__file__).parents[2] / "weights" / "reader"
LEXICON, TAGGER = "lexicon.safetensors", "tagger.safetensors"
LONGEST_PROMPT = 6000  # characters, about 1,000 words
_MOMENT_CUE = "start: "  # the tagger has learned that a time follows


class PromptReader:
    """Reads camera prompts in English. It needs no download, serves every model and may be used from any thread."""

    def __init__(self, folder: Path = SHIPPED_READER) -> None:
        self._lexicon = Lexicon.load(folder / LEXICON)
        self._tagger = open_graph(folder / "chances.onnx", folder / TAGGER)

    def read(self, prompt: str, names: Sequence[str] = ()) -> ShotSpec:
        """What `prompt` asks of the camera. `names` are the actors', in order. Anything but English is refused."""
        check_prompt("camera", prompt)
        return assemble(self._tag(prompt, names), names)

    def read_moment(self, words: str, names: Sequence[str] = ()) -> Moment:
        """The time that `words` name by themselves: "when she kicks", "second jump", "0:04"."""
        check_prompt("start", words)
        tagged = self._tag(words, names, _MOMENT_CUE)
        timing = next((phrase for phrase in tagged.phrases if phrase.has("timing")), None)
        return replace((timing and read_moment(tagged, timing)) or Moment(event="other"), words=words.strip())

    def _tag(self, text: str, names: Sequence[str], cue: str = "") -> TaggedText:
        if len(text) > LONGEST_PROMPT:
            raise AesopError(f"the prompt has {len(text):,} characters; the limit is {LONGEST_PROMPT:,}")
        words = split_words(cue + text, names)
        chances = self._tagger(**self._lexicon.inputs(self._lexicon.rows(words)[None]))[0]
        spoken = [at for at, word in enumerate(words) if word.start >= len(cue) and any(map(str.isalnum, word.text))]
        phrases = find_phrases(chances)
        is_noise = not phrases and not any(map(str.isalpha, text))  # "360" is an orbit, and "12345" nothing
        if not spoken or is_noise or chances[spoken, COLUMNS["language"]].mean() > 0.5:
            raise AesopError(f"cannot read {' '.join(text.split())[:60]!r}: write in English, as in 'slow push in'")
        spellings = [*map(self._lexicon.spelling, words)]
        return TaggedText(cue + text, words, spellings, whole_numbers(phrases, spellings))
