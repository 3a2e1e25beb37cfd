/* Pictures as files. The window and the command line both export through here. */
#pragma once
#include "analysis/figures.h"
#include "base/job.h"
#include "render/diagram.h"

typedef enum { SPU_PICTURE_PNG, SPU_PICTURE_SVG, SPU_PICTURE_PDF } SpuPictureFormat;

/* Something to export, which may be cut into pages. */
typedef struct SpuPicture SpuPicture;

/* The whole of @layout under a title, with its legend. @figures, which may be NULL, are given for @view. @notes is a
 * paragraph or NULL, @unit is as in SpuSelection, and @highlights may be NULL. Borrows all of them. */
typedef struct {
    const SpuLayout *layout;
    const SpuHighlights *highlights;
    const char *title;
    const SpuFigures *figures;
    SpuView view;
    const char *unit;
    const char *notes;
} SpuPoster;

SpuPicture *spu_picture_of_diagram(const SpuPoster *poster);

/* Draws from the origin as the functions of chart.h do. */
typedef double (*SpuDrawFunc)(SpuPainter *painter, cairo_t *cr, double width, gconstpointer data);
/* Any drawing that is @width wide, under a title. Borrows @title and @data. */
SpuPicture *spu_picture_of_drawing(const char *title, double width, SpuDrawFunc draw, gconstpointer data);
/* Writing then reports to @job, which it borrows. Once that is cancelled it fails with the kind "cancelled", and no
 * file is written. */
void spu_picture_set_job(SpuPicture *self, const SpuJob *job);
void spu_picture_free(SpuPicture *self);

/* A PDF is paginated. A PNG past cairo's size limit becomes "name-1.png", "name-2.png" and so on, with a note of the
 * kind "split"; that cannot go to standard output. */
bool spu_picture_write(SpuPicture *self, SpuPictureFormat format, SpuTheme theme, const char *path,
                       SpuMessages *messages);
/* One PNG, for the clipboard. Fails with the kind "too-large" if it would have to be split. */
GBytes *spu_picture_to_png(SpuPicture *self, SpuTheme theme, SpuMessages *messages);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(SpuPicture, spu_picture_free)
