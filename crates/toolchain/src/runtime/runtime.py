"""Runs a Python program as a fork server, with counters, or both: runtime.py MAIN [ARGUMENT...].

runtime.c describes the requests, the replies and the counters, which are the same here.
"""

from __future__ import annotations

import atexit
import builtins
import gc
import io
import os
import struct
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from types import CodeType
    from typing import Any

LESS, EQUAL, GREATER, REAL = 1, 2, 4, 8
GREATEST = 2**63 - 1

# For each site: its line and its place in the line, and how often it was passed.
addresses: list[int] = []
counts: list[int] = []
# For each comparison that was made: relations, bits, and the nearest operands.
comparisons: dict[int, list[int]] = {}


def hit(site: int) -> bool:
    counts[site] += 1
    return True


def note(site: int, left: Any, right: Any) -> None:
    kind = 0
    if type(left) is not int or type(right) is not int:
        if type(left) is type(right) is str and len(left) == len(right) == 1:
            left, right = ord(left), ord(right)
        elif {type(left), type(right)} <= {int, float} and max(abs(left), abs(right)) < 1e300:
            bits = struct.unpack("2q", struct.pack("2d", left, right))
            left, right = (it if it >= 0 else -GREATEST - 1 - it for it in bits)
            kind = REAL
        else:
            return
    seen = comparisons.get(site) or comparisons.setdefault(site, [0, 0, 0, 0])
    seen[0] |= kind | (LESS if left < right else EQUAL if left == right else GREATER)
    size = (abs(left) | abs(right)).bit_length()
    if size > seen[1] and not kind:
        seen[1] = min(size, 128)
    is_nearer = seen[2] == seen[3] or abs(left - right) < abs(seen[2] - seen[3])
    if left != right and size < 64 and is_nearer:
        seen[2:] = left, right


def counted(relation: Callable[[Any, Any], Any]) -> Callable[[int, Any, Any], Any]:
    def compare(site: int, left: Any, right: Any) -> Any:
        counts[site] += 1
        if counts[site] <= 256:
            note(site, left, right)
        return relation(left, right)

    return compare


def with_counters(source: bytes, path: str) -> CodeType:
    import ast
    import operator

    names = {"Lt": "lt", "LtE": "le", "Gt": "gt", "GtE": "ge", "Eq": "eq", "NotEq": "ne"}
    added: dict[str, Any] = {f"_cairn_{it}": counted(getattr(operator, it)) for it in names.values()}
    vars(builtins).update(added, _cairn_counts=counts, _cairn_hit=hit)

    def site(line: int) -> int:
        addresses.append(line << 12 | len(addresses) % 4096)
        counts.append(0)
        return len(counts) - 1

    def call(name: str, line: int, *operands: ast.expr) -> ast.expr:
        function = ast.Name(f"_cairn_{name}", ast.Load())
        return ast.Call(function, [ast.Constant(site(line)), *operands], [])

    def counter(line: int) -> ast.stmt:
        cell = ast.Subscript(ast.Name("_cairn_counts", ast.Load()), ast.Constant(site(line)), ast.Store())
        return ast.AugAssign(cell, ast.Add(), ast.Constant(1))

    class Counting(ast.NodeTransformer):
        def visit(self, node: ast.AST) -> ast.AST:
            self.generic_visit(node)
            if isinstance(node, ast.Compare) and len(node.ops) == 1:
                if name := names.get(type(node.ops[0]).__name__):
                    return call(name, node.lineno, node.left, node.comparators[0])
            elif isinstance(node, ast.comprehension):
                node.ifs.insert(0, call("hit", node.target.lineno))
            elif isinstance(node, (ast.If, ast.For, ast.While, ast.FunctionDef, ast.ExceptHandler)):
                node.body.insert(0, counter(node.body[0].lineno))
                if isinstance(node, ast.If):
                    node.orelse.insert(0, counter((node.orelse or [node])[0].lineno))
            return node

    tree = ast.parse(source, path)
    Counting().visit(tree)
    tree.body.append(counter(1))
    return compile(ast.fix_missing_locations(tree), path, "exec", dont_inherit=True)


def report(descriptor: int) -> None:
    records = []
    for site, count in enumerate(counts):
        if count:
            relations, bits, left, right = comparisons.get(site, (0, 0, 0, 0))
            records.append(struct.pack("IHHQqq", addresses[site], relations, bits, count, left, right))
    os.write(descriptor, b"".join(records))


def import_standard_modules(source: bytes, folder: str) -> None:
    """Only those of the standard library are known to do nothing that a run could tell."""
    library = os.path.dirname(os.__file__)
    for line in source.decode(errors="replace").replace(";", "\n").splitlines():
        keyword, _, rest = line.strip().partition(" ")
        for part in {"import": rest.split(","), "from": [rest]}.get(keyword, []):
            name = part.strip().split(" ")[0]
            files = [name.split(".")[0] + ending for ending in ("", ".py")]
            is_own, is_standard = (
                any(os.path.exists(os.path.join(root, it)) for it in files) for root in (folder, library)
            )
            is_built_in = name in sys.builtin_module_names or name in ("math", "array", "cmath")
            if (is_standard or is_built_in) and not is_own and name not in ("this", "antigravity"):
                try:
                    __import__(name)
                except (ImportError, ValueError):
                    continue


def serve(control: int) -> None:
    """Returns in each child."""
    gc.collect()
    getattr(gc, "freeze", list)()
    while request := os.read(control, 4096):
        child = os.fork()
        if child == 0:
            os.close(control)
            name, _, value = request[:-1].decode().partition("=")
            if name:
                os.environ[name] = value
            return
        _, status, used = os.wait4(child, 0)
        micros = int((used.ru_utime + used.ru_stime) * 1e6)
        os.write(control, struct.pack("3q", status, micros, used.ru_maxrss))
    os._exit(0)


def run(code: CodeType, names: dict[str, Any]) -> int:
    """Ends as the interpreter would, but takes only the program's own objects apart."""
    status = 0
    try:
        exec(code, names)
    except SystemExit as end:
        status = end.code if isinstance(end.code, int) else int(end.code is not None)
        if isinstance(end.code, str):
            print(end.code, file=sys.stderr)
    except BaseException as error:
        trace = error.__traceback__ and error.__traceback__.tb_next
        sys.excepthook(type(error), error.with_traceback(trace), trace)
        status = 1
    if "threading" in sys.modules:
        sys.modules["threading"]._shutdown()
    atexit._run_exitfuncs()
    streams = [sys.stdout, sys.stderr, *(it for it in names.values() if isinstance(it, io.IOBase))]
    for stream in [*streams, sys.__stdout__]:
        if hasattr(stream, "flush") and not getattr(stream, "closed", False):
            stream.flush()
    return status & 255


def main() -> None:
    del sys.argv[0]
    path = sys.argv[0]
    with open(path, "rb") as file:
        source = file.read()
    counters = os.environ.pop("CAIRN_COUNTERS", "")
    code = with_counters(source, path) if counters else compile(source, path, "exec", dont_inherit=True)
    module = type(sys)("__main__")
    vars(module).update(__file__=path, __builtins__=builtins)
    control = os.environ.pop("CAIRN_SERVER", "")
    if control:
        import_standard_modules(source, os.path.dirname(path))
    sys.path[0] = os.path.dirname(path)
    sys.modules["_cairn_runtime"], sys.modules["__main__"] = sys.modules["__main__"], module
    if control:
        serve(int(control))
    status = run(code, vars(module))
    if counters:
        report(int(counters))
    os._exit(status)


main()
