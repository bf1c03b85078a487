"""The Instructor page: getting ready, running the room, and what the class learnt."""
