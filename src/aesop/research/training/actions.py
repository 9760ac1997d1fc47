"""The stage that gives a model its repertoire: the human flow learns timelines, and the action reader prompts."""

from aesop.generation.repertoire import read_repertoire, write_repertoire
from aesop.research.corpus.chains import Chains
from aesop.research.training.action_reader import train_action_reader
from aesop.research.training.processes import once
from aesop.research.training.run import Run
from aesop.research.training.timelines import continue_on_timelines

_LEAST_LABELLED = 200  # motions; fewer cannot show a repertoire, so they are not searched for one


def train_actions(run: Run) -> None:
    """Where the data does not show every change of posture, the model keeps to the words of its own captions."""
    preset, labelled = run.preset, sum(bool(about.get("label")) for about in run.data.motions)
    if preset.house or not (preset.timelines and preset.action_reader) or labelled < _LEAST_LABELLED:
        return
    chains = Chains(run.data, preset.model.stride)
    if chains.is_complete:
        flow = continue_on_timelines(run, chains, preset.timelines)
        reader = train_action_reader(run, chains.repertoire, preset.action_reader)
        run.save("human_flow", flow)
        once(lambda: write_repertoire(run.folder, chains.repertoire))
        run.save("action_reader", reader)


def inherit_actions(run: Run) -> None:
    """Take over the repertoire of the model that is being tuned."""
    if repertoire := read_repertoire(run.recipe.start_folder):
        once(lambda: write_repertoire(run.folder, repertoire))
        run.copy(run.recipe.start_folder / "action_reader.safetensors", "action_reader")
