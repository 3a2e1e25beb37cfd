/* Stops: those that print are served, and the others end the run with an explanation. The calls are those that newlib
 * makes of libspe2. Nothing here touches the host: all output is kept in the machine. */
#include "isa/registers.h"
#include "sim/builtins.h"
#include "sim/format.h"
#include "sim/machine-private.h"

#define CALL_SHIFT 24 /* the word after the stop holds the call's number, and below it the address of its arguments */

enum { STOP_EXIT = 0x2000, STOP_C_LIBRARY = 0x2100, STOP_POSIX = 0x2101, STOP_CLASS_MASK = 0xff00 };
enum { STREAM_OUTPUT = 2, STREAM_ERROR = 3, DESCRIPTOR_OUTPUT = 1, DESCRIPTOR_ERROR = 2 };
enum { POSIX_WRITE = 27 };
enum {
    C_FCLOSE = 2,
    C_FFLUSH = 5,
    C_FPUTC = 11,
    C_FPUTS = 12,
    C_FWRITE = 18,
    C_PUTC = 23,
    C_PUTCHAR = 24,
    C_PUTS = 25,
    C_SETBUF = 29,
    C_SETVBUF = 30,
    C_VFPRINTF = 35,
    C_VPRINTF = 37,
    C_VSNPRINTF = 39,
    C_VSPRINTF = 40,
};

typedef struct {
    SpuMachine *machine;
    guint32 arguments; /* a quadword each */
    GString *text;     /* what it prints */
    guint32 result;
} Call;

static void print(SpuMachine *self, const GString *text)
{
    gsize room = SPU_MAX_OUTPUT_BYTES - self->output->len;
    g_string_append_len(self->output, text->str, (gssize)MIN(text->len, room));
    guint32 caller = spu_preferred(self->core.registers[SPU_REGISTER_LINK]) - 4;
    if (text->len > room && spu_machine_wants_warning(self, SPU_WARNING_OUTPUT_LIMIT, self->address))
        spu_machine_warn(self, SPU_WARNING_OUTPUT_LIMIT, caller & SPU_ADDRESS_MASK,
                         spu_phrase_new(N_("only the first %u bytes of output are kept"), SPU_MAX_OUTPUT_BYTES));
}

static void put_line(Call *call, guint32 string)
{
    spu_format_string(call->machine, string, SPU_LOCAL_STORE_SIZE, call->text);
    call->result = g_string_append_c(call->text, '\n')->len;
}

static void put_character(Call *call, guint32 character)
{
    g_string_append_c(call->text, (char)character);
    call->result = (guint8)character;
}

static void put_bytes(Call *call, guint32 address, guint64 length)
{
    g_string_set_size(call->text, MIN(length, SPU_LOCAL_STORE_SIZE));
    spu_machine_read(call->machine, address, call->text->str, call->text->len);
}

static void serve_builtin(Call *call, SpuBuiltin builtin)
{
    U32x4 *registers = call->machine->core.registers;
    guint32 first = spu_preferred(registers[SPU_REGISTER_FIRST_ARGUMENT]);
    guint32 frame = spu_preferred(registers[SPU_REGISTER_STACK]);
    if (builtin == SPU_BUILTIN_PRINTF) {
        spu_format(call->machine, first, (SpuArguments){SPU_REGISTER_FIRST_ARGUMENT + 1, frame, frame}, call->text);
        call->result = call->text->len;
    } else if (builtin == SPU_BUILTIN_PUTS) {
        put_line(call, first);
    } else {
        put_character(call, first);
    }
    registers[SPU_REGISTER_FIRST_ARGUMENT] = spu_scalar(call->result);
}

static guint32 argument(const Call *call, guint index)
{
    return spu_core_word(&call->machine->core, call->arguments + index * SPU_QUAD_BYTES);
}

static bool is_console(guint32 stream)
{
    return stream == STREAM_OUTPUT || stream == STREAM_ERROR;
}

/* The format is that argument, and the two quadwords of a va_list follow it. */
static void put_formatted(Call *call, guint index)
{
    SpuArguments list = {SPU_NO_REGISTER, argument(call, index + 1), argument(call, index + 2)};
    spu_format(call->machine, argument(call, index), list, call->text);
    call->result = call->text->len;
}

static void format_into_buffer(Call *call, guint index, guint32 size)
{
    put_formatted(call, index);
    size = MIN(size, SPU_LOCAL_STORE_SIZE);
    if (size) {
        g_string_truncate(call->text, size - 1);
        spu_machine_store(call->machine, argument(call, 0), call->text->str, call->text->len + 1);
    }
    g_string_truncate(call->text, 0);
}

