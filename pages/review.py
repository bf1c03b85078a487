"""Review: test yourself, learn the terms, and carry the chapter's code over to today."""

from ui.lesson.screen_row import choose_screen
from ui.screens.review import practice, reference
from ui.session.classwork import of_this_class
from ui.session.visitor import visitor
from ui.shell.navigation import next_button

screen, progress = choose_screen(), visitor().kept(of_this_class("review"))

if screen == "quiz":
    practice.quiz(progress)
    if not visitor().projector:
        reference.exercises()
elif screen == "flashcards":
    practice.flashcards(progress)
    reference.every_term()
else:
    practice.checklist(progress)
    reference.from_the_book_to_today()

practice.draw_progress(progress)
next_button()
