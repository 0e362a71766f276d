"""Short ways to read scenario text in a test."""

from skirmish.loading import read_text


def scenario(text):
    return read_text(text).only()


def model(keys, rest=""):
    """The one model that has these keys."""
    return scenario(f"{rest}\nmodels:\n  it: {{{keys}}}\n").table.models["it"]


def told(text):
    """Each problem's line and code."""
    return [(problem.line, problem.code) for problem in read_text(text).problems]


def codes(text):
    return [code for _, code in told(text)]


def only_problem(text):
    (problem,) = read_text(text).problems
    return problem
