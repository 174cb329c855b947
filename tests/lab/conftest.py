import pytest

import keylens

EXAMPLES = keylens.example("minuet").parent


@pytest.fixture
def study_folder(run, tmp_path):
    def study_folder(*options, music=EXAMPLES, name="study"):
        run("lab", "design", music, *options, "-o", tmp_path / name)
        return tmp_path / name

    return study_folder
