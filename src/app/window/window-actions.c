/* Every command of the window: its name, keys, handler, and what it needs in order to be enabled. */
#include "app/window/window-private.h"

#include "app/optimize/optimize-dialog.h"
#include "app/outline/trail.h"
#include "app/prove/prove-dialog.h"
#include "app/support/settings.h"
#include "app/tab/debugging.h"
#include "app/tab/editing.h"
#include "app/tab/exporting.h"
#include "app/tab/navigating.h"
#include "app/tab/saving.h"

typedef enum {
    TAB = 1 << 0,
    DIAGRAM = 1 << 1, /* some text has assembled, and the diagram shows the selection */
    CODE = 1 << 2,    /* the present text assembles */
    ERRORS = 1 << 3,
    LOOP = 1 << 4,
    PICK = 1 << 5, /* in the selection's diagram of the present text; so are the next three */
    NOP = 1 << 6,
    CALL = 1 << 7,
    BRANCH = 1 << 8,
    LINE = 1 << 9, /* a pick, also while a stretch is shown */
    UNDO = 1 << 10,
    REDO = 1 << 11,
    BINARY = 1 << 12,
    STRETCH = 1 << 13,
    CONFLICT = 1 << 14,
    VERSIONS = 1 << 15,
    TICK = 1 << 26,     /* a version is ticked */
    SESSION = 1 << 27,  /* a run is under way, paused or at its end */
    BUSY = 1 << 28,     /* it is under way */
    ASSEMBLY = 1 << 24, /* the text that is edited is; or else it is C */
    C_TEXT = 1 << 25,
    PAIR = 1 << 16, /* of ticked versions */
    BACK = 1 << 26,
    FORWARD = 1 << 27,
    OF_PRESENT_TEXT = DIAGRAM | CODE | ERRORS | PICK | NOP | CALL | BRANCH | LINE, /* these wait for a build */
} Needs;

/* One of the handlers is set. @with_value takes a parameter of @type. */
typedef struct {
    const char *name;
    Needs needs;
    const char *keys; /* accelerators, with spaces between */
    void (*on_tab)(SpuTab *tab);
    void (*on_window)(SpuWindow *self);
    void (*with_value)(SpuWindow *self, GVariant *value);
    const char *type;
    GVariant *(*state)(SpuWindow *self);
} Command;

static SpuDocument *document_of(SpuWindow *self)
{
    return self->front ? spu_tab_get_document(self->front) : NULL;
}

static void open_recent(SpuWindow *self, GVariant *path)
{
    g_autoptr(GFile) file = g_file_new_for_path(g_variant_get_bytestring(path));
    spu_window_open_file(self, file);
}

static void open_example(SpuWindow *self, GVariant *name)
{
    spu_window_open_example(self, g_variant_get_string(name, NULL));
}

static void close_tab(SpuWindow *self)
{
    adw_tab_view_close_page(self->tabs, adw_tab_view_get_selected_page(self->tabs));
}

static void export_as(SpuWindow *self, GVariant *format)
{
    spu_tab_export(self->front, g_variant_get_string(format, NULL));
}

static void reload(SpuTab *tab)
{
    spu_storage_reload(spu_tab_get_storage(tab));
}

static void keep_edits(SpuTab *tab)
{
    spu_storage_keep_edits(spu_tab_get_storage(tab));
}

static void new_file(SpuWindow *self)
{
    spu_window_new_file(self, "");
}

static void new_from_template(SpuWindow *self, GVariant *name)
{
    spu_window_new_file(self, g_variant_get_string(name, NULL));
}

static void find(SpuWindow *self)
{
    spu_window_show_source(self, true);
    spu_source_pane_find(spu_tab_get_source_pane(self->front), false);
}

static void replace(SpuWindow *self)
{
    spu_window_show_source(self, true);
    spu_source_pane_find(spu_tab_get_source_pane(self->front), true);
}

static void rename_label(SpuWindow *self)
{
    spu_window_show_source(self, true);
    spu_source_pane_rename_label(spu_tab_get_source_pane(self->front));
}

