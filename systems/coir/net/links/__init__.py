"""What a game holds: links, requests and messages. They change only by its calls and by arrivals."""
