#!/usr/bin/env python3
"""Usage: extract_c.py OUTPUT DEPFILE. Writes the manual's C blocks as tests, for excerpt.h."""

import re
import sys
from pathlib import Path

from manual import Block, blocks, pages


def is_statements(block: Block) -> bool:
    return not block.text.startswith(("#include", "static"))


def as_test(block: Block) -> str:
    name = re.sub(r"\W", "_", f"{block.page.stem}_line_{block.line}")
    text = f'#line {block.line} "{block.page}"\n{block.text}'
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
    output, depfile = map(Path, sys.argv[1:])
    examples = sorted((block for block in blocks() if block.language == "c"), key=is_statements)
    if not examples:
        sys.exit("the manual has no C block")
    source = '#include "docs/excerpt.h"\n' + "".join(map(as_test, examples))
    output.write_text(source, encoding="utf-8")
    escaped = (str(page).replace(" ", r"\ ") for page in pages())
    depfile.write_text(f"{output}: {' '.join(escaped)}\n", encoding="utf-8")


if __name__ == "__main__":
    main()