static void switch_pane(SpuWindow *self)
{
    GtkWidget *source = GTK_WIDGET(spu_tab_get_source_pane(self->front));
    if (gtk_widget_get_state_flags(GTK_WIDGET(spu_tab_get_canvas(self->front))) & GTK_STATE_FLAG_FOCUS_WITHIN) {
        spu_window_show_source(self, true);
        gtk_widget_grab_focus(source);
    } else {
        spu_tab_focus_diagram(self->front);
    }
}

static void show_instruction(SpuWindow *self, GVariant *address)
{
    spu_trail_go_to(spu_trail_of(spu_tab_get_page(self->front)), g_variant_get_uint32(address));
    spu_tab_focus_diagram(self->front);
}

static void zoom_in(SpuWindow *self)
{
    spu_canvas_zoom(1);
}

static void zoom_out(SpuWindow *self)
{
    spu_canvas_zoom(-1);
}

static void zoom_normal(SpuWindow *self)
{
    spu_canvas_zoom(0);
}

static GVariant *view_state(SpuWindow *self)
{
    SpuDocument *document = document_of(self);
    const SpuSelection *selection = document ? spu_document_get_selection(document) : NULL;
    bool is_steady = selection && selection->loop && spu_document_get_view(document) == SPU_VIEW_STEADY;
    return g_variant_new_string(is_steady ? "steady" : "straight");
}

static void set_view(SpuWindow *self, GVariant *name)
{
    bool is_steady = g_str_equal(g_variant_get_string(name, NULL), "steady");
    spu_document_set_view(document_of(self), is_steady ? SPU_VIEW_STEADY : SPU_VIEW_STRAIGHT);
    g_settings_set_enum(spu_settings(), "view", spu_document_get_view(document_of(self)));
}

static GVariant *cpu_state(SpuWindow *self)
{
    return g_variant_new_string((self->front ? spu_document_get_cpu(document_of(self)) : &spu_cpu_cell)->name);
}

static void set_cpu(SpuWindow *self, GVariant *name)
{
    const SpuCpu *cpu = spu_cpu_find(g_variant_get_string(name, NULL));
    if (!cpu)
        return;
    spu_document_set_cpu(document_of(self), cpu);
    g_settings_set_string(spu_settings(), "cpu", cpu->name);
}

static GVariant *no_alias_state(SpuWindow *self)
{
    return g_variant_new_boolean(self->front && spu_document_get_promises(document_of(self))->no_alias);
}

static void toggle_no_alias(SpuWindow *self)
{
    SpuPromises promises = *spu_document_get_promises(document_of(self));
    promises.no_alias = !promises.no_alias;
    spu_document_set_promises(document_of(self), &promises);
}

static GVariant *source_state(SpuWindow *self)
{
    return g_variant_new_boolean(spu_window_shows_source(self));
}

static void toggle_source(SpuWindow *self)
{
    spu_window_show_source(self, !spu_window_shows_source(self));
}

static void prove(SpuWindow *self)
{
    spu_prove_dialog_present(GTK_WINDOW(self), spu_tab_get_session(self->front),
                             spu_versions_panel_get_versions(self->versions));
}

static void optimize(SpuWindow *self)
{
    const SpuRunTrial *trial = spu_session_get_trial(spu_tab_get_session(self->front));
    spu_optimize_dialog_present(GTK_WINDOW(self), spu_tab_get_page(self->front), trial ? trial->run->profile : NULL);
}

static void set_up_run(SpuTab *tab)
{
    spu_run_panel_set_up(spu_tab_get_run_panel(tab));
}

static void go_to_cycle(SpuWindow *self, GVariant *cycle)
{
    spu_session_go(spu_tab_get_session(self->front), SPU_GO_TO_CYCLE, g_variant_get_uint64(cycle));
}

static void show_debugger(SpuWindow *self)
{
    spu_window_show_panel(self, "debug");
}

static void show_breakpoints(SpuWindow *self)
{
    show_debugger(self);
    spu_debug_panel_show_breakpoints(spu_tab_get_debug_panel(self->front));
}

static void show_run(SpuWindow *self)
{
    spu_window_show_panel(self, "run");
}

static void hide_panel(SpuWindow *self)
{
    spu_window_show_panel(self, NULL);
}

