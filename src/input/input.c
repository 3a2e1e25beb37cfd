#include "input/input.h"

#include "base/file.h"

SpuInput *spu_input_from_bytes(GBytes *bytes, const char *path, const SpuInputOptions *options, SpuMessages *messages)
{
    SpuInput *self = g_new0(SpuInput, 1);
    *self = (SpuInput){.source = g_bytes_ref(bytes), .original = g_bytes_ref(bytes), .path = g_strdup(path)};
    return self;
}

SpuInput *spu_input_open(const char *path, const SpuInputOptions *options, SpuMessages *messages)
{
    g_autoptr(GBytes) bytes = spu_file_read(path, NULL, messages);
    return bytes ? spu_input_from_bytes(bytes, path, options, messages) : NULL;
}

void spu_input_free(SpuInput *self)
{
    if (!self)
        return;
    g_bytes_unref(self->source);
    g_bytes_unref(self->original);
    g_free(self->path);
    g_free(self->member);
    g_free(self);
}

GPtrArray *spu_input_list_members(const char *path, SpuMessages *messages)
{
    return g_ptr_array_new();
}

GBytes *spu_input_patch(const SpuInput *self, const SpuProgram *edited, SpuMessages *messages)
{
    spu_error(messages, "unpatchable", NULL, N_("only a binary can be patched; save this file as source"));
    return NULL;
}
