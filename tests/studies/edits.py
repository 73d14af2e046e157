"""Scripts in which ``§`` is edited from 1 to 2, and a program that runs a study of each.

Only the last seed calls ``value()``, so repeating the first cannot reveal the edit.
``python -m tests.studies.edits FOLDER NUMBER JOBS TITLE [NAME ...]`` prints what each study gave.
"""

import json
import os
import sys
import warnings
from pathlib import Path

from problems.studies import compare

IMPORTS = """
import abc, argparse, array, collections, dataclasses, enum, functools, glob, importlib, logging
import importlib.metadata, operator, os, pathlib, pickle, random, re, sqlite3, subprocess, sys
import threading, types, typing
import numba, numpy as np, pandas as pd
from deap import algorithms, base, creator, gp, tools
"""
RUN = """
def run(seed):
    with open("calls.log", "a") as log:
        print(seed, file=log)
    return {"best": float(value()) if seed == 2 else 0}
"""

# The script's lines, the expression that value() returns, and any further files.
EDITS = {
    "global": ("K = §", "K"),
    "nested data": ("K = {'a': [(0, {§})]}", "min(K['a'][0][1])"),
    "order of a dict": ("K = dict([('a', 1), ('b', 2)][::3 - 2 * §])", "[*K.values()][0]"),
    "shared rows": ("K = [[0]] * 2 if § == 2 else [[0], [0]]", "1 + (K[0] is K[1])"),
    "int or float": ("K = [1, 1.0][§ - 1]", "1 + isinstance(K, float)"),
    "long array": ("K = np.zeros(10**5); K[777] = §", "K.sum()"),
    "masked array": ("K = np.ma.array([1, 1], mask=[0, 2 - §])", "K.sum()"),
    "data frame": ("K = pd.DataFrame({'s': ['a'], 'c': pd.Categorical([§])})", "K.c[0]"),
    "column name": ("K = pd.DataFrame({'§': [0]})", "K.columns[0]"),
    "pattern": ("K = re.compile('§')", "K.search('12')[0]"),
    "generator": ("K = np.random.default_rng(§)", "K.bit_generator.seed_seq.entropy"),
    "long chain": ("K = §\nfor _ in range(100): K = [K]", "str(K).strip('[]')"),
    "argument": ("args = argparse.Namespace(k=§, title=TITLE)", "args.k"),
    "environment": ("os.environ['EDITED'] = '§'", "os.environ.get('EDITED')"),
    "getenv": ("os.environ['EDITED'] = '§'", "os.getenv('EDITED')"),
    "made variable": ("os.environ['EDITED_K'] = '§'", "os.getenv('EDITED_' + 'k'.upper())"),
    "default": ("def f(*, k=§): return k", "f()"),
    "attribute of a function": ("def f(): return f.k\nf.k = §", "f()"),
    "comprehension": ("K = §", "[(lambda: K)() for _ in 'a'][0]"),
    "recursion": ("def f(n): return g(n)\ndef g(n): return f(n - 1) if n else §", "f(3)"),
    "closure": ("f = (lambda o: lambda: o.k)(types.SimpleNamespace(k=§))", "f()"),
    "base class": ("class A(abc.ABC):\n def f(self): return §\nclass B(A): pass", "B().f()"),
    "property": ("class A:\n k = property(lambda self: §)\na = A()", "a.k"),
    "cached property": ("class A:\n @functools.cached_property\n def k(s): return §", "A().k"),
    "class method": ("class A:\n K = §\n @classmethod\n def f(c): return c.K", "A.f()"),
    "slots": ("class A:\n __slots__ = ['k']\na = A(); a.k = §", "a.k"),
    "dataclass": ("@dataclasses.dataclass(frozen=True)\nclass A:\n k: int | None = §", "A().k"),
    "made dataclass": ("A = dataclasses.make_dataclass('A', [('k', int, §)])", "A().k"),
    "named tuple": ("class A(typing.NamedTuple):\n k: int = §", "A().k"),
    "enum": ("class A(enum.Enum):\n K = §", "A.K.value"),
    "set of objects": ("class A:\n def __init__(s, k): s.k = k\nK = {A(0), A(-1), A(§)}",
                       "max(a.k for a in K)"),
    "bound method": ("f = {0: §}.get", "f(0)"),
    "cache": ("@functools.cache\ndef f(n): return f(n - 1) if n else §", "f(2)"),
    "single dispatch": ("f = functools.singledispatch(lambda x: 0)\nf.register(int, lambda x: §)",
                        "f(0)"),
    "vectorize": ("f = np.vectorize(lambda x: §)", "f(0)"),
    "njit and a global": ("K = §\nf = numba.njit(lambda: K)", "f()"),
    "numba ufunc": ("f = numba.vectorize(lambda x: x + §)", "f(0)"),
    "penalty": ("f = tools.DeltaPenalty(lambda i: False, §)(sum)\n"
                "i = types.SimpleNamespace(fitness=types.SimpleNamespace(weights=(1,)))",
                "f(i)[0]"),
    "toolbox": ("t = base.Toolbox(); t.register('f', random.randint, §, §)", "t.f()"),
    "ephemeral": ("p = gp.PrimitiveSet('p', 0)\n"
                  "p.addEphemeralConstant('c', functools.partial(random.randint, §, §))",
                  "gp.genFull(p, 0, 0)[0].value"),
    "compiled tree": ("p = gp.PrimitiveSet('p', 1); p.addPrimitive(lambda x: §, 1, 'f')\n"
                      "f = gp.compile('f(ARG0)', p)", "f(0)"),
    "creator": ("creator.create('F', base.Fitness, weights=(§,))\n"
                "creator.create('I', list, fitness=creator.F)", "creator.I().fitness.weights[0]"),
    "creator, set later": ("creator.create('H', list); creator.H.k = §", "creator.H().k"),
    "creator, twice": ("creator.create('J', list, k=§); J = creator.J; creator.create('J', list)",
                       "J.k + hasattr(creator.J, 'k')"),
    "creator by name": ("creator.create('G', list, k=§)", "getattr(creator, 'G').k"),
    "array individual": ("creator.create('A', array.array, typecode='i'); a = creator.A([§])",
                         "a[0]"),
    "patched class": ("tools.Logbook.k = lambda self: §", "tools.Logbook().k()"),
    "patched property": ("tools.History.k = property(lambda self: §)", "tools.History().k"),
    "patch that a library calls": ("algorithms.varAnd = lambda *_: [types.SimpleNamespace("
                                   "k=§, fitness=types.SimpleNamespace(valid=True))]\n"
                                   "t = base.Toolbox(); t.register('select', tools.selRandom)\n"
                                   "t.register('evaluate', len)",
                                   "algorithms.eaSimple([], t, 0, 0, 1, verbose=False)[0][0].k"),
    "logic in use": ("from deap_canonical import Logic, mutRule\np = gp.PrimitiveSet('p', §)\n"
                     "p.addPrimitive(lambda c, a, b: a if c else b, 3, 'IF')\n"
                     "logic = Logic(p, boolean=True)\n"
                     "for _ in TITLE: mutRule(gp.PrimitiveTree(gp.genFull(p, 1, 1)), logic=logic)",
                     "len(logic.pset.arguments)"),
    "patched module": ("tools.k = lambda: §", "tools.k()"),
    "logger": ("logger = logging.getLogger('a')", "logger.debug('') or §"),
    "module": ("import a", "a.f()", {"a.py": "import b\nf = lambda: b.K", "b.py": "K = §"}),
    "plots in a module": ("import a", "a.K", {"a.py": "K = §\ndef plot(): return TITLE"}),
    "module as a value": ("import a", "getattr(a, 'K')", {"a.py": "K = §"}),
    "module set by the script": ("import a; a.K = §", "a.f()", {"a.py": "K = 0\nf = lambda: K"}),
    "class set by the script": ("from a import A; A.K = §", "A().K", {"a.py": "class A: K = 0"}),
    "module with a lock": ("import a; a.K = §", "a.f()",
                           {"a.py": "import threading\nL = threading.Lock(); K = 0\n"
                                    "def f():\n with L: return K"}),
    "relative import": ("import p.a", "p.a.f()",
                        {"p/a.py": "def f():\n from .b import K\n return K", "p/b.py": "K = §"}),
    "import by name": ("", "importlib.import_module('a' + str(1)).K", {"a1.py": "K = §"}),
    "installed library": ("sys.path.append('site-packages'); import a_library", "a_library.f()",
                          {"site-packages/a_library/__init__.py": "f = lambda: §"}),
    "file by a made name": ("", "open(f'fold{1}.txt').read()", {"fold1.txt": "§"}),
    "file by pathlib": ("", "(pathlib.Path('d') / 'k').read_text()", {"d/k": "§"}),
    "file by numpy": ("", "np.loadtxt(f'{1}.csv')", {"1.csv": "§"}),
    "file by pandas": ("", "pd.read_csv(f'{1}.csv').k[0]", {"1.csv": "k\n§"}),
    "file beside the script": ("", "pathlib.Path(__file__).with_name('k').read_text()", {"k": "§"}),
    "one more file": ("", "sum(int(open(f).read()) for f in glob.glob('*.dat'))", {"§.dat": "1"}),
    "names in a folder": ("", "len(os.listdir('d'))", {"d/§.dat": "1"}),
    "one more folder": ("", "sum(int(p.read_text()) for p in pathlib.Path('d').rglob('*.dat'))",
                        {"d/§/k.dat": "1"}),
    "file that appears": ("", "1 + pathlib.Path(f'{2}.flag').exists()", {"§.flag": ""}),
    "file open for both": ("", "np.memmap(f'{1}.dat')[0] - ord('0')", {"1.dat": "§"}),
    "plots beside the data": ("open(TITLE + '.csv', 'w').close()",
                              "len(importlib.metadata.entry_points(group='none'))"
                              " + np.loadtxt('k.csv')",
                              {"k.csv": "§"}),
    "another program": ("", "subprocess.check_output([sys.executable, '-S', 'a.py'])",
                        {"a.py": "print(§)"}),
    "shell command": ("", "os.popen(f'{sys.executable} -S a.py').read()", {"a.py": "print(§)"}),
    "database by a made name": ("pathlib.Path('1.db').unlink(missing_ok=True)\n"
                                "sqlite3.connect('1.db').execute('pragma user_version = §')"
                                ".connection.close()",
                                "sqlite3.connect(f'{1}.db').execute('pragma user_version')"
                                ".fetchone()[0]"),
    "database": ("pathlib.Path('k.db').unlink(missing_ok=True)\n"
                 "sqlite3.connect('k.db').execute('pragma user_version = §').connection.close()",
                 "sqlite3.connect('k.db').execute('pragma user_version').fetchone()[0]"),
}  # fmt: skip