static GVariant *run_state(SpuWindow *self)
{
    return g_variant_new_boolean(spu_window_shows_panel(self, "run"));
}

static void toggle_run(SpuWindow *self)
{
    spu_window_show_panel(self, spu_window_shows_panel(self, "run") ? NULL : "run");
}

static GVariant *versions_state(SpuWindow *self)
{
    return g_variant_new_boolean(spu_window_shows_panel(self, "versions"));
}

static void toggle_versions(SpuWindow *self)
{
    spu_window_show_panel(self, spu_window_shows_panel(self, "versions") ? NULL : "versions");
}

static void add_snapshot(SpuWindow *self)
{
    spu_window_show_panel(self, "versions");
    spu_versions_panel_add_snapshot(self->versions);
}

static void add_versions(SpuWindow *self)
{
    spu_window_show_panel(self, "versions");
    spu_versions_panel_add_files(self->versions);
}

static void show_differences(SpuWindow *self)
{
    spu_versions_panel_show_differences(self->versions);
}

static void show_side_by_side(SpuWindow *self)
{
    spu_versions_panel_show_pair(self->versions);
}

static void run_versions(SpuWindow *self)
{
    spu_window_show_panel(self, "versions");
    spu_versions_panel_run_all(self->versions);
}

static void export_versions(SpuWindow *self, GVariant *format)
{
    spu_versions_panel_export(self->versions, g_variant_get_string(format, NULL));
}

