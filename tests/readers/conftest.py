import pytest

from aesop.errors import AesopError
from aesop.io.readers import read_motion


@pytest.fixture(scope="session")
def saved(tmp_path_factory):
    """Write text or bytes to a file with this name, and give its path."""
    folder = tmp_path_factory.mktemp("motions")

    def save(content, name="motion.bvh"):
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return folder / name

    return save


@pytest.fixture(scope="session")
def refused():
    """Check that reading fails with one short line that matches `cause`."""

    def check(source, cause, **options):
        with pytest.raises(AesopError, match=cause) as caught:
            read_motion(source, **options)
        assert len(str(caught.value).splitlines()) == 1
        assert len(str(caught.value)) < 500

    return check
