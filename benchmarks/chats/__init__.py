"""Turns that people typed to coding agents, read from the chat logs that public repositories have committed.

data/chat-repositories.json names the repositories; the text itself stays outside this project. They were gathered in
rounds. Those of the last round are `kept`: once their text or figures have guided a change, they become `tune`, and a
new round is gathered. Fix faults on `tune`, and take the published figures from `kept`.
"""
