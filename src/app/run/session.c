#include "app/run/session.h"

#include "app/support/task.h"
#include "app/support/wording.h"
#include "document/run-setup.h"
#include "sim/debug/places.h"

#define MOST_WAITING 16 /* journeys; a key that is held down must not run on long after */

/* What is carried to the worker thread and back. */
typedef struct {
    SpuJourney journey;
    SpuDebugger *debugger; /* NULL to start a run */
    SpuRevision *revision;
    SpuSetup setup;
    GPtrArray *breaks;
    SpuBaseline baseline;
    bool wants_trial;
    SpuMessages *messages;
    SpuPause *pause; /* NULL if it could not set out */
    SpuRunTrial *trial;
} Voyage;

struct _SpuSession {
    GObject parent_instance;
    SpuPage *page;
    SpuTask *task;
    GQueue waiting; /* SpuJourney */
    GBytes *saved;  /* the text as it was last saved; or NULL */
    SpuRunTrial *trial;
    bool steps_by_instructions, was_edited;

    SpuRevision *revision; /* that is being run; without it the rest is empty */
    SpuSetup setup;
    SpuDebugger *debugger; /* NULL while a task has it */
    SpuPause *pause, *previous;
    bool is_debugging, has_final_trial;
};

enum { CHANGED, MOVED, PROGRESS, PAUSED, FINISHED, WANTS_RESULTS, REFUSED, N_SIGNALS };
static guint signals[N_SIGNALS];

G_DEFINE_FINAL_TYPE(SpuSession, spu_session, G_TYPE_OBJECT)

static bool resolve_breaks(Voyage *self)
{
    g_autoptr(GArray) breakpoints = g_array_new(FALSE, FALSE, sizeof(SpuBreakpoint));
    g_autoptr(GArray) watchpoints = g_array_new(FALSE, FALSE, sizeof(SpuWatchpoint));
    const SpuProgram *program = spu_debugger_launch(self->debugger)->program;
    for (guint i = 0; i < self->breaks->len; i++)
        if (!spu_break_resolve(self->breaks->pdata[i], program, breakpoints, watchpoints, self->messages))
            return false;
    spu_debugger_set_traps(self->debugger, breakpoints, watchpoints);
    return true;
}

static void travel(gpointer data, const SpuJob *job)
{
    Voyage *self = data;
    if (!self->debugger) {
        g_autoptr(SpuLaunch) launch = spu_revision_launch(self->revision, &self->setup, self->messages);
        if (!launch)
            return;
        self->debugger = spu_debugger_new(launch, SPU_CHECKPOINT_BYTES);
    }
    if (!resolve_breaks(self))
        return;
    SpuJourney journey = self->journey;
    if (journey.course == SPU_GO_TO_ADDRESS)
        journey.target = spu_program_address_of_line(spu_debugger_launch(self->debugger)->program, journey.target);
    if (journey.course == SPU_GO_TO_ADDRESS && journey.target == SPU_NO_ADDRESS)
        journey.course = SPU_GO_INTO;
    spu_debugger_go(self->debugger, journey, job);
    bool is_interrupted = journey.course == SPU_GO_ON && spu_job_is_cancelled(job);
    if (self->wants_trial && (is_interrupted || spu_debugger_is_at_end(self->debugger)))
        self->trial =
            spu_run_trial_new(self->debugger, self->revision, &self->setup, &self->baseline, self->messages, job);
    self->pause = spu_pause_new(self->debugger);
}

static void voyage_free(gpointer data)
{
    Voyage *self = data;
    g_clear_pointer(&self->debugger, spu_debugger_free);
    spu_revision_unref(self->revision);
    spu_setup_clear(&self->setup);
    g_ptr_array_unref(self->breaks);
    g_bytes_unref(self->baseline.present);
    g_bytes_unref(self->baseline.saved);
    spu_revision_unref(self->baseline.opened);
    spu_messages_free(self->messages);
    g_clear_pointer(&self->pause, spu_pause_free);
    g_clear_pointer(&self->trial, spu_run_trial_free);
    g_free(self);
}

