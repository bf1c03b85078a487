"""Write the agent: a tool, the prompt, the parser, the scratchpad and the loop, in Python."""

from ui.lesson.screen_row import choose_screen
from ui.screens.write_the_agent.running import run_own_agent
from ui.screens.write_the_agent.step import draw_step
from ui.shell.navigation import next_button

screen = choose_screen()

if screen == "write_run":
    run_own_agent()
    next_button(main=False)
else:
    draw_step(screen.removeprefix("write_"))
