#include "sim/machine-private.h"

#include "program/compiled.h"

#define LINES_NAMED 8

static const char *const names[] = {
    [SPU_WARNING_MISALIGNED] = "misaligned-access",  [SPU_WARNING_UNFINISHED_DMA] = "unfinished-dma",
    [SPU_WARNING_SLOW_DMA] = "dma-alignment",        [SPU_WARNING_STACK] = "stack-overflow",
    [SPU_WARNING_OUTPUT_LIMIT] = "output-limit",     [SPU_WARNING_MAILBOX_LIMIT] = "mailbox-limit",
    [SPU_WARNING_UNSET_REGISTER] = "unset-register", [SPU_WARNING_CODE_OVERWRITTEN] = "code-overwritten",
    [SPU_WARNING_IGNORED_BITS] = "ignored-bits",     [SPU_WARNING_UNSERVED_CALL] = "unserved-call",
    [SPU_WARNING_WRONG_CHANNEL] = "wrong-channel",
};

void spu_warnings_reset(SpuMachine *machine)
{
    if (machine->warned.n_sites)
        memset(&machine->warned, 0, sizeof machine->warned);
    g_clear_pointer(&machine->warning_cache.counted, spu_messages_free);
}

void spu_warning_cache_clear(SpuWarningCache *self)
{
    g_clear_pointer(&self->ignored, g_hash_table_unref);
    g_clear_pointer(&self->counted, spu_messages_free);
}

static char *key_of(const char *kind, const char *file, guint line)
{
    return g_strdup_printf("%s %s %u", kind, file ? file : "", line);
}

static GHashTable *read_notes(const SpuProgram *program)
{
    GHashTable *ignored = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < program->n_statements; i++) {
        const SpuStatement *note = &program->statements[i];
        if (note->kind != SPU_STATEMENT_NOTE || !g_str_has_prefix(note->text, "ignore "))
            continue;
        bool trails = i > 0 && note[-1].file == note->file && note[-1].line == note->line;
        g_auto(GStrv) kinds = g_strsplit_set(note->text, " ,", -1);
        for (char **kind = kinds + 1; *kind; kind++)
            g_hash_table_add(ignored, key_of(*kind, program->files->pdata[note->file], trails ? note->line : 0));
    }
    return ignored;
}

/* A note counts where the instruction is written, and at each macro call that leads to it. */
static bool is_ignored(SpuMachine *self, SpuWarningKind kind, guint32 site)
{
    const SpuProgram *program = self->program;
    if (!self->warning_cache.ignored)
        self->warning_cache.ignored = read_notes(program);
    for (const SpuStatement *statement = spu_program_statement(program, site); statement;
         statement = statement->parent == SPU_NONE ? NULL : &program->statements[statement->parent]) {
        const char *file = program->files->pdata[statement->file];
        g_autofree char *here = key_of(names[kind], file, statement->line), *anywhere = key_of(names[kind], file, 0);
        if (g_hash_table_contains(self->warning_cache.ignored, here) ||
            g_hash_table_contains(self->warning_cache.ignored, anywhere))
            return true;
    }
    return false;
}

static bool is_same_line(const SpuProgram *program, guint32 a, guint32 b)
{
    SpuPosition first = spu_program_written_position(program, a), second = spu_program_written_position(program, b);
    return a == b || (first.line && first.line == second.line && g_str_equal(first.file, second.file));
}

/* Each unset register is a mistake of its own. */
static bool is_same_idiom(const SpuProgram *program, SpuWarningKind kind, guint32 a, guint32 b)
{
    return is_same_line(program, a, b) ||
           (kind != SPU_WARNING_UNSET_REGISTER && spu_program_insn(program, a)->op == spu_program_insn(program, b)->op);
}

bool spu_machine_wants_warning(SpuMachine *self, SpuWarningKind kind, guint32 site)
{
    SpuWarned *warned = &self->warned;
    if (warned->kinds[site / 4] & 1 << kind)
        return false;
    warned->kinds[site / 4] |= 1 << kind;
    warned->n_sites++;
    for (guint i = 0; i < self->warnings->list->len; i++)
        if (warned->firsts[i].kind == kind && is_same_idiom(self->program, kind, site, warned->firsts[i].site))
            return false;
    return !is_ignored(self, kind, site);
}

void spu_machine_warn(SpuMachine *self, SpuWarningKind kind, guint32 site, SpuPhrase *text)
{
    SpuPosition position = spu_program_written_position(self->program, site);
    guint index = self->warnings->list->len;
    if (index < SPU_MAX_MESSAGES) {
        self->warned.firsts[index].kind = kind;
        self->warned.firsts[index].site = site;
    }
    spu_messages_add(self->warnings, SPU_SEVERITY_WARNING, names[kind], &position, text);
}

static SpuPhrase *count_repeats(SpuMachine *self, SpuWarningKind kind, guint32 first)
{
    const SpuProgram *program = self->program;
    g_autoptr(GString) lines = g_string_new(NULL);
    guint count = 0;
    for (guint32 site = 0, last = first; site < SPU_LOCAL_STORE_SIZE; site += 4) {
        if (!(self->warned.kinds[site / 4] & 1 << kind) || !is_same_idiom(program, kind, site, first) ||
            is_same_line(program, site, first) || is_same_line(program, site, last) || is_ignored(self, kind, site))
            continue;
        last = site;
        SpuPosition position = spu_program_written_position(program, site);
        bool is_elsewhere = !g_str_equal(position.file, spu_program_written_position(program, first).file);
        if (++count > LINES_NAMED)
            g_string_append(lines, count == LINES_NAMED + 1 ? ", ..." : "");
        else if (position.line)
            g_string_append_printf(lines, ", %s%s%u", is_elsewhere ? position.file : "", is_elsewhere ? ":" : "",
                                   position.line);
        else
            g_string_append_printf(lines, ", 0x%x", site);
    }
    if (!count)
        return NULL;
    return spu_phrase_new_plural(count, "(also on %u more line: %s; the comment '# spuvis: ignore %s' silences this)",
                                 "(also on %u more lines: %s; the comment '# spuvis: ignore %s' silences this)", count,
                                 lines->str + 2, names[kind]);
}

const SpuMessages *spu_machine_warnings(const SpuMachine *self)
{
    SpuMachine *machine = (SpuMachine *)self;
    SpuWarningCache *cache = &machine->warning_cache;
    if (cache->counted && cache->n_sites == self->warned.n_sites)
        return cache->counted;
    spu_messages_free(cache->counted);
    cache->counted = spu_messages_new();
    cache->n_sites = self->warned.n_sites;
    spu_messages_extend(cache->counted, self->warnings);
    for (guint i = 0; i < cache->counted->list->len; i++) {
        SpuMessage *message = cache->counted->list->pdata[i];
        SpuPhrase *repeats = count_repeats(machine, self->warned.firsts[i].kind, self->warned.firsts[i].site);
        message->text = spu_phrase_append(message->text, repeats);
    }
    return cache->counted;
}
