"""Training a flow through `torch.compile`."""

from collections.abc import Iterator
from contextlib import contextmanager

import torch

from aesop.errors import AesopError
from aesop.research.networks.flow import Flow


@contextmanager
def compiled(flow: Flow) -> Iterator[None]:
    """Within it, the flow's `velocity` is compiled on first use, once for batches of every length."""
    from torch._dynamo.exc import BackendCompilerFailed  # these take a second to import
    from torch.fx.experimental import _config as shapes

    torch.compiler.reset()  # the flows of earlier stages would count towards the limit on recompiling
    flow.velocity = torch.compile(flow.velocity, dynamic=True)  # type: ignore[method-assign]
    try:
        with shapes.patch(use_duck_shape=False):  # type: ignore[attr-defined]  # sizes may be equal by chance
            yield
    except BackendCompilerFailed as error:
        cause = str(error.inner_exception).partition("\n")[0]
        raise AesopError(f"--compile failed, so train without it ({cause:.200})") from error
