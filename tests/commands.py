"""Running the command line in this process, and reading what it wrote."""

import json

from gc_studio.cli import main


def run(*arguments):
    return main([str(argument) for argument in arguments])


def lines_of(path):
    return [json.loads(line) for line in path.read_text("utf-8").splitlines()]


def values_of(result):
    return {(value["key"], value["row"]): value["value"] for value in result["values"] if value["text"]}