/* The keys that work only in the diagram are in canvas-keys.c. */
static const Command commands[] = {
    {"new", 0, "<Control>n", .on_window = new_file},
    {"new-from-template", 0, .with_value = new_from_template, .type = "s"},
    {"open", 0, "<Control>o", .on_window = spu_window_choose_files},
    {"show-recent", 0, "<Control>h", .on_window = spu_window_show_recent},
    {"open-dump", 0, .on_window = spu_window_choose_dump},
    {"open-recent", 0, .with_value = open_recent, .type = "ay"},
    {"open-example", 0, .with_value = open_example, .type = "s"},
    {"paste-new", 0, "<Control><Shift>v", .on_window = spu_window_paste},
    {"close", TAB, "<Control>w", .on_window = close_tab},
    {"save", TAB, "<Control>s", .on_tab = spu_tab_save},
    {"save-as", TAB, "<Control><Shift>s", .on_tab = spu_tab_save_as},
    {"save-patched", CODE | BINARY, .on_tab = spu_tab_save_patched},
    {"reload", CONFLICT, .on_tab = reload},
    {"keep-edits", CONFLICT, .on_tab = keep_edits},
    {"export", DIAGRAM, .with_value = export_as, .type = "s"},
    {"copy-picture", DIAGRAM, "<Control><Shift>c", .on_tab = spu_tab_copy_picture},
    {"copy-text", DIAGRAM, .on_tab = spu_tab_copy_text},

    {"undo", UNDO, "<Control>z", .on_tab = spu_tab_undo},
    {"cancel-edit", TAB, .on_tab = spu_tab_cancel_edit},
    {"redo", REDO, "<Control><Shift>z <Control>y", .on_tab = spu_tab_redo},
    {"move-up", PICK | ASSEMBLY, "<Alt>Up", .on_tab = spu_tab_move_up},
    {"move-down", PICK | ASSEMBLY, "<Alt>Down", .on_tab = spu_tab_move_down},
    {"move-up-literally", PICK | ASSEMBLY, "<Alt><Shift>Up", .on_tab = spu_tab_move_up_literally},
    {"move-down-literally", PICK | ASSEMBLY, "<Alt><Shift>Down", .on_tab = spu_tab_move_down_literally},
    {"insert-nop", PICK | ASSEMBLY, .on_tab = spu_tab_insert_nop},
    {"insert-lnop", PICK | ASSEMBLY, .on_tab = spu_tab_insert_lnop},
    {"delete-nop", NOP | ASSEMBLY, .on_tab = spu_tab_delete_nop},
    {"repad", CODE | ASSEMBLY, "<Control>p", .on_tab = spu_tab_repad},
    {"expand-call", CALL | ASSEMBLY, .on_tab = spu_tab_expand_call},
    {"note-pixels", CODE | ASSEMBLY, .on_tab = spu_tab_note_pixels},
    {"mark-code", CODE | BINARY, .on_tab = spu_tab_mark_code},
    {"mark-data", CODE | BINARY, .on_tab = spu_tab_mark_data},
    {"edit-assembly", CODE | C_TEXT, .on_tab = spu_tab_edit_assembly},
    {"promise-no-alias", TAB, .on_tab = spu_tab_promise_no_alias},
    {"no-alias", TAB, "<Control><Shift>n", .on_window = toggle_no_alias, .state = no_alias_state},
    {"cpu", TAB, .with_value = set_cpu, .type = "s", .state = cpu_state},

    {"view", LOOP, .with_value = set_view, .type = "s", .state = view_state},
    {"switch-view", LOOP, "<Control>i", .on_tab = spu_tab_switch_view},
    {"flip-branch", BRANCH, .on_tab = spu_tab_flip_branch},
    {"fold-call", CALL, .on_tab = spu_tab_fold_call},
    {"zoom-in", TAB, "<Control>plus <Control>equal <Control>KP_Add", .on_window = zoom_in},
    {"zoom-out", TAB, "<Control>minus <Control>KP_Subtract", .on_window = zoom_out},
    {"zoom-normal", TAB, "<Control>0", .on_window = zoom_normal},
    {"source", TAB, "F9", .on_window = toggle_source, .state = source_state},
    {"switch-pane", TAB, "F6", .on_window = switch_pane},
    {"find", TAB, "<Control>f", .on_window = find},
    {"replace", TAB, "<Control><Alt>f", .on_window = replace},
    {"rename-label", CODE | ASSEMBLY, "F2", .on_window = rename_label},
    {"go-to", TAB, "<Control>l", .on_tab = spu_tab_go_to},
    {"follow", PICK, .on_tab = spu_tab_follow},
    {"go-back", BACK, "<Alt>Left", .on_tab = spu_tab_go_back},
    {"go-forward", FORWARD, "<Alt>Right", .on_tab = spu_tab_go_forward},
    {"graph", DIAGRAM, "<Control>u", .on_tab = spu_tab_toggle_graph},
    {"filter-outline", DIAGRAM, "<Control><Shift>p", .on_tab = spu_tab_filter_outline},
    {"name-place", CODE | BINARY, "<Control>semicolon", .on_tab = spu_tab_name_place},
    {"edit-line", PICK, .on_tab = spu_tab_edit_line},
    {"first-error", ERRORS, "F8", .on_tab = spu_tab_go_to_first_error},
    {"next-stall", DIAGRAM, "<Control>j", .on_tab = spu_tab_go_to_next_stall},
    {"next-loop", DIAGRAM, "<Control>bracketright", .on_tab = spu_tab_select_next},
    {"previous-loop", DIAGRAM, "<Control>bracketleft", .on_tab = spu_tab_select_previous},
    {"select-lines", CODE, "<Control><Shift>l", .on_tab = spu_tab_select_lines},
    {"show-instruction", CODE, .with_value = show_instruction, .type = "u"},

    {"optimize", CODE, "<Control><Shift>o", .on_window = optimize},
    {"prove", CODE, "<Control><Shift>k", .on_window = prove},
    {"set-up-run", CODE, "<Control>r", .on_tab = set_up_run},
    {"run", CODE, "F5", .on_tab = spu_tab_run},
    {"repeat-run", CODE, "<Control>F5", .on_tab = spu_tab_restart},
    {"pause", BUSY, .on_tab = spu_tab_pause},
    {"stop", SESSION, "<Control><Shift>F5", .on_tab = spu_tab_stop},
    {"step", CODE, "F7", .on_tab = spu_tab_step_into},
    {"step-over", CODE, "F11", .on_tab = spu_tab_step_over},
    {"step-out", SESSION, "<Shift>F11", .on_tab = spu_tab_step_out},
    {"step-back", SESSION, "<Shift>F7", .on_tab = spu_tab_step_back},
    {"continue-back", SESSION, "<Shift>F5", .on_tab = spu_tab_continue_back},
    {"run-to-line", LINE, "F4", .on_tab = spu_tab_run_to_line},
    {"go-to-cycle", CODE, .with_value = go_to_cycle, .type = "t"},
    {"toggle-breakpoint", CODE, "F12", .on_tab = spu_tab_toggle_breakpoint},
    {"show-debugger", TAB, .on_window = show_debugger},
    {"show-breakpoints", TAB, "<Shift>F12", .on_window = show_breakpoints},
    {"leave-stretch", STRETCH, .on_tab = spu_tab_leave_stretch},
    {"show-run", TAB, .on_window = show_run},
    {"hide-panel", TAB, .on_window = hide_panel},
    {"run-panel", TAB, "<Control><Shift>r", .on_window = toggle_run, .state = run_state},
    {"versions-panel", TAB, "<Control>b", .on_window = toggle_versions, .state = versions_state},
    {"add-snapshot", CODE, "<Control>d", .on_window = add_snapshot},
    {"add-versions", TAB, "<Control><Shift>d", .on_window = add_versions},
    {"side-by-side", TAB | PAIR, .on_window = show_side_by_side},
    {"differences", TAB | TICK, .on_window = show_differences},
    {"run-versions", TAB | VERSIONS, .on_window = run_versions},
    {"export-versions", TAB | VERSIONS, .with_value = export_versions, .type = "s"},
};

