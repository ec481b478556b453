"""Reads an input on stdin, and exits with 42 if the spec above allows it, byte for byte; else 43.

PROGRAMS has that spec with its names resolved, and the same for each subtask that an argument
may name. Each part of it becomes a function, once.
"""

from __future__ import annotations

import decimal
import json
import math
import operator
import re
import sys
from bisect import bisect_left
from collections import Counter
from collections.abc import Callable
from fractions import Fraction
from functools import lru_cache, reduce
from typing import Any

PROGRAMS = "{}"

Thunk = Callable[[], Any]
WORD = re.compile(rb"[^ \n\r\t\f]+")
NEXT_WORD = re.compile(rb"[ \n\r\t\f]*([^ \n\r\t\f]*)")
LINE = re.compile(rb"[^\n\r]*")
GREATEST = 2**127 - 1
EXACT = decimal.Context(prec=10**8, Emax=10**8)


class Invalid(Exception):
    pass


def demand(truth: Any, what: str) -> None:
    if not truth:
        raise Invalid(what)


def fit(value: Any) -> Any:
    if -GREATEST - 1 <= value.numerator <= GREATEST and value.denominator <= GREATEST:
        return value
    raise OverflowError("a value does not fit in 128 bits")


def power(base: Any, exponent: Any) -> Any:
    demand(exponent >= 0 and exponent.denominator == 1, "a whole exponent")
    return base ** int(min(exponent, 128 + exponent % 2))


def is_prime(number: int) -> bool:
    """Miller and Rabin's test, with bases that settle every number of 64 bits."""
    demand(number < 1 << 64, "a number is too large to test for a prime")
    bases = (2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37)
    if number <= bases[-1] or number % 2 == 0:
        return number in bases
    twos = ((number - 1) & (1 - number)).bit_length() - 1
    powers = ([pow(base, (number - 1) >> shift, number) for shift in range(1, twos + 1)] for base in bases)
    return all(own[-1] == 1 or number - 1 in own for own in powers)


def gcd(a: Any, b: Any) -> Any:
    while b:
        a, b = b, a % b
    return abs(a)


OPERATORS: dict[str, Callable[[Any, Any], Any]] = {
    "Add": operator.add,
    "Subtract": operator.sub,
    "Multiply": operator.mul,
    "Divide": Fraction,
    "FloorDivide": operator.floordiv,
    "Remainder": operator.mod,
    "Power": power,
    "Min": min,
    "Max": max,
    "Gcd": gcd,
    "Less": operator.lt,
    "AtMost": operator.le,
    "Equal": operator.eq,
    "Unequal": operator.ne,
    "AtLeast": operator.ge,
    "Greater": operator.gt,
}


def long(digits: bytes) -> decimal.Decimal:
    return decimal.Decimal(digits.decode())


def long_remainder(number: bytes, divisor: int) -> int:
    demand(0 < divisor < 2**64, "a divisor of 64 bits")
    return int(EXACT.remainder(long(number), divisor)) % divisor


LONG_OPERATORS: dict[str, Callable[[Any, Any], Any]] = {
    "Add": lambda a, b: str(EXACT.add(long(a), long(b))).encode(),
    "Subtract": lambda a, b: str(EXACT.subtract(long(a), long(b))).encode(),
    "Remainder": long_remainder,
    "Order": lambda a, b: int(EXACT.compare(long(a), long(b))),
}


@lru_cache(maxsize=1)
def suffix_automaton(text: bytes) -> list[dict[int, int]]:
    arcs: list[dict[int, int]] = [{}]
    links, lengths, last = [-1], [0], 0
    for character in text:
        at, last = last, len(arcs)
        arcs.append({})
        links.append(0)
        lengths.append(lengths[at] + 1)
        while at >= 0 and character not in arcs[at]:
            arcs[at][character] = last
            at = links[at]
        if at >= 0:
            old = links[last] = arcs[at][character]
            if lengths[old] > lengths[at] + 1:
                arcs.append(dict(arcs[old]))
                links.append(links[old])
                lengths.append(lengths[at] + 1)
                links[old] = links[last] = last + 1
                while at >= 0 and arcs[at].get(character) == old:
                    arcs[at][character] = last + 1
                    at = links[at]
    return arcs


