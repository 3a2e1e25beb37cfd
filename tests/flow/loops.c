#include "loops.h"

#include <stdbool.h>

char *flow_loop_source(guint size, const char *before, const char *body, const char *after)
{
    const char *control = size == 1 ? "cbx" : size == 2 ? "chx" : "cwx";
    return g_strdup_printf("# spuvis: returns 1\n"
                           ".macro get to, from\n"
                           "a $30,\\from,$9; lqx $31,\\from,$9; ai $30,$30,%u; rotqby \\to,$31,$30; %s\n"
                           ".endm\n"
                           ".macro put value\n"
                           "lqx $31,$3,$9; %s $30,$3,$9; shufb $31,\\value,$31,$30; stqx $31,$3,$9\n"
                           ".endm\n"
                           ".text\n.global f\n"
                           "f: il $8,0; il $9,0; ila $29,0xffff; shli $6,$6,%u\n%s\n"
                           "brz $6,done\n"
                           "top: get $10,$4\nget $11,$5\n%s\n"
                           "ai $9,$9,%u\nceq $30,$9,$6\nbrz $30,top\n"
                           "done: lr $3,$8\nbi $0\n%s\n",
                           12 + size,
                           size == 1   ? "andi \\to,\\to,255"
                           : size == 2 ? "and \\to,\\to,$29"
                                       : "",
                           control, size / 2, before, body, size, after);
}

static const char *pick(GRand *random, const char *words)
{
    g_auto(GStrv) list = g_strsplit(words, " ", -1);
    return g_intern_string(list[g_rand_int(random) % g_strv_length(list)]);
}

static void add_arithmetic(GRand *random, GString *body)
{
    const char *to = pick(random, "12 12 13"), *a = pick(random, "10 11 12 12 13");
    switch (g_rand_int_range(random, 0, 6)) {
    case 0:
    case 1:
        g_string_append_printf(body, "%s $%s,$%s,$%s\n", pick(random, "a a sf and or xor andc nor mpy mpyu ah sfh"), to,
                               a, pick(random, "10 11 11 12 13 7 9"));
        break;
    case 2:
        g_string_append_printf(body, "%s $%s,$%s,%s\n", pick(random, "ai ai sfi andi andi ori xori mpyi ahi"), to, a,
                               pick(random, "0 1 -1 3 255 255 -97 128 -256"));
        break;
    case 3:
        g_string_append_printf(body, "%s%s,$%s,%s\n", g_rand_boolean(random) ? "shli $" : "shlhi $", to, a,
                               pick(random, "1 2 7 8"));
        break;
    case 4:
        g_string_append_printf(body, "%s $%s,$%s,-%s\n", pick(random, "rotmi rotmai rothmi rotmahi"), to, a,
                               pick(random, "1 2 7 8 16 31"));
        break;
    default:
        g_string_append_printf(body, "%s $%s,$%s\n", pick(random, "xsbh xshw xshw lr"), to, a);
    }
}

static void add_test(GRand *random, GString *body, const char *label)
{
    const char *a = pick(random, "10 11 12 13"), *width = pick(random, "w w w h b");
    const char *kind = pick(random, "ceq cgt clgt"), *suffix = *width == 'w' ? "" : width;
    if (g_rand_boolean(random))
        g_string_append_printf(body, "%s%s $14,$%s,$%s\n", kind, suffix, a, pick(random, "10 11 12 7"));
    else
        g_string_append_printf(body, "%s%si $14,$%s,%s\n", kind, suffix, a, pick(random, "0 1 25 100 127 -1"));
    g_string_append_printf(body, "%sbr%s%s $14,%s\n", *width == 'b' ? "xsbh $14,$14\n" : "", *width == 'w' ? "" : "h",
                           g_str_equal(label, "done") ? "nz" : pick(random, "z nz"), label);
}

static void add_statements(GRand *random, GString *body, guint depth)
{
    for (gint32 left = g_rand_int_range(random, 1, depth ? 3 : 6); left > 0; left--) {
        gint32 kind = g_rand_int_range(random, 0, 16);
        gsize id = body->len;
        if (kind < 3 && depth < 2) {
            g_autofree char *otherwise = g_strdup_printf("else%" G_GSIZE_FORMAT, id);
            add_test(random, body, otherwise);
            add_statements(random, body, depth + 1);
            g_string_append_printf(body, "br end%" G_GSIZE_FORMAT "\n%s:\n", id, otherwise);
            if (kind == 0)
                add_statements(random, body, depth + 1);
            g_string_append_printf(body, "end%" G_GSIZE_FORMAT ":\n", id);
        } else if (kind == 3) {
            add_test(random, body, "done");
        } else if (kind == 4) {
            g_string_append(body, "put $12\n");
        } else if (kind == 5) {
            g_string_append_printf(body, "%s $8,$8,$%s\n", pick(random, "a a a xor or"), pick(random, "10 12 13"));
        } else {
            add_arithmetic(random, body);
        }
    }
}

char *flow_random_body(GRand *random)
{
    GString *body = g_string_new("lr $12,$10; lr $13,$11\n");
    add_statements(random, body, 0);
    if (g_rand_int_range(random, 0, 4) == 0)
        g_string_append_printf(body, "lr $7,$%s\n", pick(random, "10 12 13"));
    g_string_append(body, g_rand_int_range(random, 0, 4) ? "put $12\n" : "a $8,$8,$12\n");
    return g_string_free(body, FALSE);
}
