/* Writes a report on another thread. One that takes more than a moment shows its progress, with a Cancel button. */
#pragma once
#include "report/analyze.h"

#include <adwaita.h>

/* @png is NULL unless @path is. Not called after Cancel or a failure, which has been shown by then. */
typedef void (*SpuExportCallback)(GtkWidget *owner, const char *path, GBytes *png, const SpuMessages *messages);

/* Copies @report. A NULL @path asks for one PNG in memory. @failure heads the list of errors. */
void spu_export_start(GtkWidget *owner, const SpuReport *report, SpuFormat format, const char *path,
                      const char *failure, SpuExportCallback done);