def pieces(text: bytes, whole: bytes) -> int:
    arcs, at, count = suffix_automaton(whole), 0, min(len(text), 1)
    for character in text:
        if character not in arcs[at]:
            demand(character in arcs[0], "only characters of the other text")
            at, count = 0, count + 1
        at = arcs[at][character]
    return count


def is_balanced(text: bytes) -> bool:
    awaited: list[int] = []
    for character in text:
        if character in b"([{<":
            awaited.append(b")]}>"[b"([{<".index(character)])
        elif character in b")]}>" and (not awaited or awaited.pop() != character):
            return False
    return not awaited


def is_connected(rows: list[Any]) -> bool:
    cells = {(y, x) for y, (row, _) in enumerate(rows) for x, cell in enumerate(row) if cell in rows[0][1]}
    reached = [cells.pop()] if cells else []
    for y, x in reached:
        near = cells & {(y - 1, x), (y + 1, x), (y, x - 1), (y, x + 1)}
        cells -= near
        reached += near
    return not cells


def are_disjoint(rows: list[Any]) -> bool:
    boxes = sorted((row[-1] * (len(row) % 2), *row[:2], *(row[2:4] if len(row) > 3 else (0, 0))) for row in rows)
    met: dict[int, list[tuple[int, int, int]]] = {}
    for group, left, right, bottom, top in boxes:
        if left <= right and bottom <= top:
            own = met.setdefault(group, [])
            at = bisect_left(own, (top + 1,))
            while at and own[at - 1][1] >= bottom:
                at -= 1
                if own.pop(at)[2] >= left:
                    return False
            own.insert(at, (bottom, top, right))
    return True


def turn(a: Any, b: Any, c: Any) -> int:
    cross = (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])
    return int(cross > 0) - int(cross < 0)


def turns(corners: list[Any]) -> list[int]:
    return [turn(corners[at - 1], own, corners[(at + 1) % len(corners)]) for at, own in enumerate(corners)]


def direction(corners: list[Any]) -> int:
    return turns(corners)[corners.index(min(corners))] if corners else 0


def is_convex(corners: list[Any]) -> bool:
    rises = [corners[at - 1] < own for at, own in enumerate(corners)]
    return set(turns(corners)) in ({1}, {-1}) and sum(rises[at - 1] != own for at, own in enumerate(rises)) == 2


def sides_meet(one: Any, other: Any) -> bool:
    both = ((one, other), (other, one))
    touch = any(side[0] < end < side[1] and not turn(side[0], side[1], end) for side, by in both for end in by)
    return touch or all(turn(side[0], side[1], by[0]) * turn(side[0], side[1], by[1]) < 0 for side, by in both)


def is_simple(corners: list[Any]) -> bool:
    """Shamos and Hoey's sweep, with the open sides from bottom to top."""
    sides = [sorted((corners[at - 1], own)) for at, own in enumerate(corners)]
    crossed: list[Any] = []
    if not 3 <= len(corners) == len(set(corners)):
        return False

    def is_above(side: Any, other: Any) -> bool:
        early, late = (side, other) if side[0] < other[0] else (other, side)
        way = turn(early[0], early[1], late[0]) or turn(early[0], early[1], late[1])
        return way < 0 if early is side else way > 0

    for _, starts, side in sorted((side[1 - starts], starts, side) for side in sides for starts in (0, 1)):
        at, end = 0, len(crossed)
        while at < end:
            middle = (at + end) // 2
            at, end = (middle + 1, end) if is_above(side, crossed[middle]) else (at, middle)
        crossed[at : at + 1 - starts] = [side] * starts
        near = crossed[max(at - 1, 0) : at + 1 + starts]
        if any(map(sides_meet, near, near[1:])):
            return False
    return True


def is_arranged(name: str, rows: list[Any], places: int) -> bool:
    if name == "Connected":
        return is_connected(rows)
    rows = [tuple(fit(math.floor(cell * 10**places)) for cell in row) for row in rows]
    if name == "Disjoint":
        return are_disjoint(rows)
    demand(all(abs(cell) < 2**62 for row in rows for cell in row), "coordinates below 2^62")
    if name in ("Polygon", "Convex"):
        return is_simple(rows) if name == "Polygon" else is_convex(rows)
    return direction(rows) == (-1 if name == "Clockwise" else 1)


