/* Proves the document's text equal to the saved file or a version, or finds inputs on which they differ. */
#pragma once
#include "app/run/session.h"

#include <adwaita.h>

/* The text must assemble. @versions (SpuVersion *) need not outlive the call. A counterexample runs in @session. */
void spu_prove_dialog_present(GtkWindow *parent, SpuSession *session, const GPtrArray *versions);
