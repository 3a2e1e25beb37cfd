/* A stretch of whole blocks in which many small Rewrites are tried, as during a drag, and the selection that judges
 * them. Nothing here touches text. */
#pragma once
#include "analysis/figures.h"
#include "analysis/path.h"
#include "rewrite/arrangement.h"

typedef struct {
    SpuRevision *revision;
    SpuSelection selection;
    SpuPath *path; /* if that is a loop */
    guint32 first, last;
    GArray *spacings; /* private: found on first use */
} SpuSite;

/* It covers @selection and the words from @first to @last. */
SpuSite *spu_site_new(SpuRevision *revision, const SpuSelection *selection, guint32 first, guint32 last);
void spu_site_free(SpuSite *self);

/* An exact Rewrite, all of whose stretches must lie in @site, which must outlive it. */
SpuRewrite *spu_rewrite_new_at(SpuSite *site, SpuWritingFlags flags);
/* After all else, the no-ops from @first to @last are laid out for the fewest cycles. Each block's end keeps its
 * address modulo 8. */
void spu_rewrite_repad(SpuRewrite *self, guint32 first, guint32 last);
/* NULL, with an error of the kind "cannot-write", if it would break a distance that the program relies on. */
SpuArrangement *spu_site_arrange(const SpuRewrite *rewrite, SpuMessages *messages);

typedef struct {
    double cost;   /* the selection's, steady in a loop */
    gint64 cycles; /* the selection's in the straight view */
    gint64 end;    /* the last issue of the whole site */
} SpuSiteScore;

/* These take an arrangement of such a Rewrite. */
SpuSiteScore spu_site_score(const SpuArrangement *arrangement);
SpuTimeline *spu_site_timeline(const SpuArrangement *arrangement, SpuView view, SpuFigures *figures);
/* Of the code as it is. */
SpuSiteScore spu_site_own_score(SpuSite *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(SpuSite, spu_site_free)
