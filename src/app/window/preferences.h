/* The preferences window. */
#pragma once
#include <adwaita.h>

void spu_preferences_present(GtkWindow *parent);
