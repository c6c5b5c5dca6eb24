"""Accounts, scores and other players, from the server in server/."""
