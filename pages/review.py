"""Review: test yourself, look things up, and carry the chapter's code over to today."""

from ui.lesson.screen_row import choose_screen
from ui.screens.review import practice, reference
from ui.session.visitor import visitor
from ui.shell.navigation import next_button

WITH_PROGRESS = {
    "quiz": practice.quiz,
    "flashcards": practice.flashcards,
    "checklist": practice.checklist,
}
TO_READ = {
    "exercises": reference.exercises,
    "glossary": reference.glossary,
    "today": reference.from_the_book_to_today,
    "beyond": reference.beyond,
}

screen = choose_screen()
if screen in WITH_PROGRESS:
    progress = visitor().kept("review")
    WITH_PROGRESS[screen](progress)
    practice.draw_progress(progress)
else:
    TO_READ[screen]()
next_button()
