#include "app/debug/controls.h"
#include "app/debug/range.h"
#include "app/debug/views.h"
#include "app/support/wording.h"

#define MEMO_PLACE "memory-place" /* (bs): in main memory, and the text of the entry */
#define MEMO_FORMATS "memory-formats"
#define FORMATS_TYPE "a(bss)" /* in main memory, the range and the type's key; a later one lies over an earlier */
#define ROWS_BELOW 3          /* that come into view with a range's first */

typedef struct {
    SpuByteRange range;
    SpuDataType type;
} RangeFormat;

typedef struct {
    SpuSession *session;
    SpuMemo *memo;
    GtkDropDown *space, *format;
    GtkEditable *entry;
    GtkWidget *watch, *writer;
    SpuRowList *list;
    GArray *regions;     /* SpuByteRange: what the rows show, in order */
    GArray *formats;     /* RangeFormat */
    SpuByteRange chosen; /* empty if the entry names nothing */
} MemoryView;

static bool shows_main_memory(const MemoryView *self)
{
    return gtk_drop_down_get_selected(self->space) == 1;
}

static guint count_rows(const SpuByteRange *region)
{
    return (region->length + SPU_QUAD_BYTES - 1) / SPU_QUAD_BYTES;
}

static SpuByteRange range_of_row(const MemoryView *self, guint row)
{
    const SpuByteRange *region = &g_array_index(self->regions, SpuByteRange, 0);
    for (; row >= count_rows(region); region++)
        row -= count_rows(region);
    guint64 offset = (guint64)row * SPU_QUAD_BYTES;
    return (SpuByteRange){region->in_main_memory, region->address + offset,
                          MIN(region->length - offset, SPU_QUAD_BYTES)};
}

/* Past the last for an address that no row has. */
static guint row_of(const MemoryView *self, guint64 address)
{
    guint row = 0;
    for (guint i = 0; i < self->regions->len; i++) {
        const SpuByteRange *region = &g_array_index(self->regions, SpuByteRange, i);
        if (address - region->address < region->length)
            return row + (address - region->address) / SPU_QUAD_BYTES;
        row += count_rows(region);
    }
    return row;
}

static guint count_all_rows(const MemoryView *self)
{
    guint count = 0;
    for (guint i = 0; i < self->regions->len; i++)
        count += count_rows(&g_array_index(self->regions, SpuByteRange, i));
    return count;
}

static bool overlap(const SpuByteRange *a, const SpuByteRange *b)
{
    return a->length && b->length && a->in_main_memory == b->in_main_memory &&
           (a->address - b->address < b->length || b->address - a->address < a->length);
}

static SpuDataType format_of(const MemoryView *self, const SpuByteRange *row)
{
    SpuDataType type = SPU_AS_WORDS;
    for (guint i = 0; i < self->formats->len; i++)
        if (overlap(row, &g_array_index(self->formats, RangeFormat, i).range))
            type = g_array_index(self->formats, RangeFormat, i).type;
    return row->length % spu_data_type_size(type) == 0 ? type : SPU_AS_BYTES;
}

static void print_address(const SpuByteRange *row, GString *out)
{
    g_string_append_printf(out, "%0*" G_GINT64_MODIFIER "x  ", row->in_main_memory ? 8 : 5, row->address);
}

static void fill(gpointer owner, guint position, SpuRowText *row)
{
    MemoryView *self = owner;
    const SpuPause *pause = spu_session_get_pause(self->session);
    SpuByteRange range = range_of_row(self, position);
    guint8 now[SPU_QUAD_BYTES] = {0}, before[SPU_QUAD_BYTES] = {0};
    spu_byte_range_fetch(&range, pause, now);
    spu_byte_range_fetch(&range, spu_session_get_previous_pause(self->session), before);
    print_address(&range, row->text);
    guint64 first = MAX(self->chosen.address, range.address) - range.address;
    guint64 end = overlap(&range, &self->chosen) ? self->chosen.address + self->chosen.length - range.address : 0;
    spu_row_text_add_values(row, format_of(self, &range), now, before, range.length, MIN(first, SPU_QUAD_BYTES),
                            MIN(end, SPU_QUAD_BYTES));
    gsize start = row->text->len;
    for (guint at = 0; !range.in_main_memory && at < range.length && row->text->len == start; at++) {
        const SpuSymbol *label = spu_program_label_at(pause->launch->program, range.address + at, 0);
        g_autofree char *name = label ? g_utf8_make_valid(label->name, -1) : NULL;
        if (name)
            g_string_append_printf(row->text, "  %s", name);
    }
    spu_row_text_dim(row, start);
}

