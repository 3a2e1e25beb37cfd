#include "report/terminal.h"

#include "present/text.h"

#define PARAGRAPH_CELLS 100

/* Of the 256 colours, middle tones near the palette's, which can be read on black and on white. */
const char *spu_family_ink(SpuFamily family)
{
    static const char *const inks[SPU_N_FAMILIES] = {
        [SPU_FAMILY_FIXED] = "38;5;33",   [SPU_FAMILY_SHIFT] = "38;5;74",   [SPU_FAMILY_FLOAT] = "38;5;35",
        [SPU_FAMILY_DOUBLE] = "38;5;136", [SPU_FAMILY_MEMORY] = "38;5;208", [SPU_FAMILY_SHUFFLE] = "38;5;134",
        [SPU_FAMILY_BRANCH] = NULL,       [SPU_FAMILY_CHANNEL] = "38;5;37", [SPU_FAMILY_NOP] = SPU_INK_DIM,
    };
    return inks[family];
}

static void set_ink(const SpuTerminal *self, const char *ink, bool on)
{
    if (self->color && ink)
        g_string_append_printf(self->out, "\033[%sm", on ? ink : "0");
}

void spu_terminal_write(const SpuTerminal *self, const char *ink, const char *text)
{
    set_ink(self, *text ? ink : NULL, true);
    g_string_append(self->out, text);
    set_ink(self, *text ? ink : NULL, false);
}

void spu_terminal_cell(const SpuTerminal *self, const char *ink, const char *text, guint cells, bool to_the_right)
{
    set_ink(self, *text ? ink : NULL, true);
    spu_text_append_padded(self->out, text, cells, to_the_right);
    set_ink(self, *text ? ink : NULL, false);
}

/* The last space at which a line of @room cells can end, the first after it if there is none, or the end of @text. */
static const char *end_of_line(const char *text, guint room)
{
    const char *at = text, *space = NULL;
    for (guint used = 0; *at; at = (guchar)*at < 0x80 ? at + 1 : g_utf8_next_char(at)) {
        space = *at == ' ' ? at : space;
        used += spu_character_cells(at);
        if (used > room && space)
            return space;
    }
    return at;
}

void spu_terminal_paragraph(const SpuTerminal *self, const char *ink, const char *text, guint indent)
{
    const char *stop = text + strlen(text);
    guint room = PARAGRAPH_CELLS - indent;
    while (*text) {
        /* No character has more cells than bytes. */
        const char *end = stop - text <= room ? stop : end_of_line(text, room);
        spu_text_append_spaces(self->out, indent);
        set_ink(self, ink, true);
        g_string_append_len(self->out, text, end - text);
        set_ink(self, ink, false);
        g_string_append_c(self->out, '\n');
        text = *end ? end + 1 : end;
    }
}
