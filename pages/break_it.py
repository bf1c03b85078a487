"""Break it: each thing that the chapter warns of, switched off for real."""

from ui.lesson import outline
from ui.lesson.run_dialog import run_dialog
from ui.screens.break_it import switches
from ui.screens.break_it.log_audit import audit_a_log

SCREENS = {
    "switches": switches.flip_a_switch,
    "prompt": switches.edit_the_prompt,
    "audit": audit_a_log,
    "mystery": switches.solve_the_mystery,
}

screen = outline.choose_screen("fault", list(SCREENS))
SCREENS[screen]()
run_dialog()
outline.next_button(screen, list(SCREENS), "documents")
