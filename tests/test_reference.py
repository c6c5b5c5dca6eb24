import re

import pytest

from coir import Sprite
from coir.core.properties import declarations
from tools.make_reference import PAGE, reference


@pytest.fixture(scope="module")
def text():
    return reference()


def test_the_page_is_up_to_date(text):
    assert PAGE.read_text(encoding="utf-8") == text, "Run python tools/make_reference.py"


def test_every_property_and_event_is_under_its_class_or_a_base_that_it_links_to(text, engine):
    sections = {
        title.lower().replace(" ", "-"): body
        for title, body in re.findall(r"^### (.+?)\n(.*?)(?=^#)", text, re.MULTILINE | re.DOTALL)
    }

    def names(anchor):
        own = set(re.findall(r"^\| `([\w-]+)`", sections[anchor], re.MULTILINE))
        return own.union(*map(names, re.findall(r"\]\(#(.+?)\)", sections[anchor])))

    assert names("sprite-node") >= set(declarations(Sprite))
    for tag in engine.gui.widgets:
        cls = engine.gui.widgets.maker(tag)
        assert names(tag.lower()) >= {*declarations(cls), *cls.events}
    assert text.count("| `shadow_blur` |") == 1


def test_every_variable_is_listed(text, engine):
    assert [key for key in engine.variables if f"| `{key}` |" not in text] == []