static void leave_the_stream(SpuSession *self)
{
    spu_page_set_stretch(self->page, NULL);
    spu_page_show_pause(self->page, 0);
}

static void forget_run(SpuSession *self)
{
    spu_task_abandon(&self->task);
    g_queue_clear_full(&self->waiting, g_free);
    g_clear_pointer(&self->revision, spu_revision_unref);
    spu_setup_clear(&self->setup);
    g_clear_pointer(&self->debugger, spu_debugger_free);
    g_clear_pointer(&self->pause, spu_pause_free);
    g_clear_pointer(&self->previous, spu_pause_free);
    self->is_debugging = self->has_final_trial = self->was_edited = false;
}

static void announce(SpuSession *self)
{
    g_signal_emit(self, signals[MOVED], 0);
    g_signal_emit(self, signals[CHANGED], 0);
}

void spu_session_stop(SpuSession *self)
{
    bool was_debugging = self->is_debugging;
    forget_run(self);
    announce(self);
    leave_the_stream(self);
    if (was_debugging)
        spu_page_notify(self->page, NULL);
}

static void enter_the_stream(SpuSession *self)
{
    const SpuPause *pause = self->pause;
    SpuTimeline *timeline = pause->outlook.timeline;
    SpuProgram *program = pause->launch->program;
    guint line = spu_places_own_line(program, spu_machine_address(pause->machine));
    g_autofree char *title = NULL;
    if (timeline->n_events)
        title = spu_text_new(N_("The run, from cycle %lld to %lld"), (long long)timeline->events[0].issue.cycle,
                             (long long)timeline->events[timeline->n_events - 1].issue.cycle);
    spu_page_set_stretch(self->page,
                         title ? &(SpuRunStretch){program, timeline, title, (gint32)timeline->n_events - 1} : NULL);
    spu_page_show_pause(self->page, line);
    if (line)
        spu_page_go_to_line(self->page, line);
    g_autoptr(SpuPhrase) why = spu_pause_explain(pause);
    bool has_failed = pause->is_at_end && !spu_status_is_success(spu_machine_status(pause->machine));
    spu_page_notify(self->page, &(SpuNotice){has_failed ? SPU_TONE_BAD : SPU_TONE_PLAIN, why, NULL, NULL});
}

static void refuse(SpuSession *self, const SpuMessages *messages)
{
    bool has_launch = self->debugger != NULL;
    g_queue_clear_full(&self->waiting, g_free);
    if (!self->pause)
        forget_run(self);
    g_signal_emit(self, signals[CHANGED], 0);
    if (!has_launch) {
        g_signal_emit(self, signals[REFUSED], 0, messages);
        return;
    }
    g_autoptr(SpuPhrase) text = spu_phrase_append(spu_phrase_new(N_("Mend or remove a breakpoint,")),
                                                  spu_phrase_copy(spu_messages_first_error(messages)->text));
    spu_page_notify(self->page, &(SpuNotice){SPU_TONE_BAD, text, _("Breakpoints"), "win.show-breakpoints"});
}

static void arrive(SpuSession *self, Voyage *voyage)
{
    SpuPause *oldest = self->previous;
    SpuRunTrial *old_trial = voyage->trial ? self->trial : NULL;
    bool has_trial = voyage->trial != NULL;
    self->previous = self->pause;
    self->pause = g_steal_pointer(&voyage->pause);
    self->is_debugging = voyage->journey.course != SPU_GO_ON || !self->pause->is_at_end;
    self->has_final_trial |= self->pause->is_at_end;
    if (has_trial)
        self->trial = g_steal_pointer(&voyage->trial);
    announce(self);
    if (self->is_debugging) {
        enter_the_stream(self);
    } else {
        leave_the_stream(self);
        spu_page_notify(self->page, NULL);
    }
    if (has_trial)
        g_signal_emit(self, signals[FINISHED], 0);
    g_signal_emit(self, signals[self->is_debugging ? PAUSED : WANTS_RESULTS], 0);
    if (voyage->journey.course >= SPU_GO_TO_REGISTER_WRITER && !self->pause->hit.kind)
        spu_page_toast(self->page, _("Nothing has written that since the run began"));
    g_clear_pointer(&oldest, spu_pause_free);
    g_clear_pointer(&old_trial, spu_run_trial_free);
}

