# In the book's LangChain 0.3, the first two came from langchain.agents.
from langchain_classic.agents import AgentExecutor, create_react_agent
from langchain_core.prompts import PromptTemplate
from langchain_core.tools import BaseTool
from langchain_openai import ChatOpenAI

TEMPLATE = """Look things up with these tools:
{tools}

To use one, write:
Thought: what you still need
Action: one of [{tool_names}]
Action Input: what to search for

You then get an Observation. When you have enough, write:
Thought: why nothing is missing
Final Answer: the answer

Question: {input}
Thought:{agent_scratchpad}"""


def ask(question: str, model: str, tools: list[BaseTool]) -> str:
    llm = ChatOpenAI(model=model, temperature=0)
    agent = create_react_agent(llm, tools, PromptTemplate.from_template(TEMPLATE))
    executor = AgentExecutor(  # The loop is hidden in here.
        agent=agent,
        tools=tools,
        verbose=True,
        handle_parsing_errors=True,
    )
    return str(executor.invoke({"input": question})["output"])
