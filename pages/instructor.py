"""Instructor: get ready, run the room, and plan the hour."""

from ui.lesson import outline
from ui.screens import instructor

SCREENS = {
    "before": instructor.before_class,
    "room": instructor.in_class,
    "handed_in": instructor.handed_in,
    "plan": instructor.lesson_plan,
    "record": instructor.record,
}

screen = outline.choose_screen("teach", list(SCREENS))
SCREENS[screen]()
outline.next_button(screen, list(SCREENS), "start")