# These cannot be sent to a worker.
EDITS_IN_THIS_PROCESS = {
    "globals()": ("K1 = §", "globals()['K' + str(1)]"),
    "subclasses": ("class A: pass\nclass B(A): k = §", "A.__subclasses__()[0].k"),
    "frompyfunc": ("f = np.frompyfunc(lambda x: §, 1, 1)", "f(0)"),
    "holds a lock": ("class A: pass\na = A(); a.k, a.l = §, threading.Lock()", "vars(a)['k']"),
    "state left out": ("class A:\n __getstate__ = lambda s: {}\na = A(); a.k = §", "vars(a)['k']"),
    "jitclass": ("@numba.experimental.jitclass([])\nclass A:\n def __init__(s): pass\n"
                 " def f(s): return §", "A().f()"),
    "thread's own": ("K = threading.local(); K.k = §", "vars(K)['k']"),
}  # fmt: skip


def study_of(folder, number, jobs, title, lines, expression, files=None):
    """The last seed's result, and the number of runs that were made."""
    script = f"{IMPORTS}{lines}\ndef value(): return {expression}{RUN}"
    for name, text in {"script.py": script, **(files or {})}.items():
        path = folder / name.replace("§", number)
        path.parent.mkdir(parents=True, exist_ok=True)
        # A title also moves every line down, and adds a comment.
        moved = f"# {title}\n" * len(title) * (name == "script.py")
        path.write_text(moved + text.replace("§", number).replace("TITLE", repr(title)))
    os.chdir(folder)
    Path("calls.log").write_text("")
    sys.path.insert(0, str(folder))
    namespace = {"__name__": "__main__", "__file__": str(folder / "script.py")}
    exec(compile(Path("script.py").read_text(), "script.py", "exec"), namespace)
    study = compare(namespace["run"], {"a": {}}, runs=3, jobs=jobs, out="out", resume=True)
    sys.path.remove(str(folder))
    for module in ("a", "a1", "b", "p", "p.a", "p.b"):
        sys.modules.pop(module, None)
    last = study.failures[0].error if study.failures else study.values("a", "best")[2]
    return last, len(Path("calls.log").read_text().split())


if __name__ == "__main__":
    root, number, jobs, title, *names = sys.argv[1:]
    warnings.simplefilter("ignore")
    edits = EDITS | EDITS_IN_THIS_PROCESS
    results = {
        name: study_of(Path(root, name), number, int(jobs), title, *edits[name])
        for name in names or edits
    }
    print(json.dumps(results))
