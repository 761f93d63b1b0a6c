import re
import runpy

from moodtrace.config.load import load_study
from moodtrace.resources import WORKFLOW
from moodtrace.streams import STREAMS

CONFIG_PAGE = WORKFLOW / "config/README.md"


def test_the_generated_pages_are_current():
    for name, page in runpy.run_path(str(WORKFLOW / "docs/generate.py"))["PAGES"].items():
        assert (WORKFLOW / "docs" / name).read_text() == page(), "run python docs/generate.py"


def test_links_lead_somewhere():
    for page in [WORKFLOW / "README.md", CONFIG_PAGE, *WORKFLOW.glob("docs/**/*.md")]:
        for link in re.findall(r'(?:\]\(|<img src=")([^)#:"]+)[)#"]', page.read_text()):
            assert (page.parent / link).exists(), f"{page.name}: {link}"


def test_the_contents_list_every_page():
    listed = re.findall(r"\]\((.+?)\)", (WORKFLOW / "docs/README.md").read_text())
    assert {page.name for page in WORKFLOW.glob("docs/*.md")} - set(listed) == {"README.md"}


def test_every_example_and_every_stream_is_described():
    examples = CONFIG_PAGE.read_text().partition("## Examples")[2]
    streams = (WORKFLOW / "docs/formats.md").read_text().partition("## Any other table")[2]
    assert not [p for p in WORKFLOW.glob("config/examples/*.yaml") if f"`{p.stem}`" not in examples]
    assert not [name for name in STREAMS if f"`{name}`" not in streams]


def test_every_example_is_a_valid_config():
    for path in WORKFLOW.glob("config/examples/*.yaml"):
        assert load_study([path]).name == path.stem


def test_every_benchmark_has_a_tiny_run():
    listed = {
        line.split()[0] for line in (WORKFLOW / "benchmarks/tiny.txt").read_text().splitlines()
    }
    # Two only serve the others, and one runs in its peer's environment.
    others = {"claim_studies.py", "timing.py", "niimpy_features.py"}
    assert listed | others == {path.name for path in WORKFLOW.glob("benchmarks/*.py")}