/* Returns whether the call concerns nothing but the console and local store. */
static bool serve_c_library(Call *call, guint number)
{
    switch (number) {
    case C_FCLOSE:
    case C_FFLUSH:
    case C_SETBUF:
    case C_SETVBUF:
        return argument(call, 0) <= STREAM_ERROR;
    case C_FPUTC:
    case C_PUTC:
    case C_PUTCHAR:
        put_character(call, argument(call, 0));
        return number == C_PUTCHAR || is_console(argument(call, 1));
    case C_FPUTS:
        spu_format_string(call->machine, argument(call, 0), SPU_LOCAL_STORE_SIZE, call->text);
        return is_console(argument(call, 1));
    case C_FWRITE:
        put_bytes(call, argument(call, 0), (guint64)argument(call, 1) * argument(call, 2));
        call->result = call->text->len / MAX(argument(call, 1), 1);
        return is_console(argument(call, 3));
    case C_PUTS:
        put_line(call, argument(call, 0));
        return true;
    case C_VFPRINTF:
    case C_VPRINTF:
        put_formatted(call, number == C_VFPRINTF);
        return number == C_VPRINTF || is_console(argument(call, 0));
    case C_VSNPRINTF:
        format_into_buffer(call, 2, argument(call, 1));
        return true;
    case C_VSPRINTF:
        format_into_buffer(call, 1, G_MAXUINT32);
        return true;
    default:
        return false;
    }
}

static bool serve_posix(Call *call, guint number)
{
    if (number != POSIX_WRITE || (argument(call, 0) != DESCRIPTOR_OUTPUT && argument(call, 0) != DESCRIPTOR_ERROR))
        return false;
    put_bytes(call, argument(call, 1), argument(call, 2));
    call->result = call->text->len;
    return true;
}

/* The result replaces the first argument, with errno in its last word. */
static bool serve_ppu_call(Call *call, guint code)
{
    guint32 request = spu_core_word(&call->machine->core, call->machine->address + 4);
    call->arguments = request & SPU_BYTE_ADDRESS_MASK & ~(SPU_QUAD_BYTES - 1);
    if (!(code == STOP_C_LIBRARY ? serve_c_library : serve_posix)(call, request >> CALL_SHIFT))
        return false;
    SpuQuad result = spu_quad_of_words(call->result, 0, 0, 0);
    spu_machine_store(call->machine, call->arguments, result.bytes, sizeof result.bytes);
    return true;
}

static SpuPhrase *explain(const SpuMachine *self, guint code)
{
    if ((code & STOP_CLASS_MASK) == STOP_EXIT)
        return spu_phrase_new(N_("The program exited with status %u."), code - STOP_EXIT);
    if ((code & STOP_CLASS_MASK) == STOP_C_LIBRARY)
        return spu_phrase_new(N_("The program stopped with code 0x%x to ask the PPU for library call %u. spuvis serves "
                                 "only console output, and gives a program no files."),
                              code, spu_core_word(&self->core, self->address + 4) >> CALL_SHIFT);
    switch (code) {
    case 0:
        return spu_phrase_new(N_("The program stopped with code 0 at 0x%x. Empty local store reads as this stop, so it "
                                 "may have run past its end or branched astray."),
                              self->address);
    case 0x100:
        return spu_phrase_new(N_("The program stopped with code 0x100, which yields to other threads on a PS3."));
    case 0x101:
    case 0x102:
        return spu_phrase_new(N_("The program stopped with code 0x%x, which ends a thread or its group on a PS3."),
                              code);
    case 0x110:
    case 0x111:
        return spu_phrase_new(N_("The program stopped with code 0x%x, which asks for an event on a PS3."), code);
    case 0x3ffb:
    case 0x3ffc:
        return spu_phrase_new(N_("The program stopped with code 0x%x, which ends a context switch under Linux."), code);
    case 0x3fff:
        return spu_phrase_new(N_("The program stopped at a breakpoint."));
    default:
        return spu_phrase_new(N_("The program stopped with code 0x%x, whose meaning is up to the PPU's program."),
                              code);
    }
}

static bool is_builtin(const SpuMachine *self, guint code)
{
    const SpuSection *section = spu_program_section_at(self->program, self->address);
    return code >= SPU_BUILTIN_PRINTF && code < SPU_BUILTIN_END && section &&
           g_str_equal(section->name, SPU_BUILTINS_SECTION);
}

guint32 spu_console_stop(SpuMachine *self, guint code)
{
    g_autoptr(GString) text = g_string_new(NULL);
    Call call = {.machine = self, .text = text};
    guint length = 4;
    if (is_builtin(self, code)) {
        serve_builtin(&call, code);
        print(self, text);
    } else if ((code == STOP_C_LIBRARY || code == STOP_POSIX) && serve_ppu_call(&call, code)) {
        print(self, text);
        length = 8;
    } else {
        self->stop_code = code;
        spu_machine_end(self, SPU_STATUS_STOPPED, self->address, explain(self, code));
    }
    return (self->address + length) & SPU_ADDRESS_MASK;
}
