#!/usr/bin/env python3
# SPDX-License-Identifier: BSD-2-Clause
"""Writes the API reference, as Markdown and as manual pages, from the public headers.

    api-reference.py OUTPUT HEADER...

It leaves OUTPUT/api/HEADER.md and OUTPUT/man3/NAME.3, and fails if an exported function has no
comment. It reads these comments:

    the first after the licence    introduces the header
    /* # Title ... */              starts a section; any further text introduces it
    /** ... */                     describes the declarations that follow, up to a blank line

Sections whose titles start with the same word share the first one's introduction.
Inline functions are parted by blank lines, so one comment describes a whole run of them. In the
text, a blank line ends a paragraph, a tab starts a line of code, `this` is a name, and
"- CODE: text" is an item of a list, as under "Errors:".
"""
import re
import sys
from dataclasses import dataclass, field
from itertools import dropwhile
from pathlib import Path
from typing import Iterator

COMMENT = re.compile(r"^/\*.*?\*/\n", re.M | re.S)
EXPORTED = re.compile(r"^LIBBPF_API\b[^(;]*?(\w+)\(", re.M)
TYPE = re.compile(r"(?:__extension__ )?(?:typedef|(?:struct|enum) [a-z]\w*(?: \{|;))")
MACRO = re.compile(r"^#define (\w+)(\([^)]*\))?(.*(?:\\\n.*)*)", re.M)
BODY = re.compile(r"\n\{\n.*?\n\}$", re.M | re.S)
NAME_IN_TEXT = re.compile(r"`[^`]*`|\w+\(\)|<[\w/.]+>")
# A page for offsetof or the like would clash with the system's.
OWN_NAME = re.compile(r"bpf|btf|ring|perf_buffer|graft|PT_REGS", re.I)
FUNCTION = re.compile(r"^(?!typedef|#|\s)[^(;{]*?(\w+)\([^;{]*;", re.M)


@dataclass
class Block:
    """A paragraph ("text"), an example ("code") or an item of a list ("item")."""

    kind: str
    lines: list[str]


@dataclass
class Entry:
    """Declarations that share a description."""

    names: list[str]
    synopsis: str
    text: list[Block]
    is_type: bool


@dataclass
class Section:
    title: str
    text: list[Block]
    entries: list[Entry] = field(default_factory=list)


def read_text(comment: str) -> list[Block]:
    blocks = [Block("text", [])]
    for raw in re.sub(r"^/\*+|\*/\n$", "", comment).splitlines():
        line = re.sub(r"^ ?\*? ?", "", raw).rstrip()
        kind = "code" if line.startswith("\t") else "text"
        if line.startswith("- "):
            blocks.append(Block("item", [line[2:]]))
        elif not line:
            blocks.append(Block("text", []))
        elif (kind == "code") != (blocks[-1].kind == "code"):
            blocks.append(Block(kind, [line.removeprefix("\t")]))
        else:
            blocks[-1].lines.append(line[1:] if kind == "code" else line.strip())
    return [block for block in blocks if block.lines]


def declarations_after(code: str) -> str:
    """What a comment describes, of the code between it and the next, without function bodies."""
    code = BODY.sub(";", code).replace(";\n\nstatic inline", ";\nstatic inline")
    return code.split("\n\n")[0].strip()


def read_entry(comment: str, code: str) -> Entry:
    text = read_text(comment)
    if TYPE.match(code) or code.startswith("enum {"):
        found = re.search(r"\(\*(\w+)\)|((?:struct|enum) \w+)(?: \{|;)|^\t(\w+) =", code, re.M)
        assert found and found.lastindex
        return Entry([found[found.lastindex]], code.removeprefix("__extension__ "), text, True)

    macros = {}
    for name, parameters, value in MACRO.findall(code):
        is_constant = not parameters and re.fullmatch(r' ("[^"]*"|\w+)', value)
        macros[name] = f"#define {name}{parameters}{value if is_constant else ''}"
    if macros:
        shown = [name for name in macros if not name.startswith("__bpf_")] or list(macros)
        return Entry(shown, "\n".join(macros[name] for name in shown), text, False)

    # Each prototype goes on one line, since its continuation was aligned to what is dropped here.
    code = re.sub(r"(?<!;)\n\s*", " ", code)
    code = re.sub(r"LIBBPF_API |__weak __hidden |static (__always_)?inline ", "", code)
    return Entry(FUNCTION.findall(code), code, text, False)


def comments_with_code(source: str) -> Iterator[tuple[str, str]]:
    # A remark between the branches of a definition does not end it.
    source = re.sub(r"^(#if.*\n)/\*[^*].*\*/\n", r"\1", source, flags=re.M)
    return zip(COMMENT.findall(source), COMMENT.split(source)[1:])


def read_header(source: str) -> list[Section]:
    _licence, (introduction, _), *rest = comments_with_code(source)
    sections = [Section("", read_text(introduction))]
    for comment, code in rest:
        text = read_text(comment)
        if text[0].lines[0].startswith("# "):
            sections.append(Section(text[0].lines[0][2:], text[1:]))
        elif comment.startswith("/**") or EXPORTED.match(code) or TYPE.match(code):
            sections[-1].entries.append(read_entry(comment, declarations_after(code)))
    return sections


def undocumented(source: str, sections: list[Section]) -> list[str]:
    named = {name for section in sections for entry in section.entries for name in entry.names}
    return [name for name in EXPORTED.findall(source) if name not in named]


