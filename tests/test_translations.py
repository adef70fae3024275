"""Every word of the interface is marked for translation, and is translated into Russian and Kyrgyz."""

import os
import re
import shutil
import subprocess
import sys
from html.parser import HTMLParser
from pathlib import Path

import pytest
from babel.messages.pofile import read_po
from django.conf import settings
from django.template.base import Lexer, TokenType

LANGUAGES = [code for code, _name in settings.LANGUAGES if code != settings.LANGUAGE_CODE]
NEW = "The draft is saved again."
PLACEHOLDER = re.compile(r"%(?:\(\w+\))?[a-z%]|\{\w*\}")
NAMES = re.compile(
    r"\b(?:Taraza|API|BEIR|Quepid|Search Relevance Workbench|TREC|Esc|Enter)\b"
    r"|\w+@\d+"  # measures
    r"|[\w.-]+\.(?:zip|txt|json|trec|kg)\b"  # files and the ministry's site
)


def catalogue(root, language):
    with (root / "config" / "locale" / language / "LC_MESSAGES" / "django.po").open("rb") as po:
        return read_po(po, abort_invalid=True)


def entries(root, language):
    return {(entry.context, entry.id): entry for entry in catalogue(root, language) if entry.id}


def forms(text):
    return [text] if isinstance(text, str) else list(text)


def update(root):
    """Run `make messages` there, with the suite's Python."""
    for program in ("make", "xgettext", "msguniq", "msgmerge", "msgattrib"):
        if not shutil.which(program):
            pytest.skip(f"{program} is not on PATH; extracting strings needs make and gettext")
    command = ["make", "messages", "--assume-old=.venv/runtime.stamp", f"BIN={Path(sys.executable).parent}"]
    environment = os.environ | {"DJANGO_SETTINGS_MODULE": "config.settings"}
    result = subprocess.run(command, cwd=root, env=environment, capture_output=True, text=True)
    assert not result.returncode, result.stdout + result.stderr


@pytest.fixture(scope="module")
def extracted(tmp_path_factory):
    """An updated copy of the tree, with one more string that is close to a translated one."""
    root = tmp_path_factory.mktemp("messages") / "taraza"
    shutil.copytree(settings.BASE_DIR, root, ignore=shutil.ignore_patterns(".*", "__pycache__"))
    (root / "templates" / "new.html").write_text(f'{{% translate "{NEW}" %}}')
    update(root)
    return root


class _Shown(HTMLParser):
    """The text that a person sees or hears. Scripts put the capitalised `data-*` values on the page."""

    def __init__(self):
        super().__init__()
        self.texts, self.verbatim = [], None

    def handle_starttag(self, tag, attrs):
        if tag in ("script", "style", "code"):
            self.verbatim = tag
        button = tag == "input" and ("type", "submit") in attrs
        for name, value in attrs:
            spoken = name in ("alt", "aria-label", "placeholder", "title") or (button and name == "value")
            scripted = name.startswith("data-") and name != "data-key" and (value or "")[:1].isupper()
            if value and (spoken or scripted):
                self.texts.append(value)

    def handle_endtag(self, tag):
        if tag == self.verbatim:
            self.verbatim = None

    def handle_data(self, data):
        if not self.verbatim:
            self.texts.append(data)


def unmarked_words(template):
    template = re.sub(r"\{% (blocktranslate|comment)\b.*?\{% end\1 %\}", " ", template, flags=re.DOTALL)
    # This block fills a class attribute.
    template = re.sub(r"\{% block width %\}\w+", "", template)
    page = _Shown()
    for token in Lexer(template).tokenize():
        page.feed(token.contents if token.token_type is TokenType.TEXT else " ")
        if token.token_type is TokenType.VAR:
            page.texts += re.findall(r"""\|default:["'](.*?)["']""", token.contents)
    page.close()
    return re.findall(r"[A-Za-z]{2,}", NAMES.sub("", " ".join(page.texts)))


@pytest.mark.parametrize("language", LANGUAGES)
def test_a_catalogue_holds_exactly_the_strings_of_the_source(extracted, language):
    wanted = entries(extracted, language).keys() - {(None, NEW)}
    assert entries(settings.BASE_DIR, language).keys() == wanted, "Run `make messages`."


@pytest.mark.parametrize("language", LANGUAGES)
def test_a_new_string_gets_no_guessed_translation(extracted, language):
    entry = entries(extracted, language)[None, NEW]
    assert (entry.string, entry.fuzzy) == ("", False)


@pytest.mark.parametrize("language", LANGUAGES)
def test_no_translation_is_empty_or_fuzzy(language):
    unfinished = [
        entry.id
        for entry in catalogue(settings.BASE_DIR, language)
        if entry.fuzzy or not all(form.strip() for form in forms(entry.string))
    ]
    assert unfinished == []


@pytest.mark.parametrize("language", LANGUAGES)
def test_a_translation_has_the_placeholders_of_its_source(language):
    changed = [
        (entry.id, form)
        for entry in entries(settings.BASE_DIR, language).values()
        for form in forms(entry.string)
        if sorted(PLACEHOLDER.findall(form)) != sorted(PLACEHOLDER.findall(forms(entry.id)[-1]))
    ]
    assert changed == []


def test_no_template_holds_english_outside_a_translate_tag():
    folder = settings.BASE_DIR / "templates"
    found = {
        str(path.relative_to(folder)): unmarked_words(path.read_text("utf-8"))
        for path in folder.rglob("*.html")
    }
    assert found
    assert {name: words for name, words in found.items() if words} == {}


@pytest.mark.parametrize(
    "template",
    [
        "<p>{% if done %}Saved{% endif %}</p>",
        '<button aria-label="Saved">✓</button>',
        '<input type="submit" value="Saved">',
        '<p data-done="Saved"></p>',
        '{{ state|default:"Saved" }}',
        "{% blocktranslate %}One{% endblocktranslate %} Saved {% blocktranslate %}Two{% endblocktranslate %}",
        "<code>taraza demo</code> Saved",
    ],
)
def test_unmarked_english_is_found_wherever_a_page_shows_it(template):
    assert unmarked_words(template) == ["Saved"]
