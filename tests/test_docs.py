import re
import runpy

from moodtrace.config.load import load_study
from moodtrace.resources import WORKFLOW


def test_the_generated_pages_are_current():
    for name, page in runpy.run_path(str(WORKFLOW / "docs/generate.py"))["PAGES"].items():
        assert (WORKFLOW / "docs" / name).read_text() == page(), "run python docs/generate.py"


def test_links_lead_somewhere():
    for page in [
        WORKFLOW / "README.md",
        WORKFLOW / "config/README.md",
        *WORKFLOW.glob("docs/**/*.md"),
    ]:
        for link in re.findall(r"\]\(([^)#:]+)[)#]", page.read_text()):
            assert (page.parent / link).exists(), f"{page.name}: {link}"


def test_every_example_is_a_valid_config():
    for path in WORKFLOW.glob("config/examples/*.yaml"):
        assert load_study([path]).name == path.stem
