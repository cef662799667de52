"""Compare a task with a skill by meaning, with a small sentence model that runs on this machine. It is optional."""

import hashlib
import shutil
import tempfile
from functools import cache
from pathlib import Path

import numpy as np

from weline_py.errors import ErrorCode, WelineError
from weline_py.skills.frontmatter import read_frontmatter
from weline_py.storage import private_folder
from weline_py.words.keywords import in_english

REPOSITORY = "Xenova/all-MiniLM-L6-v2"
_REVISION = "751bff37182d3f1213fa05d7196b954e230abad9"
_TOKENIZER = "tokenizer.json"
_NETWORK = "onnx/model_quantized.onnx"
_SHA256 = {
    _TOKENIZER: "da0e79933b9ed51798a3ae27893d3c5fa4a201126cef75586296df9b4d2c62a0",
    _NETWORK: "afdb6f1a0e45b715d0bb9b11772f032c399babd23bfc31fed1c170afc848bdb1",
}
_MOST_TOKENS = 192
_BODY_CHARACTERS = 900
_NO_EXTRA = "Install Weline with its extra, `.[semantic]`"


class EmbeddingModel:
    def __init__(self, folder: Path) -> None:
        import onnxruntime
        from tokenizers import Tokenizer, Truncation

        tokenizer = Tokenizer.from_file(str(folder / _TOKENIZER))
        tokenizer.padding = None
        tokenizer.truncation = Truncation(max_length=_MOST_TOKENS)
        self._tokenizer = tokenizer.compile()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        onnxruntime.disable_telemetry_events()
        self._network = onnxruntime.InferenceSession(str(folder / _NETWORK), options, ["CPUExecutionProvider"])

    def of_text(self, text: str) -> np.ndarray:
        """The model knows only English, so Chinese goes through the glossary."""
        ids = np.array([self._tokenizer.encode(in_english(text[:4000])).ids], np.int64)
        inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        vector: np.ndarray = self._network.run(None, inputs)[0][0].mean(axis=0)
        return np.asarray(vector / np.linalg.norm(vector), np.float32)

    def of_skill(self, path: str) -> bytes:
        frontmatter = read_frontmatter(path)
        head = self.of_text(f"{frontmatter.name.replace('-', ' ')}. {frontmatter.description}")
        return bytes((head + self.of_text(frontmatter.body[:_BODY_CHARACTERS])).tobytes())

    def likeness(self, task: str, skills: list[bytes]) -> list[float]:
        query = self.of_text(task)
        return [float(np.frombuffer(skill, np.float32) @ query) for skill in skills]


def folder_in(data_dir: Path) -> Path:
    return data_dir / "models" / REPOSITORY.partition("/")[2]


@cache
def load(folder: Path) -> EmbeddingModel:
    try:
        return EmbeddingModel(folder)
    except Exception as error:  # Both libraries raise kinds of their own.
        advice = "Run `learningctl skills model` again"
        if isinstance(error, ImportError):
            advice = _NO_EXTRA
        raise WelineError(
            ErrorCode.MODEL_FAILED, f"The skill model does not load: {error}. {advice}, or delete {folder}."
        ) from error


def install(data_dir: Path, source: str) -> Path:
    """Installs the model from a folder of the user's, or else from the Hugging Face Hub."""
    folder = folder_in(data_dir)
    with tempfile.TemporaryDirectory(dir=private_folder(folder.parent)) as scratch:
        try:
            from huggingface_hub import hf_hub_download

            files = {}
            for name in _SHA256:
                if source:
                    files[name] = Path(source, name)
                else:
                    download = hf_hub_download(REPOSITORY, name, revision=_REVISION, cache_dir=scratch, token=False)
                    files[name] = Path(download)
            for name, file in files.items():
                if hashlib.sha256(file.read_bytes()).hexdigest() != _SHA256[name]:
                    raise ValueError(f"{name} is not the file that Weline was measured with")
                shutil.copyfile(file, private_folder(Path(scratch, "model", name).parent) / Path(name).name)
        except Exception as error:
            advice = "Check your network, or give --folder"
            if isinstance(error, ImportError):
                advice = _NO_EXTRA
            raise WelineError(ErrorCode.MODEL_FAILED, f"Cannot get {REPOSITORY}: {error}. {advice}.") from error
        shutil.rmtree(folder, ignore_errors=True)
        Path(scratch, "model").rename(folder)
    return folder