def variant(node: Any) -> tuple[str, Any]:
    return (node, None) if isinstance(node, str) else next(iter(node.items()))


def item(items: Any, place: int) -> Any:
    demand(0 <= place < len(items), "an index in range")
    return items[place]


class Formulas:
    """The values read so far, and what formulas come to."""

    def __init__(self, program: Any) -> None:
        self.program = program
        self.values: list[Any] = [0] * len(program["variables"])
        self.rows: list[list[Any]] = [[] for _ in program["tables"]]
        self.results: dict[int, Any] = {}

    def setter(self, slot: int) -> Callable[[Any], None]:
        values = self.values
        feeds = [
            (self.rows[feed["table"]], [self.column(it) for it in feed["columns"]])
            for feed in self.program["variables"][slot]["feeds"]
        ]

        def store(value: Any) -> None:
            values[slot] = value
            for rows, columns in feeds:
                rows.append([column() for column in columns])

        return store

    def column(self, column: Any) -> Thunk:
        (kind, it), values = variant(column), self.values
        if kind == "Value":
            return lambda: values[it]
        return lambda: item(self.rows[it["array"]], values[it["index"]] - values[it["first"]])[0]

    def empty(self, tables: list[int]) -> None:
        for table in tables:
            self.rows[table].clear()
            self.results.pop(table, None)

    def formula(self, expr: Any, is_text: bool = False) -> Thunk:
        (kind, it), values = variant(expr), self.values
        if kind == "Constant":
            value = it["over"] if it["under"] == 1 else Fraction(it["over"], it["under"])
            if is_text:
                value = bytes(self.program["literals"][it["over"] >> 64 :][: it["over"] % 2**64])
            return lambda: value
        if kind in ("Variable", "Running"):
            slot = it["slot"]
            return lambda: values[slot]
        if kind == "Element":
            return self.element(it)
        if kind == "Over":
            return self.over(it)
        if kind == "If":
            condition, then, otherwise = self.formula(it[0]), *(self.formula(own, is_text) for own in it[1:])
            return lambda: then() if condition() else otherwise()
        if kind == "Spelled":
            short = self.formula(it)
            return lambda: b"%d" % short()
        if kind == "Aggregate":
            return self.aggregate(it)
        unary: Any = {"Not": operator.not_, "Abs": abs, "Prime": is_prime, "Length": len, "Balanced": is_balanced}
        if kind in unary:
            inner = self.formula(it, kind in ("Length", "Balanced"))
            return lambda: fit(unary[kind](inner()))
        return self.binary(kind, it)

    def element(self, it: Any) -> Thunk:
        index, rows = self.formula(it["index"]), self.rows[it["array"]]

        def value() -> Any:
            place = math.floor(index()) - self.values[it["first"]]
            return 0 if place < 0 and it["is_padded"] else item(rows, place)[0]

        return value

    def over(self, it: Any) -> Thunk:
        first, last, term = map(self.formula, it["parts"])

        def term_at(index: int) -> Any:
            self.values[it["index"]] = index
            return term()

        def total(terms: Any) -> Any:
            return reduce(lambda a, b: fit(a + b), terms, 0)

        sweep: Any = {"All": all, "Any": any, "Sum": total}[it["sweep"]]
        return lambda: sweep(map(term_at, range(first(), last() + 1)))

    def binary(self, kind: str, it: Any) -> Thunk:
        if kind == "Long":
            a, b = self.formula(it[1][0], True), self.formula(it[1][1], it[0] != "Remainder")
            return lambda: LONG_OPERATORS[it[0]](a(), b())
        if kind in ("Arithmetic", "Compare"):
            name, sides = it if kind == "Arithmetic" else (it["relation"], it["sides"])
            a, b = (self.formula(side, kind == "Compare" and it["of_text"]) for side in sides)
            work = OPERATORS[name]
            return lambda: fit(work(a(), b()))
        a = self.formula(it[0], kind in ("Character", "Occurrences", "Pieces"))
        b = self.formula(it[1], kind in ("Occurrences", "Pieces"))
        return {
            "And": lambda: a() and b(),
            "Or": lambda: a() or b(),
            "Pieces": lambda: pieces(a(), b()),
            "Character": lambda: bytes([item(a(), math.floor(b()) - 1)]),
            "Occurrences": lambda: len(re.findall(b"(?=%s)" % re.escape(b()), a())) * bool(b()),
        }[kind]

    def term(self, expr: Any, kind: Any) -> Thunk:
        value = self.formula(expr, kind in ("Text", "Long"))
        return (lambda: long(value())) if kind == "Long" else value

    def assign(self, it: Any) -> Thunk:
        kind, places = variant(self.program["variables"][it["slot"]]["kind"])
        value, store = self.formula(it["value"], kind in ("Text", "Long")), self.setter(it["slot"])
        if places:
            return lambda: store(Fraction(fit(math.floor(value() * 10**places)), 10**places))
        return lambda: store(value())

    def aggregate(self, number: int) -> Thunk:
        table = self.program["tables"][number]
        terms = [self.term(*term) for term in table["terms"]]
        columns = slice(table["columns"]["start"], table["columns"]["end"])
        fold, name = variant(table["fold"])

        def terms_of(row: Any) -> tuple[Any, ...]:
            self.values[columns] = row
            return tuple(term() for term in terms)

        def result() -> Any:
            rows = [terms_of(row) for row in self.rows[number]]
            if fold == "Whole":
                return is_arranged(name, rows, max(variant(kind)[1] or 0 for _, kind in table["terms"]))
            if fold != "With":
                return rows == sorted(rows) if fold == "Sorted" else len(set(rows)) == len(rows)
            numbers = [0] * (name in ("Add", "Gcd")) + [row[0] for row in rows]
            demand(numbers, "a value to go over")
            return reduce(lambda a, b: fit(OPERATORS[name](a, b)), numbers)

        def remembered() -> Any:
            if number not in self.results:
                self.results[number] = result()
            return self.results[number]

        return remembered if table["pure"] else result

    def regex(self, node: Any) -> Thunk:
        kind, it = variant(node)
        if kind in ("Literal", "Class"):
            text = re.escape(bytes(it if kind == "Literal" else it["members"]))
            return lambda: text if kind == "Literal" else b"[%s]" % text
        if kind != "Repeat":
            parts, joint = [self.regex(part) for part in it], b"|" if kind == "Choice" else b""
            return lambda: b"(?:%s)" % joint.join(part() for part in parts)
        inner, least = self.regex(it["node"]), self.formula(it["least"])
        most = self.formula(it["most"]) if it["most"] else lambda: GREATEST

        def repeat() -> bytes:
            lo, hi = min(max(least(), 0), 2**31), min(most(), 2**31)
            return b"(?!)" if lo > hi else b"(?:%s){%d,%d}" % (inner(), lo, hi)

        return repeat


