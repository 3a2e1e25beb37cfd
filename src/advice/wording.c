#include "advice/wording-private.h"

#include <math.h>

#define MAX_LINES_LISTED 6

SpuLineList spu_line_list(const SpuProgram *program, const GArray *addresses)
{
    SpuLineList list = {.count = 0};
    guint previous = 0;
    for (guint i = 0; i < addresses->len && list.count <= MAX_LINES_LISTED; i++) {
        guint line = spu_program_line(program, g_array_index(addresses, guint32, i));
        if (list.count > 0 && line == previous)
            continue;
        gsize length = strlen(list.text);
        if (list.count == MAX_LINES_LISTED)
            g_strlcat(list.text, ", …", sizeof list.text);
        else
            g_snprintf(list.text + length, sizeof list.text - length, list.count ? ", %u" : "%u", line);
        list.count++;
        previous = line;
    }
    return list;
}

double spu_round_cycles(double cycles)
{
    return round(cycles * 100) / 100;
}

static int compare_addresses(gconstpointer a, gconstpointer b)
{
    guint32 left = *(const guint32 *)a, right = *(const guint32 *)b;
    return (left > right) - (left < right);
}

void spu_addresses_tidy(GArray *addresses)
{
    guint32 *items = (guint32 *)(void *)addresses->data;
    guint kept = 0;
    guint in_order = 1;
    while (in_order < addresses->len && items[in_order - 1] <= items[in_order])
        in_order++;
    if (in_order < addresses->len)
        g_array_sort(addresses, compare_addresses);
    for (guint i = 0; i < addresses->len; i++)
        if (kept == 0 || items[i] != items[kept - 1])
            items[kept++] = items[i];
    g_array_set_size(addresses, kept);
}