def markdown_text(blocks: list[Block]) -> Iterator[str]:
    for block in blocks:
        if block.kind == "code":
            yield "```c\n" + "\n".join(block.lines) + "\n```"
        else:
            text = " ".join(block.lines)
            text = NAME_IN_TEXT.sub(lambda name: f"`{name[0].strip('`')}`", text)
            yield f"- {text}" if block.kind == "item" else text


def markdown(header: str, sections: list[Section]) -> str:
    parts = [f"# `<bpf/{header}>`"]
    for section in sections:
        parts += [f"## {section.title}"] if section.title else []
        parts += markdown_text(section.text)
        for entry in section.entries:
            parts.append("### " + ", ".join(f"`{name}`" for name in entry.names))
            parts.append(f"```c\n{entry.synopsis}\n```")
            parts += markdown_text(entry.text)
    return "\n\n".join(parts) + "\n"


def roff_escape(text: str) -> str:
    return re.sub(r"^(?=[.'])", r"\\&", text.replace("\\", r"\e").replace("-", r"\-"), flags=re.M)


def roff_code(code: str) -> str:
    return f".PP\n.EX\n{roff_escape(code.expandtabs(4))}\n.EE"


def roff_text(blocks: list[Block]) -> Iterator[str]:
    for block in blocks:
        if block.kind == "code":
            yield roff_code("\n".join(block.lines))
            continue
        text = re.sub(r"`([^`]*)`", r"\\fI\1\\fP", roff_escape(" ".join(block.lines)))
        text = re.sub(r"(?<![\w\\])(\w+)\(\)", r"\\fB\1\\fP()", text)
        if block.kind == "item":
            yield ".TP\n.B " + text.replace(": ", "\n", 1)
        else:
            yield ".SH ERRORS" if text == "Errors:" else f".PP\n{text}"


def conventions(introduction: list[Block]) -> list[Block]:
    """What holds for a whole header. Of an introduction with an example, that is from errors on."""
    if all(block.kind != "code" for block in introduction):
        return introduction
    return list(dropwhile(lambda block: "errno" not in " ".join(block.lines), introduction))


def notes(sections: list[Section], section: Section) -> list[Block]:
    """What a reader of the header would have passed on the way to an entry."""
    topic = section.title.partition(" ")[0]
    first = next(each for each in sections if each.title.partition(" ")[0] == topic)
    shared = first.text if first is not section else []
    return (shared + section.text if topic else []) + conventions(sections[0].text)


def summary(entry: Entry) -> str:
    sentence = re.split(r"[.:;](?: |$)", " ".join(entry.text[0].lines))[0].replace("`", "")
    return re.sub(r"^[A-Z](?![A-Z])", lambda initial: initial[0].lower(), sentence)


def has_page(entry: Entry) -> bool:
    return not entry.is_type and bool(OWN_NAME.search(entry.names[0]))


def types_in(entry: Entry, sections: list[Section]) -> list[Entry]:
    """The types that the entry's declarations name, and those that their fields have in turn.

    Handles are left out, as they have nothing to show.
    """
    types = [other for each in sections for other in each.entries
             if other.is_type and not other.synopsis.startswith(f"{other.names[0]};")]
    found = [entry]
    for user in found:
        found += [other for other in types
                  if other not in found and re.search(rf"\b{other.names[0]}\b", user.synopsis)]
    return found[1:]


def manual_page(header: str, sections: list[Section], section: Section, entry: Entry) -> str:
    synopsis = re.sub(r"(?<=,) (?=[^\n]*\);)", "\n\t", entry.synopsis)
    parts = [f'.TH {entry.names[0]} 3 "" Graft "Graft Manual"', ".nr HY 0", ".nh", ".ad l"]
    parts += [".SH NAME", ", ".join(entry.names) + r" \- " + roff_escape(summary(entry))]
    parts += [".SH SYNOPSIS", roff_code(f"#include <bpf/{header}>\n\n{synopsis}")]
    parts += [".SH DESCRIPTION", *roff_text(entry.text)]
    for other in types_in(entry, sections):
        parts += [f".SH {other.names[0]}", *roff_text(other.text), roff_code(other.synopsis)]
    parts += [".SH NOTES", *roff_text(notes(sections, section))]
    related = [each.names[0] for each in section.entries if each is not entry and has_page(each)]
    if related:
        parts += [".SH SEE ALSO", ",\n".join(rf"\fB{name}\fP(3)" for name in related)]
    return re.sub(r"^(\.SH .*\n)\.PP\n", r"\1", "\n".join(parts), flags=re.M) + "\n"


def write_manual(folder: Path, header: str, sections: list[Section]) -> None:
    for section in sections:
        for entry in filter(has_page, section.entries):
            first, *others = entry.names
            (folder / f"{first}.3").write_text(manual_page(header, sections, section, entry))
            for name in others:
                (folder / f"{name}.3").write_text(f".so man3/{first}.3\n")


def main(output: Path, headers: list[Path]) -> int:
    missing = []
    for folder in ("api", "man3"):
        (output / folder).mkdir(parents=True, exist_ok=True)
    for header in headers:
        source = header.read_text()
        sections = read_header(source)
        missing += [f"{header}: {name}() has no comment" for name in undocumented(source, sections)]
        (output / "api" / f"{header.stem}.md").write_text(markdown(header.name, sections))
        write_manual(output / "man3", header.name, sections)
    for message in missing:
        print(message, file=sys.stderr)
    return 1 if missing else 0


if __name__ == "__main__":
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    sys.exit(main(Path(sys.argv[1]), [Path(name) for name in sys.argv[2:]]))
