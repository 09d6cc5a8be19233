import io
import json
import zipfile

import numpy as np
import pytest

from keybeam.engine import Extractor, KeybeamError
from keybeam.engine.model import FORMAT, Model, Part, shipped, shipped_path


@pytest.fixture
def model():
    return Model({"top": 2}, {"en": {"network": shipped("en", "network")}})


def rewritten(data, change):
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    change(members)
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def test_a_model_carries_its_config_and_settings_override_it(model, tmp_path, documents):
    model.write(path := tmp_path / "new/folder/mine.npz")
    assert path.read_bytes() == Model.read(path).to_bytes()
    for settings, count in (({}, 2), ({"top": 3}, 3)):
        annotated = Extractor.load(model=path, **settings).annotate(documents)
        assert {len(record["extracted_keywords"]) for record in annotated} == {count}


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: b"",
        lambda data: data[: len(data) // 2],
        lambda data: data[:5000] + bytes([data[5000] ^ 1]) + data[5001:],
        lambda data: rewritten(data, lambda members: members.pop("en/network/hidden.npy")),
        lambda data: rewritten(data, lambda members: members.update({"model.json": b"[]"})),
    ],
)
def test_a_damaged_model_is_refused_by_name(model, tmp_path, damage):
    (path := tmp_path / "mine.npz").write_bytes(damage(model.to_bytes()))
    with pytest.raises(KeybeamError, match=r"mine\.npz is damaged"):
        Extractor.load(model=path)


def test_a_large_array_with_a_damaged_header_is_refused():
    noise = np.random.default_rng(0).integers(256, size=30_000, dtype=np.uint8)
    data = Model({}, {"en": {"own": Part({"noise": noise})}}).to_bytes()
    with pytest.raises(KeybeamError, match="mine is damaged"):
        Model.from_bytes(data.replace(b"(30000,)", b"(30000,("), "mine")


def test_a_newer_format_is_refused_by_name(model):
    header = json.dumps({"format": FORMAT + 1})
    data = rewritten(model.to_bytes(), lambda members: members.update({"model.json": header}))
    with pytest.raises(KeybeamError, match=f"mine has format {FORMAT + 1}.*upgrade"):
        Model.from_bytes(data, "mine")


def test_a_pickle_is_neither_written_nor_read(model):
    objects = np.array([{}], dtype=object)
    with pytest.raises(ValueError, match="pickle"):
        Model({}, {"en": {"network": Part({"hidden": objects})}}).to_bytes()
    np.save(buffer := io.BytesIO(), objects, allow_pickle=True)
    swap = {"en/network/hidden.npy": buffer.getvalue()}
    with pytest.raises(KeybeamError, match="damaged"):
        Model.from_bytes(rewritten(model.to_bytes(), lambda members: members.update(swap)), "mine")


def test_the_shipped_models_stay_small():
    files = list(shipped_path("en", "network").parent.glob("*.npz"))
    assert 0 < sum(file.stat().st_size for file in files) <= 25_000_000
