"""The files that the project fetches from the Hugging Face hub, pinned by revision and hash."""

from contextvars import ContextVar
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from core.base.paths import home
from core.base.texts import Language


class Downloads:
    """Nothing that a student or a guest clicks may start a download."""

    locked = False
    by_instructor = ContextVar("by_instructor", default=False)
    for_guest = ContextVar("for_guest", default=False)  # of a server that has an owner too

    @property
    def allowed(self) -> bool:
        return not (self.locked or self.for_guest.get()) or self.by_instructor.get()


downloads = Downloads()


class HubFile(NamedTuple):
    name: str
    size: int
    sha256: str  # empty where the hub's own is taken


@dataclass(frozen=True)
class HubModel:
    repo: str
    revision: str
    files: tuple[HubFile, ...]

    @property
    def name(self) -> str:
        return self.repo.partition("/")[2]

    @property
    def folder(self) -> Path:
        return home() / "models" / self.name

    @property
    def gguf(self) -> Path:
        """Where a chat model stands once it is converted."""
        return home() / "models" / f"{self.name}.gguf"

    @property
    def size(self) -> int:
        return sum(file.size for file in self.files)

    def unfinished(self, file: HubFile) -> Path:
        return self.folder / f"{file.name}.part"

    def bytes_missing(self) -> int:
        """What is left to download, counting the part of a file that has arrived."""
        if self.gguf.exists():
            return 0
        return sum(
            max(file.size - (part.stat().st_size if part.exists() else 0), 1)
            for file in self.files
            for part in [self.unfinished(file)]
            if not (self.folder / file.name).exists()
        )


@dataclass(frozen=True)
class LocalModel(HubModel):
    """A chat model, whose one file is a GGUF."""

    memory: int = 0  # A computer with fewer bytes than this is refused the model.
    weights: HubModel | None = None  # They are converted where a mirror refuses the GGUF.

    @property
    def name(self) -> str:
        return self.gguf.stem

    @property
    def folder(self) -> Path:
        return home() / "models" / "hub" / self.repo

    @property
    def gguf(self) -> Path:
        return self.weights.gguf if self.weights else self.folder / self.files[0].name

    def bytes_missing(self) -> int:
        """By the shorter way, since most of the weights may have arrived already."""
        ready = super().bytes_missing()
        return min(ready, self.weights.bytes_missing()) if self.weights else ready


def size_in_words(size: float) -> str:
    return f"{size / 1e9:.1f} GB" if size >= 1e9 else f"{max(size / 1e6, 1):.0f} MB"


