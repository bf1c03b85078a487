"""Instructor: get ready, run the room, and plan the hour."""

from ui.lesson.screen_row import choose_screen
from ui.screens import instructor
from ui.shell.navigation import next_button

SCREENS = {
    "before": instructor.before_class,
    "room": instructor.in_class,
    "handed_in": instructor.handed_in,
    "plan": instructor.lesson_plan,
    "record": instructor.record,
}

screen = choose_screen()
SCREENS[screen]()
next_button()