static int compare_regions(gconstpointer a, gconstpointer b)
{
    guint64 first = ((const SpuByteRange *)a)->address, second = ((const SpuByteRange *)b)->address;
    return (first > second) - (first < second);
}

static void find_regions(MemoryView *self, const SpuPause *pause)
{
    if (!shows_main_memory(self))
        g_array_append_vals(self->regions, &(SpuByteRange){false, 0, SPU_LOCAL_STORE_SIZE}, 1);
    for (guint i = 0; shows_main_memory(self) && i < pause->launch->inputs->len; i++) {
        const SpuBuffer *buffer = &g_array_index(pause->launch->inputs, SpuBuffer, i);
        if (buffer->in_main_memory)
            g_array_append_vals(self->regions, &(SpuByteRange){true, buffer->address, buffer->length}, 1);
    }
    g_array_sort(self->regions, compare_regions);
}

static void find_formats(MemoryView *self, const SpuPause *pause)
{
    GVariant *stored = spu_memo_get(self->memo, MEMO_FORMATS, FORMATS_TYPE);
    for (gsize i = 0; stored && i < g_variant_n_children(stored); i++) {
        gboolean in_main_memory;
        const char *text, *key;
        g_variant_get_child(stored, i, "(b&s&s)", &in_main_memory, &text, &key);
        RangeFormat format = {.type = spu_data_type_find(key)};
        if (format.type < SPU_N_DATA_TYPES && spu_byte_range_read(pause, in_main_memory, text, &format.range))
            g_array_append_val(self->formats, format);
    }
}

static void reveal_chosen(MemoryView *self)
{
    if (!self->chosen.length)
        return;
    guint row = row_of(self, self->chosen.address);
    spu_row_list_reveal(self->list, MIN(row + ROWS_BELOW, count_all_rows(self) - 1));
    spu_row_list_reveal(self->list, row);
}

static void update(gpointer state)
{
    MemoryView *self = state;
    const SpuPause *pause = spu_session_get_pause(self->session);
    const char *text = gtk_editable_get_text(self->entry);
    bool was_empty = !self->regions->len;
    g_array_set_size(self->regions, 0);
    g_array_set_size(self->formats, 0);
    if (pause) {
        find_regions(self, pause);
        find_formats(self, pause);
    }
    bool is_range = pause && spu_byte_range_read(pause, shows_main_memory(self), text, &self->chosen);
    if (!is_range)
        self->chosen.length = 0;
    spu_widget_set_tone(GTK_WIDGET(self->entry), pause && *text && !is_range ? SPU_TONE_BAD : SPU_TONE_PLAIN);
    gtk_widget_set_sensitive(GTK_WIDGET(self->format), is_range);
    gtk_widget_set_sensitive(self->watch, is_range);
    gtk_widget_set_sensitive(self->writer, is_range);
    SpuByteRange row = is_range ? range_of_row(self, row_of(self, self->chosen.address)) : self->chosen;
    spu_format_choice_set(self->format, format_of(self, &row), self);
    spu_row_list_show(self->list, count_all_rows(self));
    if (was_empty)
        reveal_chosen(self);
}

static void place_changed_cb(MemoryView *self)
{
    if (!self->list)
        return;
    spu_memo_set(self->memo, MEMO_PLACE,
                 g_variant_new("(bs)", shows_main_memory(self), gtk_editable_get_text(self->entry)));
    update(self);
    reveal_chosen(self);
}

static void choose(MemoryView *self, SpuByteRange range)
{
    g_autofree char *text = spu_byte_range_print(&range, spu_session_get_pause(self->session));
    gtk_editable_set_text(self->entry, text);
}

static void clicked_cb(MemoryView *self, guint position, guint column)
{
    SpuByteRange row = range_of_row(self, position);
    SpuDataType type = format_of(self, &row);
    g_autoptr(GString) address = g_string_new(NULL);
    print_address(&row, address);
    guint byte = column < address->len ? SPU_QUAD_BYTES : spu_row_byte_at_column(type, column - address->len);
    choose(self,
           byte < row.length ? (SpuByteRange){row.in_main_memory, row.address + byte, spu_data_type_size(type)} : row);
}

