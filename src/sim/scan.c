#include "sim/scan.h"

#include "sim/machine-private.h"

#define BLANKS " \t\n\v\f\r"
#define LONGEST_NUMBER 512

typedef struct {
    SpuMachine *machine;
    SpuArguments arguments;
    const char *start, *text, *format;
    int n_assigned;
} TextScanner;

typedef struct {
    bool assigns, is_long;
    guint width, bits;
    char letter;
} ScanDirective;

static guint32 take_address(TextScanner *self)
{
    return spu_arguments_take(&self->arguments, self->machine) >> 32;
}

static ScanDirective read_directive(TextScanner *self)
{
    ScanDirective directive = {.assigns = *self->format != '*'};
    for (self->format += !directive.assigns; g_ascii_isdigit(*self->format); self->format++)
        directive.width = MIN(directive.width, SPU_LOCAL_STORE_SIZE) * 10 + g_ascii_digit_value(*self->format);
    directive.is_long = *self->format == 'l' || *self->format == 'L';
    directive.bits = spu_format_read_length(&self->format);
    directive.letter = g_ascii_tolower(*self->format);
    self->format += *self->format != '\0';
    if (!directive.width)
        directive.width = directive.letter == 'c' ? 1 : SPU_LOCAL_STORE_SIZE;
    return directive;
}

/* Passes the format's set, such as "^a-z]". */
static void read_set(TextScanner *self, bool accepts[256])
{
    bool is_negated = *self->format == '^';
    const guint8 *first = (const guint8 *)self->format + is_negated, *at = first;
    memset(accepts, is_negated, 256);
    for (; *at && (*at != ']' || at == first); at++) {
        bool is_range = at[1] == '-' && at[2] && at[2] != ']';
        for (guint byte = at[0]; byte <= at[is_range ? 2 : 0]; byte++)
            accepts[byte] = !is_negated;
        at += is_range ? 2 : 0;
    }
    self->format = (const char *)at + (*at != '\0');
}

static gsize scan_characters(TextScanner *self, ScanDirective directive)
{
    bool accepts[256];
    for (guint byte = 0; byte < G_N_ELEMENTS(accepts); byte++)
        accepts[byte] = directive.letter == 'c' || !strchr(BLANKS, (int)byte);
    if (directive.letter == '[')
        read_set(self, accepts);
    gsize length = 0;
    while (length < directive.width && self->text[length] && accepts[(guint8)self->text[length]])
        length++;
    g_autofree char *field = g_strndup(self->text, length);
    if (length && directive.assigns)
        spu_machine_store(self->machine, take_address(self), field, length + (directive.letter != 'c'));
    return length;
}

static gsize scan_number(TextScanner *self, ScanDirective directive)
{
    g_autofree char *field = g_strndup(self->text, MIN(directive.width, LONGEST_NUMBER));
    char *end = field, letter = directive.letter;
    guint64 value = 0;
    if (strchr("aefg", letter)) {
        union {
            double real;
            guint64 bits;
        } wide = {g_ascii_strtod(field, &end)};
        union {
            float real;
            guint32 bits;
        } narrow = {(float)wide.real};
        value = directive.is_long ? wide.bits : narrow.bits;
        directive.bits = directive.is_long ? 64 : 32;
    } else if (strchr("diouxp", letter)) {
        value = g_ascii_strtoull(field, &end, letter == 'i' ? 0 : letter == 'o' ? 8 : strchr("du", letter) ? 10 : 16);
    }
    if (end != field && directive.assigns)
        spu_store_integer(self->machine, take_address(self), value, directive.bits);
    return (gsize)(end - field);
}

/* Returns whether the text matches. */
static bool scan_directive(TextScanner *self)
{
    ScanDirective directive = read_directive(self);
    if (directive.letter == 'n' && directive.assigns)
        spu_store_integer(self->machine, take_address(self), (guint64)(self->text - self->start), directive.bits);
    if (!directive.letter || directive.letter == 'n')
        return directive.letter;
    if (!strchr("c[", directive.letter))
        self->text += strspn(self->text, BLANKS);
    gsize length = directive.letter == '%'           ? *self->text == '%'
                   : strchr("cs[", directive.letter) ? scan_characters(self, directive)
                                                     : scan_number(self, directive);
    self->text += length;
    self->n_assigned += length && directive.assigns && directive.letter != '%';
    return length > 0;
}

int spu_scan(SpuMachine *machine, guint32 text, guint32 format, SpuArguments arguments)
{
    g_autoptr(GString) input = g_string_new(NULL);
    g_autoptr(GString) pattern = g_string_new(NULL);
    spu_format_string(machine, text, SPU_LOCAL_STORE_SIZE, input);
    spu_format_string(machine, format, SPU_LOCAL_STORE_SIZE, pattern);
    TextScanner self = {machine, arguments, input->str, input->str, pattern->str, 0};
    bool matches = true;
    while (matches && *self.format) {
        char next = *self.format++;
        if (next == '%')
            matches = scan_directive(&self);
        else if (strchr(BLANKS, next))
            self.text += strspn(self.text, BLANKS);
        else if ((matches = *self.text == next))
            self.text++;
    }
    return !matches && !self.n_assigned && !*self.text ? -1 : self.n_assigned;
}
