/* Pausing a run: the diagram shows the instructions that led there, and the panel the machine's state. */
#include "app/run/run-panel-private.h"

#include "app/support/wording.h"

typedef struct {
    SpuStepper *stepper;
    guint32 address; /* or SPU_NO_ADDRESS for @cycle */
    guint64 cycle;
} Journey;

void spu_run_panel_stop_stepping(SpuRunPanel *self)
{
    spu_task_abandon(&self->task);
    g_clear_pointer(&self->stepper, spu_stepper_free);
    g_clear_pointer(&self->stepped, spu_revision_unref);
    spu_page_set_stretch(self->page, NULL);
    spu_page_notify(self->page, NULL);
    spu_run_overview_mark(self->overview, -1);
}

/* Makes sure of a stepper for the present text, which is at the start if it is new or had ended. */
static bool prepare(SpuRunPanel *self)
{
    SpuRevision *revision = spu_document_get_revision(spu_page_get_document(self->page));
    if (self->stepper && self->stepped == revision &&
        spu_machine_status(spu_stepper_machine(self->stepper)) < SPU_STATUS_WAITING)
        return true;
    spu_run_panel_stop_stepping(self);
    g_autoptr(SpuMessages) messages = spu_messages_new();
    g_autoptr(SpuLaunch) launch = self->trial && self->trial->revision == revision
                                      ? spu_launch_ref(self->trial->run->launch)
                                      : spu_recipe_launch(&self->recipe, revision, messages);
    if (!launch) {
        spu_run_panel_ask(self, messages);
        return false;
    }
    self->stepper = spu_stepper_new(launch);
    self->stepped = spu_revision_ref(revision);
    spu_state_view_show(self->state, spu_stepper_machine(self->stepper), false);
    return true;
}

static void show_pause(SpuRunPanel *self)
{
    const SpuMachine *machine = spu_stepper_machine(self->stepper);
    g_autoptr(SpuTimeline) timeline = spu_stepper_stretch(self->stepper);
    spu_run_panel_update(self);
    spu_state_view_show(self->state, machine, true);
    spu_run_overview_mark(self->overview, (gint64)spu_machine_cycles(machine) - 1);
    /* The text may have been edited while the task ran. */
    if (timeline->n_events && self->stepped == spu_document_get_revision(spu_page_get_document(self->page))) {
        const SpuEvent *last = &timeline->events[timeline->n_events - 1];
        g_autofree char *title = spu_text_new(N_("The run, from cycle %lld to %lld"),
                                              (long long)timeline->events[0].issue.cycle, (long long)last->issue.cycle);
        SpuProgram *program = spu_machine_program(machine);
        SpuPosition position = spu_program_position(program, last->step.address);
        spu_page_set_stretch(self->page, &(SpuStretch){program, timeline, title, (gint32)timeline->n_events - 1});
        if (position.line && g_strcmp0(position.file, program->files->pdata[0]) == 0)
            spu_page_go_to_line(self->page, position.line);
        g_autoptr(SpuPhrase) hint =
            spu_phrase_new(N_("These instructions have been executed. F7 steps, and F4 runs to the picked line."));
        spu_page_notify(self->page, &(SpuNotice){SPU_TONE_PLAIN, hint, NULL, NULL});
    }
}

void spu_run_panel_step(SpuRunPanel *self)
{
    if (self->task || !prepare(self))
        return;
    spu_stepper_step(self->stepper);
    show_pause(self);
    gtk_stack_set_visible_child(self->views, GTK_WIDGET(self->state));
}

static void travel(gpointer data, const SpuJob *job)
{
    Journey *journey = data;
    if (journey->address == SPU_NO_ADDRESS)
        spu_stepper_seek(journey->stepper, journey->cycle, job);
    else
        spu_stepper_run_through(journey->stepper, journey->address, job);
}

static void arrived_cb(gpointer owner, gpointer data)
{
    SpuRunPanel *self = owner;
    Journey *journey = data;
    self->stepper = g_steal_pointer(&journey->stepper);
    show_pause(self);
    if (journey->address != SPU_NO_ADDRESS)
        gtk_stack_set_visible_child(self->views, GTK_WIDGET(self->state));
}

static void journey_free(gpointer data)
{
    g_clear_pointer(&((Journey *)data)->stepper, spu_stepper_free);
    g_free(data);
}

static void set_out(SpuRunPanel *self, guint32 address, guint64 cycle)
{
    static const SpuTaskCalls calls = {travel, spu_run_panel_show_progress, arrived_cb, journey_free};
    Journey journey = {g_steal_pointer(&self->stepper), address, cycle};
    spu_task_start(&self->task, &calls, self, g_memdup2(&journey, sizeof journey));
    spu_run_panel_update(self);
}

void spu_run_panel_seek(SpuRunPanel *self, guint64 cycle)
{
    if (prepare(self))
        set_out(self, SPU_NO_ADDRESS, cycle);
}

void spu_run_panel_run_to_line(SpuRunPanel *self)
{
    const SpuRevision *revision = spu_document_get_revision(spu_page_get_document(self->page));
    guint line = spu_program_line(revision->program, spu_page_get_pick(self->page).cursor);
    if (prepare(self))
        set_out(self, spu_program_address_of_line(spu_machine_program(spu_stepper_machine(self->stepper)), line), 0);
}
