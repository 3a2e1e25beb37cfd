/* The selection's diagram as a file or on the clipboard, through the same code as `spuvis-cli analyze`. */
#pragma once
#include "app/tab/tab.h"

/* @format is a name as --format takes it. Another known extension in the chosen name overrides it. */
void spu_tab_export(SpuTab *self, const char *format);
void spu_tab_copy_picture(SpuTab *self);
void spu_tab_copy_text(SpuTab *self);