static void go(SpuSession *self, SpuJourney journey);

static void done_cb(gpointer owner, gpointer data)
{
    SpuSession *self = owner;
    Voyage *voyage = data;
    self->debugger = g_steal_pointer(&voyage->debugger);
    if (voyage->pause)
        arrive(self, voyage);
    else
        refuse(self, voyage->messages);
    while (!self->task && self->waiting.length) {
        g_autofree SpuJourney *next = g_queue_pop_head(&self->waiting);
        GQueue rest = self->waiting;
        g_queue_init(&self->waiting);
        go(self, *next);
        self->waiting = rest;
    }
}

static void progress_cb(gpointer owner, double fraction, guint64 cycles)
{
    g_signal_emit(owner, signals[PROGRESS], 0, cycles);
}

static void set_out(SpuSession *self, SpuJourney journey)
{
    static const SpuTaskCalls calls = {travel, progress_cb, done_cb, voyage_free};
    SpuDocument *document = spu_page_get_document(self->page);
    journey.by_compiled_lines = spu_document_is_c(document) && !self->steps_by_instructions;
    Voyage *voyage = g_new(Voyage, 1);
    *voyage = (Voyage){
        .journey = journey,
        .debugger = g_steal_pointer(&self->debugger),
        .revision = spu_revision_ref(self->revision),
        .setup = spu_setup_copy(&self->setup),
        .breaks = spu_break_list_copy(spu_page_get_breaks(self->page)),
        .baseline = {g_bytes_ref(spu_document_get_built_source(document)),
                     self->saved ? g_bytes_ref(self->saved) : NULL,
                     spu_revision_ref(spu_document_get_opening_revision(document))},
        .wants_trial = !self->has_final_trial,
        .messages = spu_messages_new(),
    };
    spu_task_start(&self->task, &calls, self, voyage);
    g_signal_emit(self, signals[CHANGED], 0);
}

static void start(SpuSession *self, const SpuSetup *setup, SpuCourse course, guint64 target)
{
    spu_session_stop(self);
    self->revision = spu_revision_ref(spu_document_get_revision(spu_page_get_document(self->page)));
    self->setup = setup ? spu_setup_copy(setup) : spu_run_setup_recall(spu_page_get_memo(self->page));
    self->is_debugging = course != SPU_GO_ON;
    bool is_step = course == SPU_GO_INTO || course == SPU_GO_OVER || course == SPU_GO_OUT;
    set_out(self, (SpuJourney){.course = is_step ? SPU_GO_TO_INSTRUCTION : course, .target = is_step ? 0 : target});
}

void spu_session_restart(SpuSession *self, const SpuSetup *setup)
{
    start(self, setup, SPU_GO_ON, 0);
}

static void go(SpuSession *self, SpuJourney journey)
{
    SpuCourse course = journey.course;
    bool is_forward = course < SPU_GO_BACK, is_over = self->pause && self->pause->is_at_end;
    if (self->task) {
        if (self->waiting.length < MOST_WAITING)
            g_queue_push_tail(&self->waiting, g_memdup2(&journey, sizeof journey));
    } else if (is_over && is_forward && self->is_debugging && course != SPU_GO_ON) {
        spu_page_toast(self->page, _("The run has ended"));
    } else if (self->pause && !(is_over && is_forward)) {
        set_out(self, journey);
    } else if (is_forward || course == SPU_GO_TO_CYCLE) {
        start(self, NULL, course, journey.target);
    }
}

