"""The local model: fetched and converted once, then served by llama.cpp in a child process."""
