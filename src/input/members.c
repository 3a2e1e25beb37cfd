/* Choosing among the programs in one file. */
#include "base/file.h"
#include "input/input-private.h"

#define MOST_LISTED 500u

static char *describe(const SpuImage *image)
{
    g_autofree char *size = g_format_size(image->own_size);
    g_autofree char *title = image->title ? g_utf8_make_valid(image->title, -1) : NULL;
    return title ? g_strdup_printf("%s, %s", title, size) : g_steal_pointer(&size);
}

static char *list_names(const GPtrArray *images)
{
    GString *list = g_string_new(NULL);
    for (guint i = 0; i < MIN(images->len, MOST_LISTED); i++) {
        const SpuImage *image = images->pdata[i];
        g_string_append_printf(list, "%s%s", i ? ", " : "", image->name);
        if (image->title)
            g_string_append_printf(list, " (%s)", image->title);
    }
    g_string_append(list, images->len > MOST_LISTED ? ", ..." : "");
    return g_string_free(list, FALSE);
}

static const SpuImage *find_image(const GPtrArray *images, const char *member)
{
    for (guint i = 0; i < images->len; i++) {
        const SpuImage *image = images->pdata[i];
        if (g_str_equal(image->name, member) || g_strcmp0(image->title, member) == 0)
            return image;
    }
    guint64 number;
    return g_ascii_string_to_unsigned(member, 10, 1, images->len, &number, NULL) ? images->pdata[number - 1] : NULL;
}

const SpuImage *spu_choose_image(const GPtrArray *images, const char *member, const char *path, SpuMessages *messages)
{
    const SpuPosition file = {.file = path};
    const SpuImage *first = images->pdata[0];
    if (!*first->name || (!member && images->len == 1))
        return first;
    const SpuImage *chosen = member ? find_image(images, member) : NULL;
    if (chosen)
        return chosen;

    g_autofree char *names = list_names(images);
    if (member)
        spu_error(messages, "no-member", &file, N_("this file has no member %s; choose one of these: %s"), member,
                  names);
    else if (first->overlay != SPU_NONE)
        spu_error(messages, "choose-member", &file,
                  N_("this program has overlays, which open one at a time; choose one with --member: %s"), names);
    else
        spu_error(messages, "choose-member", &file,
                  N_("this file holds several SPU programs; choose one with --member: %s"), names);
    return NULL;
}

static void member_free(gpointer data)
{
    SpuMember *member = data;
    g_free(member->name);
    g_free(member->description);
    g_free(member);
}

GPtrArray *spu_input_list_members(const char *path, SpuMessages *messages)
{
    GPtrArray *members = g_ptr_array_new_with_free_func(member_free);
    g_autoptr(GBytes) bytes = spu_file_read(path, NULL, messages);
    bool is_binary = bytes && spu_sniff(bytes, path, messages) == SPU_CONTENT_BINARY;
    g_autoptr(GPtrArray) images = is_binary ? spu_images_find(bytes, path, messages) : NULL;
    for (guint i = 0; images && i < images->len; i++) {
        const SpuImage *image = images->pdata[i];
        if (*image->name)
            g_ptr_array_add(members,
                            g_memdup2(&(SpuMember){g_strdup(image->name), describe(image)}, sizeof(SpuMember)));
    }
    return members;
}