static Needs what_pick_offers(const SpuProgram *program, guint32 address)
{
    const SpuInsn *insn = spu_program_insn(program, address);
    const SpuStatement *statement = spu_program_statement(program, address);
    bool is_choice = insn->flags & SPU_IS_BRANCH && insn->flags & SPU_IS_CONDITIONAL;
    return PICK | (spu_insn_is_nop(insn) || insn->op == SPU_OP_HBRP ? NOP : 0) | (is_choice ? BRANCH : 0) |
           (statement && statement->parent != SPU_NONE ? CALL : 0);
}

static Needs what_tab_offers(SpuTab *tab)
{
    SpuDocument *document = spu_tab_get_document(tab);
    const SpuSelection *selection = spu_document_get_selection(document);
    guint32 cursor = spu_page_get_pick(spu_tab_get_page(tab)).cursor;
    bool is_building = spu_document_get_state(document) == SPU_DOCUMENT_BUILDING;
    bool is_current = selection && !spu_document_has_errors(document);
    bool has_stretch = spu_page_get_stretch(spu_tab_get_page(tab)) != NULL;
    Needs offers =
        TAB | (is_current || is_building ? CODE : 0) | (is_current ? 0 : ERRORS) | (has_stretch ? STRETCH : 0);
    offers |= (spu_document_can_undo(document) || spu_page_is_proving(spu_tab_get_page(tab)) ? UNDO : 0) |
              (spu_document_can_redo(document) ? REDO : 0);
    offers |= spu_session_get_pause(spu_tab_get_session(tab)) ? SESSION : 0;
    offers |= spu_session_is_busy(spu_tab_get_session(tab)) ? SESSION | BUSY : 0;
    offers |= spu_document_needs_path(document) ? BINARY : 0;
    offers |= spu_document_is_c(document) ? C_TEXT : ASSEMBLY;
    const SpuTrail *trail = spu_trail_of(spu_tab_get_page(tab));
    offers |= (spu_trail_can_step(trail, -1) ? BACK : 0) | (spu_trail_can_step(trail, 1) ? FORWARD : 0);
    offers |= spu_storage_has_conflict(spu_tab_get_storage(tab)) ? CONFLICT : 0;
    if (selection && !has_stretch)
        offers |= DIAGRAM | (selection->loop ? LOOP : 0);
    if (is_current && cursor != SPU_NO_ADDRESS)
        offers |= LINE | (has_stretch ? 0 : what_pick_offers(spu_document_get_revision(document)->program, cursor));
    return offers;
}

