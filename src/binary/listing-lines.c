#include "binary/listing-lines.h"

#include "base/encoding.h"

#define ESCAPE '\033'
#define RECORD_FRAME 5 /* bytes: the count, the address's two, the type and the checksum */

enum { RECORD_DATA = 0, RECORD_SEGMENT = 2, RECORD_UPPER_ADDRESS = 4 };

void spu_listing_lines_init(SpuListingLines *self, GBytes *text)
{
    gsize size;
    self->at = g_bytes_get_data(text, &size);
    self->end = self->at + size;
    self->number = 0;
    self->upper_address = 0;
    if (size >= strlen(SPU_BYTE_ORDER_MARK) && memcmp(self->at, SPU_BYTE_ORDER_MARK, strlen(SPU_BYTE_ORDER_MARK)) == 0)
        self->at += strlen(SPU_BYTE_ORDER_MARK);
}

bool spu_listing_lines_next_text(SpuListingLines *self)
{
    if (self->at == self->end)
        return false;
    gsize length = 0;
    bool in_colour = false; /* a terminal's code, from its escape to its letter */
    for (; self->at < self->end && *self->at != '\n' && *self->at != '\r'; self->at++) {
        in_colour |= *self->at == ESCAPE;
        if (!in_colour && length < SPU_LONGEST_LISTING_LINE)
            self->text[length++] = *self->at;
        in_colour &= !g_ascii_isalpha(*self->at);
    }
    self->text[length] = '\0';
    if (self->end - self->at >= 2 && self->at[0] == '\r' && self->at[1] == '\n')
        self->at++;
    self->at += self->at < self->end;
    self->number++;
    return true;
}

/* Returns whether the line is meant as a record of Intel hex. */
static bool parse_record(SpuListingLines *self)
{
    const char *at = self->text + strspn(self->text, " \t");
    gsize digits = *at == ':' ? strspn(++at, SPU_HEX_DIGITS) : 0, size = digits / 2;
    guint8 record[G_MAXUINT8 + RECORD_FRAME], sum = 0;
    if (size < RECORD_FRAME || size > sizeof record)
        return false;
    for (gsize i = 0; i < size; i++)
        sum += record[i] = (guint8)(g_ascii_xdigit_value(at[2 * i]) << 4 | g_ascii_xdigit_value(at[2 * i + 1]));
    SpuListingLine *line = &self->line;
    *line = (SpuListingLine){.kind = SPU_LISTING_BLANK};
    if (sum || digits % 2 || record[0] != size - RECORD_FRAME) {
        line->kind = SPU_LISTING_BAD_RECORD;
    } else if (record[3] == RECORD_DATA && record[0]) {
        line->kind = SPU_LISTING_BYTES;
        line->address = self->upper_address + (guint)(record[1] << 8 | record[2]);
        line->n_bytes = record[0];
        memcpy(line->bytes, record + 4, record[0]);
    } else if ((record[3] == RECORD_SEGMENT || record[3] == RECORD_UPPER_ADDRESS) && record[0] == 2) {
        self->upper_address = (guint64)(record[4] << 8 | record[5]) << (record[3] == RECORD_SEGMENT ? 4 : 16);
    }
    return true;
}

bool spu_listing_lines_next(SpuListingLines *self)
{
    if (!spu_listing_lines_next_text(self))
        return false;
    if (!parse_record(self))
        spu_listing_line_parse(&self->line, self->text);
    return true;
}