static void activated_cb(MemoryView *self, guint position)
{
    choose(self, range_of_row(self, position));
}

static void format_chosen_cb(MemoryView *self)
{
    GVariant *stored = spu_memo_get(self->memo, MEMO_FORMATS, FORMATS_TYPE);
    GVariantBuilder builder = G_VARIANT_BUILDER_INIT(G_VARIANT_TYPE(FORMATS_TYPE));
    const char *chosen = gtk_editable_get_text(self->entry);
    for (gsize i = 0; stored && i < g_variant_n_children(stored); i++) {
        gboolean in_main_memory;
        const char *text, *key;
        g_variant_get_child(stored, i, "(b&s&s)", &in_main_memory, &text, &key);
        if ((bool)in_main_memory != shows_main_memory(self) || !g_str_equal(text, chosen))
            g_variant_builder_add(&builder, "(bss)", in_main_memory, text, key);
    }
    g_variant_builder_add(&builder, "(bss)", shows_main_memory(self), chosen,
                          spu_data_type_key(spu_format_choice_get(self->format)));
    spu_memo_set(self->memo, MEMO_FORMATS, g_variant_builder_end(&builder));
    update(self);
}

static void watch_cb(MemoryView *self)
{
    SpuPage *page = spu_session_get_page(self->session);
    g_autofree char *range = spu_byte_range_print(&self->chosen, spu_session_get_pause(self->session));
    g_autofree char *text = spu_text_new(N_("The run will pause when %s changes"), range);
    spu_break_list_add(spu_page_get_breaks(page), shows_main_memory(self) ? SPU_BREAK_ON_MAIN : SPU_BREAK_ON_LOCAL,
                       range);
    spu_page_toast(page, text);
}

static void go_to_writer(MemoryView *self)
{
    SpuCourse course = shows_main_memory(self) ? SPU_GO_TO_MAIN_BYTE_WRITER : SPU_GO_TO_BYTE_WRITER;
    spu_session_go_to_writer(self->session, course, self->chosen.address, self->chosen.length);
}

static void view_free(gpointer state)
{
    MemoryView *self = state;
    g_array_unref(self->regions);
    g_array_unref(self->formats);
    g_free(self);
}

GtkWidget *spu_memory_view_new(SpuSession *session)
{
    MemoryView *self = g_new0(MemoryView, 1);
    GtkBox *bar, *view = spu_debug_view_new(session, self, view_free, update, &bar);
    self->session = session;
    self->memo = spu_page_get_memo(spu_session_get_page(session));
    self->regions = g_array_new(FALSE, FALSE, sizeof(SpuByteRange));
    self->formats = g_array_new(FALSE, FALSE, sizeof(RangeFormat));
    gboolean in_main_memory = FALSE;
    const char *text = "";
    if (spu_memo_get(self->memo, MEMO_PLACE, "(bs)"))
        g_variant_get(spu_memo_get(self->memo, MEMO_PLACE, "(bs)"), "(b&s)", &in_main_memory, &text);

    self->space = spu_debug_add_space_choice(bar, G_CALLBACK(place_changed_cb), self);
    gtk_drop_down_set_selected(self->space, in_main_memory);
    self->entry = spu_debug_add_entry(bar, _("Address:length"), text, G_CALLBACK(place_changed_cb), self);
    self->format = spu_debug_add_format_choice(bar, G_CALLBACK(format_chosen_cb), self);
    self->watch = spu_debug_add_button(bar, _("Watch"), _("Pause When a Store or DMA Changes These Bytes"),
                                       G_CALLBACK(watch_cb), self);
    self->writer = spu_debug_add_button(bar, _("What Wrote This"), _("Go Back to What Last Changed These Bytes"),
                                        G_CALLBACK(go_to_writer), self);
    self->list = spu_row_list_new(_("Memory contents"), NULL, SPU_ROWS_OF_CODE, fill, self);
    g_signal_connect_swapped(self->list, "clicked", G_CALLBACK(clicked_cb), self);
    g_signal_connect_swapped(self->list, "activated", G_CALLBACK(activated_cb), self);
    gtk_box_append(view, GTK_WIDGET(self->list));
    update(self);
    return GTK_WIDGET(view);
}