void spu_session_go(SpuSession *self, SpuCourse course, guint64 target)
{
    go(self, (SpuJourney){.course = course, .target = target});
}

void spu_session_go_to_writer(SpuSession *self, SpuCourse course, guint64 address, guint32 length)
{
    go(self, (SpuJourney){.course = course, .target = address, .length = length});
}

void spu_session_interrupt(SpuSession *self)
{
    g_queue_clear_full(&self->waiting, g_free);
    spu_task_cancel(self->task);
}

void spu_session_set_steps_by_instructions(SpuSession *self, bool by_instructions)
{
    self->steps_by_instructions = by_instructions;
}

void spu_session_note_saved(SpuSession *self)
{
    g_bytes_unref(self->saved);
    self->saved = g_bytes_ref(spu_document_get_saved(spu_page_get_document(self->page)));
}

SpuPage *spu_session_get_page(SpuSession *self)
{
    return self->page;
}

bool spu_session_is_busy(SpuSession *self)
{
    return self->task != NULL;
}

bool spu_session_is_debugging(SpuSession *self)
{
    return self->is_debugging;
}

bool spu_session_was_edited(SpuSession *self)
{
    return self->was_edited;
}

const SpuPause *spu_session_get_pause(SpuSession *self)
{
    return self->pause;
}

const SpuPause *spu_session_get_previous_pause(SpuSession *self)
{
    return self->previous ? self->previous : self->pause;
}

const SpuRunTrial *spu_session_get_trial(SpuSession *self)
{
    return self->trial;
}

static void end_by_edit(SpuSession *self)
{
    if (!self->revision)
        return;
    forget_run(self);
    self->was_edited = true;
    announce(self);
    spu_page_show_pause(self->page, 0);
}

/* An included file or the processor may change while the text does not. */
static void revision_changed_cb(SpuSession *self)
{
    const SpuRevision *now = spu_document_get_revision(spu_page_get_document(self->page));
    if (self->revision &&
        (now->object != self->revision->object || now->analysis->model.cpu != self->revision->analysis->model.cpu)) {
        end_by_edit(self);
        leave_the_stream(self);
        spu_page_notify(self->page, NULL);
    }
}

SpuSession *spu_session_new(SpuPage *page)
{
    SpuSession *self = g_object_new(SPU_TYPE_SESSION, NULL);
    self->page = g_object_ref(page);
    g_signal_connect_object(spu_page_get_document(page), "spliced", G_CALLBACK(end_by_edit), self, G_CONNECT_SWAPPED);
    spu_document_watch(spu_page_get_document(page), self, G_CALLBACK(revision_changed_cb), "revision", NULL);
    return self;
}

static void spu_session_finalize(GObject *object)
{
    SpuSession *self = SPU_SESSION(object);
    forget_run(self);
    g_clear_pointer(&self->trial, spu_run_trial_free);
    g_bytes_unref(self->saved);
    g_object_unref(self->page);
    G_OBJECT_CLASS(spu_session_parent_class)->finalize(object);
}

static guint new_signal(const char *name, GType argument)
{
    return g_signal_new(name, SPU_TYPE_SESSION, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE,
                        argument != G_TYPE_NONE, argument);
}

static void spu_session_class_init(SpuSessionClass *class)
{
    G_OBJECT_CLASS(class)->finalize = spu_session_finalize;
    signals[CHANGED] = new_signal("changed", G_TYPE_NONE);
    signals[MOVED] = new_signal("moved", G_TYPE_NONE);
    signals[PROGRESS] = new_signal("progress", G_TYPE_UINT64);
    signals[PAUSED] = new_signal("paused", G_TYPE_NONE);
    signals[FINISHED] = new_signal("finished", G_TYPE_NONE);
    signals[WANTS_RESULTS] = new_signal("wants-results", G_TYPE_NONE);
    signals[REFUSED] = new_signal("refused", G_TYPE_POINTER);
}

static void spu_session_init(SpuSession *self)
{
}
