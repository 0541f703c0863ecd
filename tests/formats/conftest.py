import textwrap

import pytest
from jetplan import InputError, load

BASE = """\
device: h100
streams:
  - name: gate
    model: detector
    count: 2
    fps: 30
"""


@pytest.fixture
def save(tmp_path):
    """Write text or bytes to a scratch file."""

    def write(content, name="s.yaml"):
        path = tmp_path / name
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(textwrap.dedent(content).encode() if isinstance(content, str) else content)
        return path

    return write


@pytest.fixture
def base():
    return BASE


@pytest.fixture
def refusal(save):
    """Return the message for a scenario that must be refused, without the folder's name."""

    def refuse(content, *overrides):
        path = save(content)
        with pytest.raises(InputError) as error:
            load(path, overrides)
        return str(error.value).replace(f"{path.parent}/", "")

    return refuse
