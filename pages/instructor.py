"""Instructor: get ready, run the room, see what the class learnt, and teach from notes."""

from ui.lesson.screen_row import choose_screen
from ui.screens.instructor import in_class, notes, own_course, preparing, report
from ui.session.role import require
from ui.shell.navigation import next_button

SCREENS = {
    "before": preparing.before_class,
    "room": in_class.run_the_room,
    "notes": notes.teach_from_notes,
    "report": report.what_the_class_learnt,
    "course": own_course.make_a_course,
}

require("teach")
screen = choose_screen()
SCREENS[screen]()
if screen != "course":  # Its steps have their own Next.
    next_button()
