# SPDX-License-Identifier: BSD-2-Clause
"""Makes a program of random functions, each inlined into a random caller."""

import random

HEAD = """#include <stdlib.h>
#define APART __attribute__((noinline))
#ifdef __OPTIMIZE__
#define INLINED static inline __attribute__((always_inline))
#else
#define INLINED static
#endif
volatile long sink;
volatile int three = 3;
int cells[16], total;
APART void consume(long value) { sink = value; }
APART __attribute__((noreturn)) void fail(int status) { exit(status); }
"""


class Writer:
    """Every function has an effect, and every loop ends."""

    head = HEAD
    call = "sink = {}(a, b);"

    def __init__(self, seed: int) -> None:
        self.random = random.Random(seed)

    def value(self, names: list[str]) -> str:
        name, number = self.random.choice(names), self.random.randrange(1, 9)
        return self.random.choice([name, f"{name} + {number}", f"cells[{name} & 7]", str(number), "total"])

    def condition(self, names: list[str]) -> str:
        name, number = self.random.choice(names), self.random.randrange(1, 4)
        return self.random.choice([f"{name} > {number}", f"{name} & {number}", f"cells[{name} & 7] < {number}"])

    def plain(self, names: list[str], callee: str) -> str:
        value, number = self.value(names), self.random.randrange(8)
        if callee and self.random.randrange(3) == 0:
            call = f"{callee}({value})"
            return self.random.choice([f"{call};", f"consume({call});", f"if ({call} > 2)\nconsume({number});"])
        stores = [f"sink = {value};", f"cells[{8 + number}] = {value};", f"total = ({value}) & 15;"]
        return self.random.choice([*stores, f"consume({value});", f"if (sink == {900 + number})\nfail(1);"])

    def statement(self, names: list[str], depth: int, callee: str) -> str:
        name, counter = self.random.choice(names), f"i{depth}"
        match self.random.randrange(12) if depth else None:
            case 0:
                return f"if ({self.condition(names)}) {self.block(names, depth - 1, callee)}"
            case 1:
                branches = [self.block(names, depth - 1, callee) for _ in range(2)]
                return f"if ({self.condition(names)}) {' else '.join(branches)}"
            case 2:
                end = self.random.choice(["three", "20", f"{name} % 5"])
                body = self.block([*names, counter], depth - 1, callee)
                return f"for (int {counter} = 0; {counter} < {end}; {counter}++) {body}"
            case 3:
                body = self.block([*names, counter], depth - 1, callee)
                return f"{{\nint {counter} = {name} & 3;\ndo {body} while ({counter}--);\n}}"
            case 4:
                cases = "".join(f"case {i}:\n{self.plain(names, callee)}\nbreak;\n" for i in range(5))
                return f"switch ({name}) {{\n{cases}}}"
            case 5:
                return f"if ({self.condition(names)})\nreturn {self.value(names)};"
        return self.plain(names, callee)

    def block(self, names: list[str], depth: int, callee: str) -> str:
        statements = [self.statement(names, depth, callee) for _ in range(self.random.randrange(1, 4))]
        return "\n".join(["{", *statements, "}"])

    def pair(self, number: int) -> str:
        callee, body, calls = f"inlined_{number}", "", ""
        while "consume" not in body:
            body = self.block(["x"], self.random.randrange(1, 3), "")
        while callee not in calls:
            calls = self.block(["a", "b"], 2, callee)
        return (
            f"INLINED int {callee}(int x)\n{{\n{body}\nreturn {self.value(['x'])};\n}}\n"
            f"APART int caller_{number}(int a, int b)\n{{\n{calls}\nreturn 0;\n}}\n"
        )


class ThrowingWriter(Writer):
    """C++, in which the callers also call from destructors and handlers, as exceptions pass."""

    head = HEAD + "APART void risk(long value) { if ((value & 7) == 3) throw 1; }\n"
    call = "try {{ sink = {}(a, b); }} catch (int) {{}}"

    def statement(self, names: list[str], depth: int, callee: str) -> str:
        if not (callee and depth) or self.random.randrange(2):
            return super().statement(names, depth, callee)
        body = f"{self.block(names, depth - 1, callee)}\nrisk({self.value(names)});"
        if self.random.randrange(2):
            return f"try {{\n{body}\n}} catch (int) {self.block(names, depth - 1, callee)}"
        guard = f"struct Guard {{ int x; __attribute__((always_inline)) ~Guard() {{\n{callee}(x);\n}} }}"
        return f"{{\n{guard} guard{{{self.value(names)}}};\n{body}\n}}"


def program(writer: Writer, count: int) -> str:
    pairs = "".join(map(writer.pair, range(count)))
    calls = "".join(writer.call.format(f"caller_{number}") + "\n" for number in range(count))
    fill = "for (int i = 0; i < 8; i++)\ncells[i] = i * three % 5;\n"
    rounds = f"for (int a = 0; a < three + 4; a++)\nfor (int b = 0; b < three + 2; b++) {{\n{calls}}}\n"
    return f"{writer.head}{pairs}int main(void)\n{{\n{fill}{rounds}}}\n"
