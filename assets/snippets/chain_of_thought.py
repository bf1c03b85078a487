from langchain_openai import ChatOpenAI


def ask_with_steps(llm: ChatOpenAI, problem: str) -> str:
    example = [
        ("user", "Mina has 5 balls and buys 2 cans of 3. How many has she?"),
        # The model copies this reply's form, steps and all.
        ("assistant", "2 * 3 = 6. 5 + 6 = 11. The answer is 11."),
    ]
    return llm.invoke([*example, ("user", problem)]).text
