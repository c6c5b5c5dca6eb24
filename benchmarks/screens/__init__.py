"""What a game's screens do: chat, CJK text, a live value, resizing and hover."""
