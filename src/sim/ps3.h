/* What an SPU thread asks of the PS3's system software. A request leaves its argument in the outbound mailbox, is made
 * by a word in the interrupt mailbox or by a stop, and is answered in the inbound mailbox. */
#pragma once
#include "sim/machine.h"

typedef struct {
    guint32 argument;
    bool has_argument;
    bool saw_no_mail;   /* the program has counted its inbound mail, as the libraries do before a request */
    guint32 answers[2]; /* the next one last */
    guint n_answers;
    guint32 last_event; /* the word that sent it */
    bool has_sent_event;
} SpuPs3;

void spu_ps3_take_argument(SpuPs3 *self, guint32 word);
/* @word has been written to the interrupt mailbox. */
void spu_ps3_serve_mail(SpuMachine *machine, guint32 word);
/* Returns whether the program goes on after this stop. */
bool spu_ps3_serve_stop(SpuMachine *machine, guint code);
/* What a stop that ends the run means, or NULL if it is none of the system's. */
SpuPhrase *spu_ps3_explain_stop(const SpuPs3 *self, guint code);
/* The event that a waiting program may want an answer to, or NULL. */
SpuPhrase *spu_ps3_recall_event(const SpuPs3 *self);
