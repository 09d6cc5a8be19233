"""The model file that `train` and `adapt` write."""

from keybeam.engine.errors import KeybeamError
from keybeam.engine.model import MAX_BYTES, Model
from keybeam.pipeline import storage


def write_model(model: Model, output: str) -> None:
    with storage.create(output) as stream:
        stream.write(model.to_bytes())


def check_output(output: str) -> None:
    """Refuse, before any work, to replace what is not a model."""
    if not output or output.endswith("/"):
        raise KeybeamError(f"--output {output!r} is no file name; give one, such as my.model")
    storage.check_folder_of(output)
    existing = storage.stat(output)
    if not storage.exists(output) or (existing and not existing.size):
        return
    try:
        Model.from_bytes(
            storage.read(output) if existing and existing.size < MAX_BYTES else b"", output
        )
    except KeybeamError:
        raise KeybeamError(
            f"{output} exists and is not a model; choose another --output, or remove it"
        ) from None
