/* Optimizing the selection of a document. */
#pragma once
#include "app/page.h"

#include <adwaita.h>

/* The window calls this only while the text assembles. */
void spu_optimize_dialog_present(GtkWindow *parent, SpuPage *page);