GRANITE_TOKENIZER = (
    HubFile(
        "tokenizer.json",
        3_476_578,
        "91168e938f05796aa6dcca7e485e4b30ab52785320c7a6391ecef86e6c84681e",
    ),
    HubFile(
        "tokenizer_config.json",
        9_930,
        "f65a6a5a911424c85f157c40cfbdf06e025814c755480ba2e998d7fba1178664",
    ),
)
GRANITE_WEIGHTS = HubModel(
    "ibm-granite/granite-3.3-2b-instruct",
    "707f574c62054322f6b5b04b6d075f0a8f05e0f0",
    (
        HubFile(
            "config.json", 787, "9202d328d8368958aab7dad89a8e6aa35c250b3a2eedd2d8850ee0bcceca65f6"
        ),
        *GRANITE_TOKENIZER,
        HubFile(
            "model-00001-of-00002.safetensors",
            4_999_999_840,
            "12880d33c0ad4726af5cf8c07406905f9b496253c58ee46f52be8bde8ccf2254",
        ),
        HubFile(
            "model-00002-of-00002.safetensors",
            67_121_712,
            "a8757c5bf7627933e7fddbd9bab0533491b4dc0962820e0617f356ca1a379ffa",
        ),
    ),
)
GRANITE_LARGE_WEIGHTS = HubModel(
    "ibm-granite/granite-3.3-8b-instruct",
    "51dd4bc2ade4059a6bd87649d68aa11e4fb2529b",
    (
        HubFile(
            "config.json", 790, "1313edf0d39dcf7ed35a072d341ec11b516c12acc4267cfb6d248c6bdcdddcb7"
        ),
        *GRANITE_TOKENIZER,
        HubFile(
            "model-00001-of-00004.safetensors",
            4_974_694_288,
            "b309f7b9e116fafc27c1100629bfcccbcebdab18a4bf7df7accfa728260dc57e",
        ),
        HubFile(
            "model-00002-of-00004.safetensors",
            4_991_447_808,
            "f2e40f157f0139e4b67bbaa4b10efa351162c062771cb543b143c6916a687266",
        ),
        HubFile(
            "model-00003-of-00004.safetensors",
            4_970_460_032,
            "5cf5203a027b7055c995a9d4bdb3a4c9dd44849ae6c9eefa6a16852a816bea76",
        ),
        HubFile(
            "model-00004-of-00004.safetensors",
            1_405_169_256,
            "76ac0c0dbd790a1e003d2fc098a297bfe82a422c129046e9d4e67e6ed3d820f0",
        ),
    ),
)
GRANITE = LocalModel(
    "ibm-granite/granite-3.3-2b-instruct-GGUF",
    "7cdf86ccd1f1bb3491c9b7017b033f2e51367397",
    (
        HubFile(
            "granite-3.3-2b-instruct-Q8_0.gguf",
            2_694_120_096,
            "39068a5bcb15f10487a49426d617b1b0f38a624d7dbdefe5ff6f26de82d97039",
        ),
    ),
    weights=GRANITE_WEIGHTS,
)
GRANITE_LARGE = LocalModel(
    "ibm-granite/granite-3.3-8b-instruct-GGUF",
    "main",
    (HubFile("granite-3.3-8b-instruct-Q8_0.gguf", 8_684_264_992, ""),),
    memory=12_000_000_000,
    weights=GRANITE_LARGE_WEIGHTS,
)
QWEN = LocalModel(
    "unsloth/Qwen3-4B-Instruct-2507-GGUF",
    "a06e946bb6b655725eafa393f4a9745d460374c9",
    (
        HubFile(
            "Qwen3-4B-Instruct-2507-Q4_K_M.gguf",
            2_497_281_120,
            "3605803b982cb64aead44f6c1b2ae36e3acdb41d8e46c8a94c6533bc4c67e597",
        ),
    ),
    memory=6_000_000_000,
)
MINILM = HubModel(
    "Xenova/all-MiniLM-L6-v2",
    "751bff37182d3f1213fa05d7196b954e230abad9",
    (
        HubFile(
            "tokenizer.json",
            711_661,
            "da0e79933b9ed51798a3ae27893d3c5fa4a201126cef75586296df9b4d2c62a0",
        ),
        HubFile(
            "onnx/model.onnx",
            90_387_606,
            "759c3cd2b7fe7e93933ad23c4c9181b7396442a2ed746ec7c1d46192c469c46e",
        ),
    ),
)
GPT2_VOCABULARY = HubModel(
    "openai-community/gpt2",
    "607a30d783dfa663caf39e06633721c8d4cfcd7e",
    (
        HubFile(
            "vocab.json",
            1_042_301,
            "196139668be63f3b5d6574427317ae82f612a97c5d1cdaf36ed2256dbf636783",
        ),
        HubFile(
            "merges.txt",
            456_318,
            "1ce1664773c50f3e0cc8842619a93edc4624525b728b188a9e0be33b7726adc5",
        ),
    ),
)
MULTILINGUAL_MINILM = HubModel(
    "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
    "e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
    (
        HubFile(
            "tokenizer.json",
            9_081_518,
            "2c3387be76557bd40970cec13153b3bbf80407865484b209e655e5e4729076b8",
        ),
        HubFile(
            "model.safetensors",
            470_641_600,
            "eaa086f0ffee582aeb45b36e34cdd1fe2d6de2bef61f8a559a1bbc9bd955917b",
        ),
    ),
)
RERANKER = HubModel(
    "cross-encoder/mmarco-mMiniLMv2-L12-H384-v1",
    "1427fd652930e4ba29e8149678df786c240d8825",
    (
        HubFile(
            "tokenizer.json",
            17_082_660,
            "62c24cdc13d4c9952d63718d6c9fa4c287974249e16b7ade6d5a85e7bbb75626",
        ),
        HubFile(
            "model.safetensors",
            470_592_698,
            "5daeca2481a76b5976a2bdc32f0a78532b6716da4f8cd3ff59460ef8d2f359b4",
        ),
    ),
)
# The built-in embedder for a document of each language.
EMBEDDERS: dict[Language, HubModel] = {"en": MINILM, "ko": MULTILINGUAL_MINILM}