class Reader(Formulas):
    def __init__(self, program: Any, text: bytes) -> None:
        super().__init__(program)
        self.text, self.at, self.mid_line = text, 0, False

    def line_ahead(self) -> bytes:
        line = LINE.match(self.text, self.at)
        return line.group() if line else b""

    def word(self, what: str) -> bytes:
        word = WORD.match(self.text, self.at + self.mid_line)
        if not word or (self.mid_line and self.text[self.at] != ord(" ")):
            raise Invalid(what)
        self.at, self.mid_line = word.end(), True
        return word.group()

    def end_line(self) -> None:
        demand(self.text.startswith(b"\n", self.at), "the end of the line")
        self.at, self.mid_line = self.at + 1, False

    def comes_next(self, words: str) -> bool:
        if not words:
            return not WORD.search(self.line_ahead())
        found = NEXT_WORD.finditer(self.text, self.at)
        return all(next(found).group(1) == word for word in words.encode().split(b" "))

    def best_match(self, options: Any) -> str:
        matching: list[str] = [words for words in options if self.comes_next(words)]
        demand(matching, " or ".join(map(repr, options)))
        return max(matching, key=lambda words: len(words) or GREATEST)

    def words(self, options: list[str]) -> bytes:
        words = self.best_match(options)
        for word in words.split(" ") if words else []:
            self.word(word)
        return words.encode()

    def long(self, form: Any, name: str) -> Thunk:
        lo, hi = self.term(form["lo"], "Long"), self.term(form["hi"], "Long")

        def read() -> bytes:
            word = self.word(name)
            demand(re.fullmatch(rb"0|-?[1-9][0-9]*", word) and lo() <= long(word) <= hi(), f"{name}, within its range")
            return word

        return read

    def number(self, form: Any, name: str, may_be_short: bool) -> Thunk:
        lo, hi, places = self.formula(form["lo"]), self.formula(form["hi"]), form["places"]
        fraction = (rb"(\.[0-9]{1,%d})?" if may_be_short else rb"\.[0-9]{%d}") % places if places else b""
        spelling = re.compile(rb"(?!-[0.]*$)-?(0|[1-9][0-9]{0,38})" + fraction)

        def read() -> Any:
            word = self.word(name)
            if spelling.fullmatch(word):
                whole, _, rest = word.partition(b".")
                units = int(whole + rest.ljust(places, b"0"))
                value = Fraction(units, 10**places) if places else units
                if lo() <= value <= hi() and -GREATEST < units < GREATEST:
                    return value
            raise Invalid(f"{name}, from {lo()} to {hi()}")

        return read

    def named(self, form: Any, name: str, names: Any) -> Thunk:
        lo, hi, rows = self.formula(form["lo"]), self.formula(form["hi"]), self.rows[names["array"]]

        def read() -> int:
            word, (indexes, done) = self.word(name), self.results.get(names["array"], ({}, 0))
            for place in range(done, len(rows)):
                own = rows[place][0] if names["are_text"] else b"%d" % rows[place][0]
                indexes.setdefault(own, self.values[names["first"]] + place)
            self.results[names["array"]] = indexes, len(rows)
            demand(word in indexes and lo() <= indexes[word] <= hi(), f"{name}, a name that was listed")
            return int(indexes[word])

        return read

    def pattern(self, pattern: Any, ends_line: bool) -> Thunk:
        regex, what = self.regex(pattern["root"]), f"text that matches {pattern['words']}"

        def read() -> bytes:
            line = self.line_ahead() if ends_line else b"?"
            if pattern["has_spaces"] or not line:
                demand(not (self.mid_line and line) or line[:1] == b" " != line, what)
                text = line[self.mid_line :]
                self.at, self.mid_line = self.at + len(line), True
            else:
                text = self.word(what)
            demand(re.fullmatch(regex(), text), what)
            return text

        return read

    def field(self, field: Any) -> Thunk:
        (kind, form), store = variant(field["form"]), self.setter(field["slot"])
        if kind == "Words":
            return lambda: store(self.words(form))
        name = self.program["variables"][field["slot"]]["name"]
        if field["names"]:
            read = self.named(form, name, field["names"])
        elif kind == "Number":
            read = self.number(form, name, field["may_be_short"])
        else:
            read = self.long(form, name) if kind == "Long" else self.pattern(form, field["ends_line"])
        return lambda: store(read())

    def step(self, step: Any) -> Thunk:
        kind, it = variant(step)
        if kind == "Require":
            promise = self.formula(it["promise"])
            return lambda: demand(promise(), it["words"])
        if kind == "Either":
            starts = [(branch["steps"][0]["Field"]["form"]["Words"], self.block(branch)) for branch in it]
            branches = {words: read for options, read in starts for words in options}
            return lambda: branches[self.best_match(branches)]()
        if kind == "If":
            condition, (then, otherwise) = self.formula(it["condition"]), map(self.block, it["branches"])
            return lambda: then() if condition() else otherwise()
        if kind == "Assign":
            return self.assign(it)
        if kind == "EndLine":
            return self.end_line
        return self.field(it) if kind == "Field" else self.loop(it)

    def block(self, block: Any) -> Thunk:
        steps, tables = [self.step(step) for step in block["steps"]], block["tables"]

        def read() -> None:
            if tables:
                self.empty(tables)
            for step in steps:
                step()

        return read

    def loop(self, loop: Any) -> Thunk:
        (kind, passes), body = variant(loop["passes"]), self.block(loop["body"])
        set_index, set_length = self.setter(loop["index"]), self.setter(loop["length"])
        names = ("first", "count") if kind == "Counted" else ("least", "most")
        one, other = (self.formula(passes[name]) for name in names)
        content, graph = variant(loop["content"])
        ends = [step["Field"]["slot"] for step in loop["body"]["steps"][:9] if "Field" in step][:2]

        def counted() -> None:
            first, count, edges = one(), max(other(), 0), []
            self.empty(self.program["variables"][loop["first"]]["empties"])
            self.values[loop["first"]] = first
            set_length(count)
            for index in range(first, fit(first + count)):
                set_index(index)
                body()
                if content == "Edges":
                    edges.append((self.values[ends[0]], self.values[ends[1]]))
            if content == "Edges":
                check_graph(graph["rules"], self.formula(graph["vertices"])(), edges)
                if graph["degree"] and edges:
                    degree = max(Counter(end for edge in edges for end in edge).values())
                    demand(degree <= self.formula(graph["degree"])(), "lower degrees")
                if graph["depth"] and edges:
                    demand(depth(graph["base"], edges) <= self.formula(graph["depth"])(), "a shallower tree")

        def open_ended() -> None:
            least, most, count, last = one(), other(), 0, passes["terminator"]
            self.empty(self.program["variables"][loop["first"]]["empties"])
            self.values[loop["first"]] = 1
            while self.at < len(self.text) and (last is None or self.line_ahead() != last.encode()):
                count += 1
                demand(count <= most, f"at most {most} repeats")
                set_index(count)
                body()
            demand(count >= least, f"at least {least} repeats")
            if last is not None:
                self.words([last])
                self.end_line()

        return counted if kind == "Counted" else open_ended


