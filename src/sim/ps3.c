/* The protocol is that of PSL1GHT's libsputhread and of RPCS3. Every port is connected, and takes its events at once.
 */
#include "sim/console.h"
#include "sim/format.h"
#include "sim/machine-private.h"

#define REQUEST_SHIFT 24
#define N_PORTS 64u
#define PRINTF_REQUEST 0x01000000u /* an event to port 1, whose argument leads to a quadword for each of printf's */
#define DONE 0u
#define BUSY 0x8001000au

enum { SEND_EVENT = 0, THROW_EVENT = 64, SET_FLAG = 128 };
enum { YIELD = 0x100, GROUP_EXIT = 0x101, THREAD_EXIT = 0x102, RECEIVE_EVENT = 0x110, TRY_TO_RECEIVE_EVENT = 0x111 };

void spu_ps3_take_argument(SpuPs3 *self, guint32 word)
{
    self->argument = word;
    self->has_argument = true;
}

static void answer(SpuPs3 *self, guint32 status)
{
    self->answers[0] = status;
    self->n_answers = 1;
}

static void serve_printf(SpuMachine *machine, SpuPs3 *self)
{
    g_autoptr(GString) text = g_string_new(NULL);
    guint32 list = self->argument & SPU_BYTE_ADDRESS_MASK & ~(SPU_QUAD_BYTES - 1);
    SpuArguments rest = {SPU_NO_REGISTER, list + SPU_QUAD_BYTES, SPU_NO_ADDRESS};
    spu_format(machine, spu_core_word(&machine->core, list), rest, text);
    spu_console_print(machine, text);
    self->answers[0] = text->len;
    self->answers[1] = DONE;
    self->n_answers = 2;
}

void spu_ps3_serve_mail(SpuMachine *machine, guint32 word)
{
    SpuPs3 *self = &machine->channels.ps3;
    guint request = word >> REQUEST_SHIFT;
    if (!self->has_argument)
        return;
    self->has_argument = false;
    if (word == PRINTF_REQUEST) {
        serve_printf(machine, self);
        return;
    }
    /* Under Linux these words mean what the PPU's program likes, and the user's mail is its answer. */
    if (machine->channels.inbox->len && !self->saw_no_mail)
        return;
    if (request < SET_FLAG) {
        self->last_event = word;
        self->has_sent_event = true;
    }
    if (request < THROW_EVENT || request == SET_FLAG)
        answer(self, DONE);
}

/* Unread mail stands for an event: a status, and three words of data. */
bool spu_ps3_serve_stop(SpuMachine *machine, guint code)
{
    SpuChannels *channels = &machine->channels;
    bool has_event = channels->n_read < channels->inbox->len;
    if (code != TRY_TO_RECEIVE_EVENT && !(code == RECEIVE_EVENT && has_event))
        return code == YIELD;
    if (!has_event)
        answer(&channels->ps3, BUSY);
    channels->ps3.has_argument = false;
    return true;
}

SpuPhrase *spu_ps3_explain_stop(const SpuPs3 *self, guint code)
{
    if (code != GROUP_EXIT && code != THREAD_EXIT && code != RECEIVE_EVENT)
        return NULL;
    if (code == RECEIVE_EVENT)
        return spu_phrase_new(N_("The program stopped in sys_spu_thread_receive_event, for an event that a PPU program "
                                 "must send to queue %u. Four words of mail, the first of them 0, give it one."),
                              self->argument);
    if (!self->has_argument)
        return spu_phrase_new(N_("The program stopped with code 0x%x, which ends a thread or its group on a PS3."),
                              code);
    return code == GROUP_EXIT ? spu_phrase_new(N_("The thread group exited with status %d."), (gint32)self->argument)
                              : spu_phrase_new(N_("The thread exited with status %d."), (gint32)self->argument);
}

SpuPhrase *spu_ps3_recall_event(const SpuPs3 *self)
{
    if (!self->has_sent_event)
        return NULL;
    return spu_phrase_new(N_("On a PS3 its last request is an event with the data 0x%x to port %u, which only a PPU "
                             "program can answer."),
                          self->last_event & ((1u << REQUEST_SHIFT) - 1),
                          (self->last_event >> REQUEST_SHIFT) % N_PORTS);
}
