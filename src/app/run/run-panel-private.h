#pragma once
#include "app/run/overview.h"
#include "app/run/profile-view.h"
#include "app/run/run-panel.h"
#include "app/run/state-view.h"
#include "app/support/task.h"
#include "report/format.h"
#include "sim/stepper.h"

struct _SpuRunPanel {
    AdwBin parent_instance;
    SpuPage *page;
    SpuRecipe recipe;
    SpuTask *task;
    SpuTrial *trial;      /* the last that had a run; or NULL */
    SpuStepper *stepper;  /* NULL before the first step, and while a task has it */
    SpuRevision *stepped; /* what the stepper runs */
    SpuFormat export_format;

    GtkStack *screens, *views;
    GtkLabel *headline;
    GtkWidget *progress;
    SpuRunOverview *overview;
    SpuProfileView *functions, *loops, *lines;
    GtkTextView *output;
    SpuStateView *state;
};

/* run-panel.c */
/* Makes the panel fit its task, trial and stepper, and unfolds it for a task or a step. */
void spu_run_panel_update(SpuRunPanel *self);
void spu_run_panel_show_progress(gpointer self, double fraction, guint64 cycles);
/* Opens the dialog, with the errors in @problems. */
void spu_run_panel_ask(SpuRunPanel *self, const SpuMessages *problems);

/* stepping.c */
void spu_run_panel_seek(SpuRunPanel *self, guint64 cycle);
void spu_run_panel_stop_stepping(SpuRunPanel *self);
