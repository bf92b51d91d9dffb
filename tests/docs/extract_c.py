#!/usr/bin/env python3
"""Usage: extract_c.py tests|mpi OUTPUT DEPFILE. Writes the manual's C blocks to a file.

`mpi` is the one block that is a program for MPI. `tests` is the others as tests, for excerpt.h.
"""

import re
import sys
from pathlib import Path

from manual import Block, blocks, pages


def is_statements(block: Block) -> bool:
    return not block.text.startswith(("#include", "static"))


def as_source(block: Block) -> str:
    return f'#line {block.line} "{block.page}"\n{block.text}'


def as_test(block: Block) -> str:
    name = re.sub(r"\W", "_", f"{block.page.stem}_line_{block.line}")
    text = as_source(block)
    if is_statements(block):
        creates, destroys = (int(call in text) for call in ("sds_create(", "sds_destroy("))
        body = f"before_excerpt({creates});\n{text}after_excerpt({destroys});"
        return f"Test(manual, {name})\n{{\n{body}\n}}\n"
    if "int main(void)" in text:
        program = text.replace("int main(void)", f"static int {name}(void)")
        program = re.sub(r"(?m)^#include.*", "", program)  # excerpt.h has them all
        return program + f"Test(manual, {name})\n{{\ncr_assert_eq({name}(), 0);\n}}\n"
    return text


def main() -> None:
    for_mpi = sys.argv[1] == "mpi"
    output, depfile = map(Path, sys.argv[2:])
    in_c = sorted((block for block in blocks() if block.language == "c"), key=is_statements)
    examples = [block for block in in_c if ("MPI_Init" in block.text) == for_mpi]
    if not examples:
        sys.exit(f"the manual has no C block for '{sys.argv[1]}'")
    if for_mpi:
        source = "".join(map(as_source, examples))
    else:
        source = '#include "docs/excerpt.h"\n' + "".join(map(as_test, examples))
    output.write_text(source, encoding="utf-8")
    escaped = (str(page).replace(" ", r"\ ") for page in pages())
    depfile.write_text(f"{output}: {' '.join(escaped)}\n", encoding="utf-8")


if __name__ == "__main__":
    main()