void spu_window_update_actions(SpuWindow *self)
{
    Needs offers = self->front ? what_tab_offers(self->front) : 0;
    offers |= spu_versions_panel_has_rows(self->versions) ? VERSIONS : 0;
    offers |= spu_versions_panel_has_tick(self->versions) ? TICK : 0;
    offers |= spu_versions_panel_has_pair(self->versions) ? PAIR : 0;
    for (const Command *command = commands; command < commands + G_N_ELEMENTS(commands); command++) {
        GSimpleAction *action = G_SIMPLE_ACTION(g_action_map_lookup_action(G_ACTION_MAP(self), command->name));
        g_simple_action_set_enabled(action, (command->needs & ~offers) == 0);
        if (command->state)
            g_simple_action_set_state(action, command->state(self));
    }
}

static bool is_building(SpuWindow *self)
{
    return self->front && (spu_document_get_state(document_of(self)) == SPU_DOCUMENT_BUILDING ||
                           spu_page_is_proving(spu_tab_get_page(self->front)));
}

/* A command that no longer applies is disabled by now, and does nothing. */
static void resume_cb(gpointer data)
{
    SpuWindow *self = data;
    while (!is_building(self) && self->commands.length) {
        g_autoptr(GVariant) command = g_queue_pop_head(&self->commands);
        g_autoptr(GVariant) value = NULL;
        const char *name;
        g_variant_get(command, "(&smv)", &name, &value);
        g_action_group_activate_action(G_ACTION_GROUP(self), name, value);
    }
}

void spu_window_resume_commands(SpuWindow *self)
{
    if (self->commands.length)
        spu_soon(&self->resuming, resume_cb, self);
}

void spu_window_drop_commands(SpuWindow *self)
{
    spu_soon_cancel(&self->resuming);
    g_queue_clear_full(&self->commands, (GDestroyNotify)g_variant_unref);
}

static void activate_cb(GAction *action, GVariant *value, SpuWindow *self)
{
    const Command *command = g_object_get_data(G_OBJECT(action), "command");
    if (command->needs & OF_PRESENT_TEXT && is_building(self))
        g_queue_push_tail(&self->commands, g_variant_ref_sink(g_variant_new("(smv)", command->name, value)));
    else if (command->on_tab)
        command->on_tab(self->front);
    else if (command->on_window)
        command->on_window(self);
    else
        command->with_value(self, value);
}

static void set_keys(GtkApplication *application, const char *name, const char *keys)
{
    if (!keys)
        return;
    g_autofree char *action = g_strconcat("win.", name, NULL);
    g_auto(GStrv) accelerators = g_strsplit(keys, " ", -1);
    gtk_application_set_accels_for_action(application, action, (const char *const *)accelerators);
}

static void add_switch(SpuWindow *self, const char *preference, const char *keys)
{
    g_autoptr(GAction) action = g_settings_create_action(spu_settings(), preference);
    g_action_map_add_action(G_ACTION_MAP(self), action);
    set_keys(gtk_window_get_application(GTK_WINDOW(self)), preference, keys);
}

void spu_window_add_actions(SpuWindow *self, GtkApplication *application)
{
    for (const Command *command = commands; command < commands + G_N_ELEMENTS(commands); command++) {
        const GVariantType *type = command->type ? G_VARIANT_TYPE(command->type) : NULL;
        g_autoptr(GSimpleAction) action = command->state
                                              ? g_simple_action_new_stateful(command->name, type, command->state(self))
                                              : g_simple_action_new(command->name, type);
        g_object_set_data(G_OBJECT(action), "command", (gpointer)command);
        g_signal_connect(action, "activate", G_CALLBACK(activate_cb), self);
        g_action_map_add_action(G_ACTION_MAP(self), G_ACTION(action));
        set_keys(application, command->name, command->keys);
    }
    set_keys(application, "export::png", "<Control>e");
    set_keys(application, "export::csv", "<Control><Shift>e");
    set_keys(application, "cpu::cell", "<Control>1");
    set_keys(application, "cpu::edp", "<Control>2");
    add_switch(self, "timeline", "<Control>t");
    add_switch(self, "critical-path", "<Control>k");
    add_switch(self, "addresses", "<Control><Shift>h");
    add_switch(self, "compiled-lines", "<Control><Shift>f");
    add_switch(self, "fold-calls", "<Control>m");
}
