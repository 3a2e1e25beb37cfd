#include "sim/console.h"

#include "isa/registers.h"
#include "sim/builtins.h"
#include "sim/format.h"
#include "sim/linux.h"
#include "sim/machine-private.h"

enum { STOP_EXIT = 0x2000, STOP_CALL = 0x2100, STOP_CLASS_MASK = 0xff00 };

guint32 spu_console_caller(const SpuMachine *self)
{
    return (spu_preferred(self->core.registers[SPU_REGISTER_LINK]) - 4) & SPU_ADDRESS_MASK;
}

void spu_console_print(SpuMachine *self, const GString *text)
{
    gsize room = SPU_MAX_OUTPUT_BYTES - self->output->len;
    g_string_append_len(self->output, text->str, (gssize)MIN(text->len, room));
    if (text->len > room && spu_machine_wants_warning(self, SPU_WARNING_OUTPUT_LIMIT, spu_console_caller(self)))
        spu_machine_warn(self, SPU_WARNING_OUTPUT_LIMIT, spu_console_caller(self),
                         spu_phrase_new(N_("only the first %u bytes of output are kept"), SPU_MAX_OUTPUT_BYTES));
}

static void serve_builtin(SpuMachine *self, SpuBuiltin builtin)
{
    g_autoptr(GString) text = g_string_new(NULL);
    U32x4 *registers = self->core.registers;
    guint32 first = spu_preferred(registers[SPU_REGISTER_FIRST_ARGUMENT]);
    guint32 frame = spu_preferred(registers[SPU_REGISTER_STACK]);
    if (builtin == SPU_BUILTIN_PRINTF)
        spu_format(self, first, (SpuArguments){SPU_REGISTER_FIRST_ARGUMENT + 1, frame, frame}, text);
    else if (builtin == SPU_BUILTIN_PUTS)
        spu_format_string(self, first, SPU_LOCAL_STORE_SIZE, text);
    if (builtin != SPU_BUILTIN_PRINTF)
        g_string_append_c(text, builtin == SPU_BUILTIN_PUTS ? '\n' : (char)first);
    spu_console_print(self, text);
    registers[SPU_REGISTER_FIRST_ARGUMENT] = spu_scalar(builtin == SPU_BUILTIN_PUTCHAR ? (guint8)first : text->len);
}

static SpuPhrase *explain(const SpuMachine *self, guint code)
{
    SpuPhrase *of_ps3 = spu_ps3_explain_stop(&self->channels.ps3, code);
    if (of_ps3)
        return of_ps3;
    if ((code & STOP_CLASS_MASK) == STOP_EXIT)
        return spu_phrase_new(N_("The program exited with status %u."), code - STOP_EXIT);
    if ((code & STOP_CLASS_MASK) == STOP_CALL)
        return spu_phrase_new(N_("The program stopped with code 0x%x to call a handler that its PPU program must "
                                 "register with spe_callback_handler_register."),
                              code);
    switch (code) {
    case 0:
        return spu_phrase_new(N_("The program stopped with code 0 at 0x%x. Empty local store reads as this stop, so it "
                                 "may have run past its end or branched astray."),
                              self->address);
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
    guint length = 4;
    if (is_builtin(self, code)) {
        serve_builtin(self, code);
    } else if (spu_linux_serve_stop(self, code)) {
        length = 8;
    } else if (!spu_ps3_serve_stop(self, code)) {
        self->stop_code = code;
        spu_machine_end(self, SPU_STATUS_STOPPED, self->address, explain(self, code));
    }
    return (self->address + length) & SPU_ADDRESS_MASK;
}
