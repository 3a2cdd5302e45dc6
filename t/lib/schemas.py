"""The project's JSON Schemas."""

import functools
import json

import jsonschema
import yaml
from harness import ROOT


@functools.cache
def validator(name):
    schema = json.loads((ROOT / f"schemas/{name}.schema.json").read_text())
    jsonschema.Draft202012Validator.check_schema(schema)
    return jsonschema.Draft202012Validator(schema)


def validate(document, name):
    validator(name).validate(document)


def problem_in(path, name):
    with open(path, "rb") as file:
        return next(validator(name).iter_errors(yaml.load(file, yaml.CSafeLoader)), None)


def validate_file(path, name):
    problem = problem_in(path, name)
    assert not problem, f"{path}: {list(problem.absolute_path)}: {problem.message[:300]}"