def check_graph(rules: Any, vertices: int, edges: list[tuple[int, int]]) -> None:
    demand(rules["loops"] or all(u != v for u, v in edges), "no loop")
    different = {(u, v) if rules["directed"] else (min(u, v), max(u, v)) for u, v in edges}
    demand(rules["multi"] or len(different) == len(edges), "no edge twice")
    parents: dict[int, int] = {}

    def root(vertex: int) -> int:
        while vertex in parents:
            parents[vertex] = parents.get(parents[vertex], parents[vertex])
            vertex = parents[vertex]
        return vertex

    for ends in edges:
        u, v = sorted(map(root, ends))
        if u != v:
            parents[v] = u
    demand(not rules["connected"] or vertices - len(parents) <= 1, "a connected graph")
    if rules["acyclic"]:
        demand(not has_cycle(edges) if rules["directed"] else len(parents) == len(edges), "no cycle")


def depth(root: int, edges: list[tuple[int, int]]) -> int:
    around: dict[int, list[int]] = {}
    for u, v in edges:
        around.setdefault(u, []).append(v)
        around.setdefault(v, []).append(u)
    order = [(root, root, 0)]
    for vertex, parent, level in order:
        order += [(child, vertex, level + 1) for child in around[vertex] if child != parent]
    return order[-1][2]


def has_cycle(arcs: list[tuple[int, int]]) -> bool:
    after: dict[int, list[int]] = {end: [] for arc in arcs for end in arc}
    waiting = dict.fromkeys(after, 0)
    for u, v in arcs:
        after[u].append(v)
        waiting[v] += 1
    free = [vertex for vertex in after if not waiting[vertex]]
    while free:
        for v in after[free.pop()]:
            waiting[v] -= 1
            if not waiting[v]:
                free.append(v)
    return any(waiting.values())


def complaint(text: bytes) -> str | None:
    programs = json.loads(PROGRAMS)
    program = programs[next((word for word in sys.argv[1:] if word in programs), "")]
    reader = Reader(program, text)
    try:
        reader.block(program["body"])()
        demand(reader.at == len(text), "the end of the file")
    except (Invalid, ArithmeticError) as error:
        line = text.count(b"\n", 0, reader.at) + 1
        return f"line {line}: {'expected ' if isinstance(error, Invalid) else ''}{error}"
    return None


if __name__ == "__main__":
    sys.setrecursionlimit(10_000)
    why = complaint(sys.stdin.buffer.read())
    print(why or "", end="", file=sys.stderr)
    sys.exit(43 if why else 42)
