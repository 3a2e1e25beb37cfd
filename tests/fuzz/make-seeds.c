/* Usage: make-seeds FOLDER SOURCE...
 * Writes each source in the form that each target reads, into the target's own folder in FOLDER. */
#include "base/file.h"
#include "binary/builder.h"

#include <elf.h>

typedef struct {
    const char *folder;
    guint count;
} Seeds;

/* Takes @bytes. */
static void add(Seeds *self, const char *target, GBytes *bytes)
{
    g_autofree char *folder = g_build_filename(self->folder, target, NULL);
    g_autofree char *path = g_strdup_printf("%s/seed-%u", folder, ++self->count);
    g_assert_cmpint(g_mkdir_with_parents(folder, 0777), ==, 0);
    g_assert_true(spu_file_write(path, g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes), NULL));
    g_bytes_unref(bytes);
}

static GBytes *list(const char *source)
{
    g_autoptr(SpuProgram) program = test_program(source);
    GString *text = g_string_new("a.out:     file format elf32-spu\n\nDisassembly of section .text:\n");
    for (guint32 at = 0; at < 4 * program->n_words; at += 4) {
        const SpuSymbol *label = spu_program_label_at(program, at, 0);
        const guint8 *bytes = program->image + at;
        guint count;
        const SpuRelocation *relocation = spu_program_relocations_at(program, at, &count);
        if (label)
            g_string_append_printf(text, "\t...\n%08x <%s>:\n", at, label->name);
        g_string_append_printf(text, "%4x:\t%02x %02x %02x %02x \t", at, bytes[0], bytes[1], bytes[2], bytes[3]);
        spu_insn_print(spu_program_insn(program, at), text);
        if (relocation)
            g_string_append_printf(text, "\n\t\t\t%x: %s\t%s", at, spu_relocation_name(relocation->type),
                                   program->symbols[relocation->symbol].name);
        g_string_append_c(text, '\n');
    }
    return g_string_free_to_bytes(text);
}

static void add_source(Seeds *self, const char *source)
{
    g_autoptr(GBytes) object = build_object(source), executable = build_executable(source, WITH_SYMBOLS);
    g_autoptr(GBytes) image = build_image(source);
    add(self, "assembler", g_bytes_new(source, strlen(source)));
    add(self, "listing", list(source));
    add(self, "dump", g_bytes_ref(image));
    add(self, "simulator", g_bytes_ref(image));
    add(self, "images", g_bytes_ref(object));
    add(self, "images", g_bytes_ref(executable));
    add(self, "images", build_archive((Member[]){{"a.o", object}, {"b.o", object}, {0}}));
    add(self, "images", build_host(64, (GBytes *[]){executable, executable, NULL}));
    add(self, "images", build_segments((Segment[]){{0, PF_X, image}, {0, PF_X, image}}, 2, 0));
}

int main(int argc, char **argv)
{
    Seeds self = {argv[1], 0};
    for (int i = 2; i < argc; i++) {
        g_autofree char *source = NULL;
        g_assert_true(g_file_get_contents(argv[i], &source, NULL, NULL));
        add_source(&self, source);
    }
    return 0;
}
