/* What optimizing does to each function of a file, with a box to leave any of them out. */
#pragma once
#include "schedule/all.h"

#include <adwaita.h>

/* Signal: "toggled" () */
#define SPU_TYPE_FUNCTIONS_VIEW (spu_functions_view_get_type())
G_DECLARE_FINAL_TYPE(SpuFunctionsView, spu_functions_view, SPU, FUNCTIONS_VIEW, AdwBin)

/* @rows are SpuFunctionRow. Each function that has changed starts out chosen. */
void spu_functions_view_show(SpuFunctionsView *self, GArray *rows);
/* The names of those that are chosen; the caller frees them. *@are_all says whether none has been left out. */
GStrv spu_functions_view_list_chosen(SpuFunctionsView *self, bool *are_all);
