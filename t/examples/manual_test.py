#!/usr/bin/python3
"""The README's and the guide's commands work, and the manual's links and flags are real."""

import functools
import os
import re
from pathlib import Path

from harness import BUILD, ROOT, avs, contains, equal, main
from manual import blocks, follow

PAGES = [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")]


def stand_in_for_the_checkout():
    Path("build").symlink_to(BUILD)
    for name in "adapters", "vectors":
        Path(name).symlink_to(ROOT / name)
    os.environ["TMPDIR"] = os.getcwd()


def prose(page):
    return re.sub(r"(?s)```.*?```", "", page.read_text("utf-8"))


def anchors(page):
    """As GitHub makes them from the headings."""
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-")
            for heading in re.findall(r"(?m)^#+ (.*)", prose(page))}


def broken_links(page):
    for link in re.findall(r"\]\((?!https:)([^)]*)\)", prose(page)):
        path, _, anchor = link.partition("#")
        target = page.parent / path if path else page
        if not target.exists() or anchor and anchor not in anchors(target):
            yield f"{page.name}: {link}"


@functools.cache
def flags_of(command):
    return re.findall(r"(?m)^  (-[-\w]+)", avs(command, "--help").stdout)


def unknown_flags(page):
    """In the commands that it shows. What is quoted is a target's command."""
    text = re.sub(r"""'.*?'|".*?"|\\\n""", "", "".join(blocks(page, "sh")))
    for command, arguments in re.findall(r"pto-avs (\w+)(.*)", text):
        for flag in re.findall(r" (--?[a-z][-\w]*)", arguments):
            if flag not in flags_of(command):
                yield f"{page.name}: {command} {flag}"


def test_the_readme_runs_the_whole_suite_to_a_pass():
    """Its other steps are those that installed, built and started this test."""
    first, second = blocks("README.md", "sh")
    *preparation, run = first.split(" && ")
    equal((preparation, second), (["tools/setup", "ninja"], "tools/setup test && tools/test\n"))
    stand_in_for_the_checkout()
    headline, summary = follow([run]).splitlines()[-2:]
    assert headline.startswith("# pass: "), headline
    assert re.fullmatch(r"# \d+ pass; \d+ more if a profile declares the platform", summary)


def test_the_guide_leads_from_a_first_run_to_a_verified_certificate():
    stand_in_for_the_checkout()
    said = follow(blocks("docs/guide.md", "sh"))
    for part in "nearest pass", "pass: 5 pass", "pass, for a partial scope", "\nVERIFIED":
        contains(said, part)


def test_the_example_vector_and_weights_are_accepted():
    Path("vector.yaml").write_text(blocks("docs/vectors.md", "yaml")[0])
    avs("run", "vector.yaml")
    Path("weights.yaml").write_text(blocks("docs/fuzzing.md", "yaml")[0])
    avs("generate", "--weights", "weights.yaml", "--length", 100, "--out", "programs")


def test_links_lead_somewhere():
    equal([link for page in PAGES for link in broken_links(page)], [])
    Path("page.md").write_text("# A `b`, c\n[1](#a-b-c) [2](#d) [3](page.md) [4](gone.md)")
    equal(list(broken_links(Path("page.md"))), ["page.md: #d", "page.md: gone.md"])


def test_commands_have_only_real_flags():
    equal([flag for page in PAGES for flag in unknown_flags(page)], [])
    Path("page.md").write_text("```sh\npto-avs run --pipe 'a --b' \\\n  --gone\n```")
    equal(list(unknown_flags(Path("page.md").resolve())), ["page.md: run --gone"])


def test_the_readme_leads_to_every_page():
    linked = re.findall(r"\]\(([^)#]*)", prose(ROOT / "README.md"))
    equal({str(page.relative_to(ROOT)) for page in PAGES} - set(linked), {"README.md"})


main(globals())
