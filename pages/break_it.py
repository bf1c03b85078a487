"""Break it: each thing that the chapter warns of, switched off for real."""

from ui.lesson.screen_row import choose_screen
from ui.screens.break_it import switches
from ui.screens.break_it.log_audit import audit_a_log
from ui.shell.navigation import next_button

SCREENS = {
    "switches": switches.flip_a_switch,
    "what_if": switches.swap_the_observation,
    "prompt": switches.edit_the_prompt,
    "audit": audit_a_log,
    "mystery": switches.solve_the_mystery,
}

screen = choose_screen()
SCREENS[screen]()
next_button()
