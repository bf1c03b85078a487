"""Names what went wrong with a provider, in a message that never holds the key."""

import re
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime

import httpx2
import openai

from core.base.messages import LabError
from core.models.settings import Endpoint

CONTEXT_FULL = re.compile(
    r"context[ _](?:length|size|window)|exceed_context|prompt is too long|too many tokens", re.I
)
NO_QUOTA = re.compile(r"insufficient_quota|exceeded your current quota|billing_hard_limit", re.I)
REFUSAL = re.compile(r"support|not allowed|not permitted|unrecognized|unknown|invalid|only", re.I)
NO_MODEL = re.compile(r"model.*(?:not.found|not exist)|(?:unknown|invalid|no such) model", re.I)
MAX_PAUSE_SECONDS = 60  # that a run sits out before it tries again
# Settings that a run can do without, if the model will not take them.
OPTIONAL = ("stop", "temperature", "max_tokens", "stream_options", "logprobs")
# What a model call can raise. ValueError is a reply that is not the protocol's JSON.
PROVIDER_ERRORS = (openai.OpenAIError, httpx2.HTTPError, ValueError)


class ProviderError(LabError):
    retry_after: float | None = None  # set if trying again may help; 0 leaves the pause to us
    refused: str | None = None  # the setting that the provider would not take


def explain(error: Exception, endpoint: Endpoint, model: str, timeout: float) -> ProviderError:
    host = endpoint.host
    if isinstance(error, openai.APITimeoutError | httpx2.TimeoutException):
        return ProviderError("silent", host=host, seconds=f"{timeout:g}")
    cause: BaseException | None = error
    while isinstance(cause, openai.APIConnectionError):  # The SDK wraps it, and LangChain again.
        cause = cause.__cause__
    if isinstance(cause, httpx2.RemoteProtocolError | httpx2.ReadError):
        return ProviderError("cut_short")
    if isinstance(error, openai.APIConnectionError | httpx2.HTTPError):
        return ProviderError("unreachable", host=host)
    if not isinstance(error, openai.APIError):
        return ProviderError("not_openai", host=host)

    said = f"{error.message} {error.code} {error.type} {error.param}"
    status = error.status_code if isinstance(error, openai.APIStatusError) else 0
    if status == 401:
        return ProviderError("wrong_key", host=host)
    if status == 402 or NO_QUOTA.search(said):
        return ProviderError("no_quota", host=host)
    if status != 429 and CONTEXT_FULL.search(said):
        return ProviderError("context_full")
    if status < 500 and NO_MODEL.search(said):
        return ProviderError("unknown_model", host=host, model=model)
    if status == 404:
        return ProviderError("not_openai", host=host)

    detail = _detail(error, endpoint)
    if status in (0, 408, 429) or status >= 500:
        key, pause = "rate_limit" if status == 429 else "server_error", _retry_after(error)
        values = {"host": host, "status": status or 500, "detail": detail}
        if pause > MAX_PAUSE_SECONDS:
            return ProviderError("long_wait", minutes=f"{pause / 60:.0f}", **values)
        fault = ProviderError(key, **values)
        fault.retry_after = pause
        return fault
    fault = ProviderError("rejected", host=host, status=status, detail=detail)
    if status in (400, 403, 422) and REFUSAL.search(said):
        named = (name for name in OPTIONAL if re.search(rf"(?<![a-z]){name}", said, re.I))
        fault.refused = error.param if error.param in OPTIONAL else next(named, None)
    return fault


def _detail(error: openai.APIError, endpoint: Endpoint) -> str:
    """The provider's own words. They may echo the key, whole or half masked."""
    said = str(error.body.get("message", error.body) if isinstance(error.body, dict) else error)
    if endpoint.key:
        said = said.replace(endpoint.key, "[key]")
    return " ".join(re.sub(r"\bsk-[\w*.-]+|\S*\*{3}\S*", "[key]", said).split())[:300]


def _retry_after(error: openai.APIError) -> float:
    """The header holds either seconds or a date."""
    if not isinstance(error, openai.APIStatusError):
        return 0
    header = error.response.headers.get("retry-after", "0")
    if re.fullmatch(r"\d+(\.\d+)?", header):
        return float(header)
    try:
        return max((parsedate_to_datetime(header) - datetime.now(UTC)).total_seconds(), 0)
    except (ValueError, TypeError):
        return 0
