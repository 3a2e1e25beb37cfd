/* A Layout in characters. Each instruction has its line number, which is what `move` takes. */
#pragma once
#include "render/layout.h"
#include "report/terminal.h"

void spu_text_diagram(const SpuTerminal *terminal, const SpuProgram *program, const SpuLayout *layout);
