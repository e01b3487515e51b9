"""Whether the quick tests of core/ can fail: each small fault is put in a copy, and tested.

pip install mutmut==3.10.0
python -m benchmarks.mutation [SURVIVORS]

The faults are mutmut's, and two more. Its own runner passes over properties, dataclasses and
constants, so here each mutant is a whole file, imported afresh in a forked process.
The survivors are written to SURVIVORS. If that file exists, only those in it are tried.
"""

import compileall
import gc
import json
import os
import resource
import shutil
import signal
import sys
from collections import ChainMap, Counter
from contextlib import chdir
from importlib import import_module
from importlib.util import cache_from_source
from pathlib import Path
from tempfile import TemporaryDirectory

import libcst as cst
import pytest
from libcst import matchers
from libcst.metadata import MetadataWrapper, PositionProvider
from mutmut.mutation.mutators import mutation_operators

ROOT = Path(__file__).parents[1]
CPU_SECONDS = 5
MEMORY = 2**31
SLOW = (
    *("second_implementation", "any_byte", "drawing", "six_digits", "matter[1]"),
    *("several_cores", "every_level", "known_total"),
)
QUICK = [
    *("-xq", "--tb=no", "--assert=plain", "--noconftest", "-p", "no:cacheprovider"),
    *("-k", f"not ({' or '.join(SLOW)})"),
]


def one_operand(node):
    return [node.left, node.right]


def other_side(node):
    swaps = {'"host"': '"guest"', '"guest"': '"host"'}
    return [node.with_changes(value=swaps[node.value])] if node.value in swaps else []


# A string in another case is the same fault as a string with other letters.
OPERATORS = [
    *(row for row in mutation_operators if row[1] not in ("string.lower", "string.upper")),
    (cst.BooleanOperation, "operand", one_operand),
    (cst.SimpleString, "side", other_side),
]


def code_in(node):
    """The node and all within it, except for plain annotations and the wording of errors."""
    if matchers.matches(node, matchers.Call(func=matchers.Name("InputError"))):
        return
    if not isinstance(node, cst.Annotation) or matchers.findall(node, matchers.Call()):
        yield node
        for child in node.children:
            yield from code_in(child)


def mutants(path):
    """Each mutant's description, and its source."""
    source = path.read_text()
    lines, wrapper = source.splitlines(keepends=True), MetadataWrapper(cst.parse_module(source))
    spans = wrapper.resolve(PositionProvider)
    for node in code_in(wrapper.module):
        for kind, _, operator in OPERATORS:
            for changed in operator(node) if isinstance(node, kind) else ():
                start, end = spans[node].start, spans[node].end
                new = text_of(changed, node, start.column)
                before = "".join(lines[: start.line - 1]) + lines[start.line - 1][: start.column]
                after = lines[end.line - 1][end.column :] + "".join(lines[end.line :])
                name = f"{path.name}:{start.line}:{start.column} {' '.join(new.split())}"
                yield name, before + new + after


def text_of(changed, original, column):
    text = cst.Module([]).code_for_node(changed).strip()
    if isinstance(original, cst.BaseExpression) and not isinstance(original, cst.SimpleString):
        return f"({text})"
    return text.replace("\n", "\n" + " " * column) if isinstance(original, cst.Match) else text


class WithoutProperties:
    def pytest_collection_modifyitems(self, items):
        items[:] = [item for item in items if not hasattr(item.function, "hypothesis")]


def vectors():
    """These stop most mutants, and need no pytest to start."""
    tests = import_module("tests.core.test_vectors")
    for file in tests.INDEX:
        tests.test_the_referee_says_what_the_rules_say(file)


def quick(*files):
    assert pytest.main([*QUICK, *files], plugins=[WithoutProperties()]) == 0


STAGES = {
    "the vectors": vectors,
    "the referee": lambda: quick("tests/core/test_referee.py", "tests/core/test_encoding.py"),
    "the extensions": lambda: quick("tests/core/test_extensions.py"),
    "the rules": lambda: quick("tests/core/test_rules.py", "tests/core/test_house_rules.py"),
    "the corner cases": lambda: quick("tests/core/test_referee_corner_cases.py"),
}
# No verdict depends on these files, so only their own tests are run.
OWN_STAGES = {
    "deduction.py": {"the hints": lambda: quick("tests/core/test_deduction.py")},
    "techniques.py": {"the hints": lambda: quick("tests/core/test_deduction.py")},
    "standings.py": {"the standings": lambda: quick("tests/core/test_standings.py")},
}


def killer(stages):
    """The first stage that fails or runs out of time, if one does."""
    progress, report = os.pipe()
    if not (child := os.fork()):
        try:
            os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
            resource.setrlimit(resource.RLIMIT_AS, (MEMORY, MEMORY))
            signal.alarm(60)
            for stage in stages.values():
                # Each stage has its own allowance of time.
                signal.setitimer(signal.ITIMER_PROF, CPU_SECONDS)
                stage()
                os.write(report, b".")
        finally:
            os._exit(0)
    os.close(report)
    _, status = os.waitpid(child, 0)
    with os.fdopen(progress, "rb") as passed:
        stage = [*stages, None][len(passed.read())]
    return "a time limit" if status else stage


def prepare(copy):
    """Copy the project, and load all but its own modules, which each mutant imports again."""
    for folder in ("torosnet", "tests"):
        shutil.copytree(ROOT / folder, copy / folder, ignore=shutil.ignore_patterns("__pycache__"))
    (copy / "pytest.ini").write_text("[pytest]\naddopts = --import-mode=importlib\n")
    compileall.compile_dir(copy, quiet=1)
    sys.path.insert(0, str(copy))
    sys.dont_write_bytecode = True
    os.environ |= {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1", "OPENBLAS_NUM_THREADS": "1"}
    os.environ |= {"TOROSNET_HOME": str(copy / "home")}
    QUICK.append(f"--basetemp={copy / 'scratch'}")
    every = ChainMap(STAGES, *OWN_STAGES.values())
    for stage in every.values():
        stage()
    assert Path(sys.modules["torosnet.core"].__file__).is_relative_to(copy)
    for name in [name for name in sys.modules if name.split(".")[0] in ("torosnet", "tests")]:
        del sys.modules[name]
    gc.freeze()
    assert killer(every) is None, "The tests fail with no mutant."


def outcomes(path, wanted):
    source = path.read_text()
    Path(cache_from_source(path)).unlink()
    for name, mutant in list(mutants(path)):
        if wanted is None or name in wanted:
            compile(mutant, name, "exec")
            path.write_text(mutant)
            yield name, killer(OWN_STAGES.get(path.name, STAGES))
    path.write_text(source)
    compileall.compile_file(path, quiet=1)


def main(file=None):
    kept = file and Path(file).resolve()
    wanted = json.loads(kept.read_text()) if kept and kept.exists() else None
    counts, survivors = Counter(), []
    with TemporaryDirectory() as folder, chdir(folder):
        prepare(Path.cwd())
        for path in sorted(Path.cwd().glob("torosnet/core/*.py")):
            for name, stage in outcomes(path, wanted):
                counts[f"killed by {stage}" if stage else "survived"] += 1
                if not stage:
                    survivors.append(name)
                    print(name, flush=True)
    if kept:
        kept.write_text(json.dumps(survivors, indent=0))
    print(f"{counts.total()} mutants:", *(f"{n} {how}" for how, n in counts.items()), sep="\n  ")


if __name__ == "__main__":
    main(*sys.argv[1:])
