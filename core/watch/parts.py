"""The lab's model and embedder as ordinary LangChain objects, for an agent that you assemble."""

from collections.abc import Callable
from functools import cache
from typing import Any

from langchain.agents.middleware import AgentMiddleware, ModelRequest, wrap_model_call
from langchain.embeddings import Embeddings
from langchain.messages import AIMessage, ToolCall
from langchain.tools import BaseTool
from langchain_openai import ChatOpenAI
from pydantic import SecretStr

from core.audit.lines import as_data
from core.base.messages import Message
from core.base.texts import Language
from core.models.connection import NO_KEY, Connection
from core.models.settings import Settings
from core.retrieval.embeddings import open_embedder
from core.running.specs import new_spec
from core.small_model.text_calls import as_text, call_grammar, calls_in_text
from core.small_model.who_is_helped import gets_text_calls

_print_once = cache(print)


def chat_model(settings: Settings, **options: Any) -> ChatOpenAI:
    """`options` are ChatOpenAI's. The built-in model is fetched and started if it is the one."""
    settings.check()
    endpoint = settings.endpoint
    if settings.provider == "builtin":
        from core.models.builtin.server import install, serve

        gguf = install(settings.hub_model, _tell) if settings.hub_model else settings.gguf
        assert gguf
        endpoint = serve(gguf, _tell).endpoint()
    assert endpoint
    limits = new_spec("?", settings)
    usual: dict[str, Any] = {"timeout": limits.timeout, "use_responses_api": False}
    if limits.max_tokens:  # ChatOpenAI would rename it to a field that some servers ignore.
        usual["extra_body"] = {"max_tokens": limits.max_tokens}
    return ChatOpenAI(
        model=settings.model_spec.name,
        base_url=endpoint.url,
        api_key=SecretStr(endpoint.key or NO_KEY),
        http_client=Connection(endpoint).client,
        **usual | options,
    )


def embedding_model(settings: Settings, language: Language) -> Embeddings:
    return open_embedder(settings.embeddings, language, settings.endpoint, _tell)


def help_with_calls(settings: Settings) -> list[AgentMiddleware[Any, Any]]:
    """Middleware for `create_agent`. It is empty unless the model writes its calls as text."""

    @wrap_model_call
    def calls_as_text(request: ModelRequest[Any], handler: Callable[[Any], Any]) -> AIMessage:
        question = next(turn for turn in reversed(request.messages) if turn.type == "human")
        spec = new_spec(question.text, settings, strategy="tool-calling")
        tools = [tool for tool in request.tools if isinstance(tool, BaseTool)]
        written: Any = as_text(spec, tools, request.messages)
        grammar = {"grammar": call_grammar(tools, one_line=False), "max_tokens": spec.max_tokens}
        options = {"extra_body": grammar} if spec.grammar else {}
        asked = request.override(
            messages=written, system_message=None, tools=[], model_settings=options
        )
        reply: AIMessage = handler(asked).result[0]
        calls = [
            ToolCall(id=f"call_{len(request.messages)}_{number}", name=call.name, args=arguments)
            for number, call in enumerate(calls_in_text(reply.text))
            if isinstance(arguments := as_data(call.arguments), dict)
        ]
        return AIMessage("", tool_calls=calls) if calls else reply

    is_needed = gets_text_calls(new_spec("?", settings, strategy="tool-calling"))
    return [calls_as_text] if is_needed else []


def _tell(doing: Message, share: float | None) -> None:
    """A line for each tenth of a download."""
    _print_once(doing.text if share is None else f"{doing.text} {int(share * 10) * 10}%")
