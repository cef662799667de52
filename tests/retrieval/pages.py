import json
import re


def next_call(text):
    match = re.search(r"^Next: (.*)$", text, re.MULTILINE)
    return json.loads(match[1]) if match else None


def follow(project, **arguments):
    """Every page of an answer."""
    pages = [project.get_bundle(**arguments)]
    while arguments := next_call(pages[-1].text):
        pages.append(project.get_bundle(**arguments))
        assert len(pages) < 400, "Next does not end"
    return pages


def shown_lines(*pages):
    return {
        (region["path"], line)
        for page in pages
        for region in page.data["regions"]
        for line in range(region["start_line"], region["end_line"] + 1)
    }


def shown_paths(page):
    return list(dict.fromkeys(region["path"] for region in page.data["regions"]))
