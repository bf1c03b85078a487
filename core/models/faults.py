"""Names what went wrong with a provider, in a message that keeps its words but never the key."""

import json
import re
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime

import httpx2
import openai

from core.base.messages import LabError
from core.base.texts import without_surrogates
from core.models.settings import Endpoint

WRONG_KEY = re.compile(r"API_KEY_INVALID|API key (?:not valid|expired)|valid API key", re.I)
CONTEXT_FULL = re.compile(
    r"context[ _](?:length|size|window)|exceed_context|prompt is too long|too many tokens"
    r"|input token count|context (?:the )?overflows",
    re.I,
)
NO_QUOTA = re.compile(
    r"insufficient_quota|exceeded your current quota|billing_hard_limit|credit balance", re.I
)
PER_MINUTE = re.compile(r"per[ -]?min", re.I)
PER_DAY = re.compile(r"per[ -]?day", re.I)
NO_TOOLS = re.compile(
    r"support (?:tools|tool.use|(?:tool|function).call)|tool choice requires|tools param requires"
    r"|(?:tools|tool.use|(?:tool|function).calling)\W{0,2} (?:is|are) not (?:supported|enabled)",
    re.I,
)
REFUSAL = re.compile(
    r"support|not (?:allowed|permitted|enabled)|unrecognized|unknown|invalid|only|must|cannot"
    r"|range|should be|thought_signature",
    re.I,
)
NO_MODEL = re.compile(
    r"model.{0,200}(?:not.found|not exist|decommissioned)|not_found_error"
    r"|(?:unknown|invalid|no such|not a valid) model|No endpoints found for",
    re.I,
)
WAIT = re.compile(
    r"(?:retry in|try again in|retryDelay\W+) ?((?:\d+(?:\.\d+)?(?:ms|h|m|s))+)", re.I
)
SECONDS_IN = {"ms": 0.001, "s": 1, "m": 60, "h": 3600}
MAX_PAUSE_SECONDS = 60  # that a run sits out before it tries again
PER_MINUTE_PAUSE = 20  # if the server does not say how long
# What a model call can raise. ValueError is a reply that is not the protocol's JSON.
PROVIDER_ERRORS = (openai.OpenAIError, httpx2.HTTPError, ValueError)


class ProviderError(LabError):
    retry_after: float | None = None  # set if trying again may help; 0 leaves the pause to us
    is_per_minute = False  # a quota that is sure to come back
    refused: str | None = None  # the server's words, if another request might be taken
    lacks_tools = False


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
    return _from_the_servers_words(error, endpoint, model)


def _from_the_servers_words(
    error: openai.APIError, endpoint: Endpoint, model: str
) -> ProviderError:
    host, status = endpoint.host, _status(error)
    words = _without_keys(_words(error.body), endpoint.key)
    everything = json.dumps(error.body, default=str)[:5000]  # with its codes and details
    said = {"host": host, "said": words}
    if status == 401 or WRONG_KEY.search(everything):
        return ProviderError("wrong_key", **said)
    if status == 429 and PER_DAY.search(everything):
        return ProviderError("daily_quota", **said)
    will_pass = status == 429 and (PER_MINUTE.search(everything) or WAIT.search(everything))
    if status == 402 or (NO_QUOTA.search(everything) and not will_pass):
        return ProviderError("no_quota", **said)
    if status != 429 and CONTEXT_FULL.search(everything):
        return ProviderError("context_full", **said)
    if status == 413 or "Request too large" in words:  # larger than a whole minute's quota
        return ProviderError("request_too_large", **said)
    if (responses_only := _needs_responses_api(error, words)) or NO_TOOLS.search(words):
        cause = "responses_only" if responses_only else "no_tool_calls"
        fault = ProviderError(cause, model=model, **said)
        fault.lacks_tools = not responses_only or "tools" in words
        return fault
    if status < 500 and NO_MODEL.search(everything):
        return ProviderError("unknown_model", model=model, **said)
    if (status in (404, 405) and "No endpoints" not in words) or "Unexpected endpoint" in words:
        return ProviderError("not_openai", **said)

    values = {"host": host, "status": status, "detail": words}
    if status in (408, 429) or status >= 500:
        return _passing_fault(values, _pause(error, everything), is_per_minute=bool(will_pass))
    fault = ProviderError("rejected", **values)
    if status in (400, 403, 422) and REFUSAL.search(everything):
        fault.refused = f"{error.param or ''} {words}"
    return fault


def _needs_responses_api(error: openai.APIError, words: str) -> bool:
    """The refusal may offer to turn reasoning off instead. That is tried first."""
    is_untried = "'none'" in words and b'"reasoning_effort":' not in error.request.content
    return "v1/responses" in words and not is_untried


def _passing_fault(
    values: dict[str, object], pause: float, *, is_per_minute: bool
) -> ProviderError:
    if pause > MAX_PAUSE_SECONDS:
        return ProviderError("long_wait", minutes=f"{pause / 60:.0f}", **values)
    fault = ProviderError("rate_limit" if values["status"] == 429 else "server_error", **values)
    fault.retry_after = pause or (PER_MINUTE_PAUSE if is_per_minute else 0)
    fault.is_per_minute = is_per_minute
    return fault


def _status(error: openai.APIError) -> int:
    """An error in mid-stream comes after status 200, and may carry a status of its own."""
    if isinstance(error, openai.APIStatusError) and error.status_code != 200:
        return error.status_code
    own = re.search(r'"code": "?([45]\d\d)\b', json.dumps(error.body, default=str))
    return int(own[1]) if own else 500


def _words(body: object) -> str:
    """An error is a text, a list, or an object that holds one of these under one of many names."""
    if isinstance(body, list):
        return " ".join(map(_words, body))
    if not isinstance(body, dict):
        text = str(body or "")
        return re.sub(r"<[^<>]*>", " ", text) if text.lstrip().startswith("<") else text
    if "loc" in body:  # FastAPI, on which vLLM and many others are built
        return f"{body['loc']}: {body.get('msg')}"
    parts = (body.get(name) for name in ("error", "message", "detail", "errors", "msg"))
    words = " ".join(_words(part) for part in parts if part) or json.dumps(body, ensure_ascii=False)
    # OpenRouter says "Provider returned error", and quotes that provider beside it.
    quoted = body["metadata"].get("raw") if isinstance(body.get("metadata"), dict) else None
    return f"{words}: {_words(quoted)}" if quoted else words


def _without_keys(words: str, key: str) -> str:
    """The provider may echo the key, whole or half masked."""
    words = (words.replace(key, "[key]") if key else words)[:2000]
    words = re.sub(r"\b(?:sk-|gsk_|AIza)[\w*.-]+|(?<!\S)\S*\*{3}\S*", "[key]", words)
    return " ".join(without_surrogates(words).split())[:400]


def _pause(error: openai.APIError, everything: str) -> float:
    """Gemini and Groq say it in words, such as "try again in 1m26.4s"."""
    spoken = [
        sum(float(n) * SECONDS_IN[unit] for n, unit in re.findall(r"([\d.]+)(ms|h|m|s)", wait))
        for wait in WAIT.findall(everything.lower())
    ]
    return max([_retry_after(error), *spoken])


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
