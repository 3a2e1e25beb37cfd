#include "base/file.h"
#include "binary/annotated.h"
#include "binary/listing.h"
#include "input/input-private.h"

static bool can_be_code(const SpuProgram *program, SpuMark mark, SpuMessages *messages)
{
    const SpuWord *word = spu_program_word(program, mark.first);
    return (word->kind != SPU_WORD_OUTSIDE && (word->insn.op != SPU_OP_INVALID || mark.last > mark.first)) ||
           spu_error(messages, "no-address", &(SpuPosition){.file = program->files->pdata[0]},
                     N_("this file has nothing at 0x%x that could be code; check the address"), mark.first);
}

/* The assembler fills up the last word of code, so nothing else can be in it. */
static bool ends_on_words(const SpuProgram *program, SpuMessages *messages)
{
    for (guint i = 0; i < program->n_sections; i++) {
        const SpuSection *section = &program->sections[i];
        bool is_fixed_code = section->flags & SPU_SECTION_CODE && section->flags & SPU_SECTION_FIXED;
        for (guint32 at = section->address + section->size; is_fixed_code && at % 4 != 0; at++) {
            const SpuSection *next = spu_program_section_at(program, at);
            if (next && next->flags & SPU_SECTION_FIXED)
                return spu_error(messages, "bad-binary", &(SpuPosition){.file = program->files->pdata[0]},
                                 N_("the code breaks off in the middle of the word at 0x%x; get a whole copy of it"),
                                 at & ~3u);
        }
    }
    return true;
}

GBytes *spu_binary_to_source(SpuBinary *binary, const SpuMark *marks, guint n_marks, SpuMessages *messages)
{
    for (guint i = 0; i < n_marks; i++)
        if (marks[i].is_code)
            spu_binary_allow_code(binary, marks[i].first);
    g_autoptr(SpuProgram) program = spu_link(&binary->object, 1, SPU_LINK_FRAGMENT, messages);
    if (!program || !ends_on_words(program, messages))
        return NULL;
    for (guint i = 0; i < n_marks; i++)
        if (marks[i].is_code && !can_be_code(program, marks[i], messages))
            return NULL;
    GByteArray *text = g_bytes_unref_to_array(spu_disassemble(program, marks, n_marks));
    return g_byte_array_free_to_bytes(
        g_byte_array_append(text, (guint8 *)binary->notes->str, (guint)binary->notes->len));
}

static void read_image(SpuInput *self, const char *member, SpuMessages *messages)
{
    g_autoptr(GPtrArray) images = spu_images_find(self->original, self->path, messages);
    const SpuImage *image = images ? spu_choose_image(images, member, self->path, messages) : NULL;
    if (!image)
        return;
    self->member = *image->name ? g_strdup(image->name) : NULL;
    self->binary = spu_image_read(image, self->original, self->path, messages);
    self->kind = self->binary && self->binary->is_relocatable ? SPU_INPUT_OBJECT : SPU_INPUT_EXECUTABLE;
}

static void read_content(SpuInput *self, const SpuInputOptions *options, SpuMessages *messages)
{
    bool is_dump = options->raw || (options->has_base && spu_may_be_dump(self->original));
    if (is_dump && g_bytes_get_size(self->original) > 0) {
        self->kind = SPU_INPUT_DUMP;
        self->binary = spu_dump_read(self->original, options->base, self->path, messages);
        return;
    }
    if (options->may_be_empty && g_bytes_get_size(self->original) == 0) {
        self->kind = spu_path_is_c(self->path) ? SPU_INPUT_C : SPU_INPUT_SOURCE;
        self->source = g_bytes_ref(self->original);
        return;
    }
    SpuContent content = spu_sniff(self->original, self->path, messages);
    if (content == SPU_CONTENT_SOURCE || content == SPU_CONTENT_LISTING)
        self->source = spu_annotated_to_source(self->original);
    if (self->source) {
        self->kind = SPU_INPUT_LISTING;
        return;
    }
    switch (content) {
    case SPU_CONTENT_SOURCE:
        self->source = g_bytes_ref(self->original);
        break;
    case SPU_CONTENT_C:
        self->kind = SPU_INPUT_C;
        self->source = g_bytes_ref(self->original);
        break;
    case SPU_CONTENT_LISTING:
        self->kind = SPU_INPUT_LISTING;
        self->binary = spu_listing_read(self->original, options->base, self->path, messages);
        break;
    case SPU_CONTENT_BINARY:
        read_image(self, options->member, messages);
        break;
    case SPU_CONTENT_REFUSED:
        break;
    }
}

SpuInput *spu_input_from_bytes(GBytes *bytes, const char *path, const SpuInputOptions *options, SpuMessages *messages)
{
    static const SpuInputOptions defaults;
    options = options ? options : &defaults;
    g_autoptr(SpuInput) self = g_new(SpuInput, 1);
    *self = (SpuInput){.kind = SPU_INPUT_SOURCE, .original = g_bytes_ref(bytes), .path = g_strdup(path)};
    read_content(self, options, messages);
    if (self->binary)
        self->source = spu_binary_to_source(self->binary, options->marks, options->n_marks, messages);
    return self->source ? g_steal_pointer(&self) : NULL;
}

SpuInput *spu_input_open(const char *path, const SpuInputOptions *options, SpuMessages *messages)
{
    g_autoptr(GBytes) bytes = spu_file_read(path, NULL, messages);
    return bytes ? spu_input_from_bytes(bytes, path, options, messages) : NULL;
}

GBytes *spu_input_to_assembly(const SpuInput *self, const SpuAsmOptions *options, GPtrArray *dependencies,
                              SpuMessages *messages)
{
    return self->kind == SPU_INPUT_C ? spu_compile(self->source, options, NULL, dependencies, messages)
                                     : g_bytes_ref(self->source);
}

void spu_input_free(SpuInput *self)
{
    if (!self)
        return;
    g_clear_pointer(&self->source, g_bytes_unref);
    g_bytes_unref(self->original);
    spu_binary_free(self->binary);
    g_free(self->path);
    g_free(self->member);
    g_free(self);
}
