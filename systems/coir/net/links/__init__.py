"""What a game holds: links, requests and messages. They change only by the game's calls and by arrivals."""
