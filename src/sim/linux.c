#include "sim/linux.h"

#include "sim/console.h"
#include "sim/format.h"
#include "sim/machine-private.h"
#include "sim/scan.h"

#define CALL_SHIFT 24 /* the word after the stop holds the call's number, and below it the address of its arguments */
#define NO_ADDRESS_BITS 0xfc0000u
#define FAILED G_MAXUINT32 /* -1, and EOF */
#define PAGE_BYTES 4096
#define CYCLES_PER_MICROSECOND 3200

enum { STOP_C_LIBRARY = 0x2100, STOP_POSIX = 0x2101, STOP_SYSTEM_CALL = 0x2104, STOP_MAIN_MEMORY = 0x2105 };
enum { STREAM_INPUT = 1, STREAM_OUTPUT, STREAM_ERROR };
enum { DESCRIPTOR_INPUT, DESCRIPTOR_OUTPUT, DESCRIPTOR_ERROR };
enum { NO_SUCH_FILE = 2, BAD_DESCRIPTOR = 9, NO_MEMORY = 12, ILLEGAL_SEEK = 29, NOT_IMPLEMENTED = 38 };
enum {
    C_CLEARERR = 1,
    C_FCLOSE,
    C_FEOF,
    C_FERROR,
    C_FFLUSH,
    C_FGETC,
    C_FGETPOS,
    C_FGETS,
    C_FILENO,
    C_FOPEN,
    C_FPUTC,
    C_FPUTS,
    C_FREAD,
    C_FREOPEN,
    C_FSEEK,
    C_FSETPOS,
    C_FTELL,
    C_FWRITE,
    C_GETC,
    C_GETCHAR,
    C_GETS,
    C_PERROR,
    C_PUTC,
    C_PUTCHAR,
    C_PUTS,
    C_REMOVE,
    C_RENAME,
    C_REWIND,
    C_SETBUF,
    C_SETVBUF,
    C_SYSTEM,
    C_TMPFILE,
    C_TMPNAM,
    C_UNGETC,
    C_VFPRINTF,
    C_VFSCANF,
    C_VPRINTF,
    C_VSCANF,
    C_VSNPRINTF,
    C_VSPRINTF,
    C_VSSCANF,
};
enum {
    POSIX_CLOSE = 2,
    POSIX_GETPAGESIZE = 6,
    POSIX_GETTIMEOFDAY = 7,
    POSIX_LSEEK = 9,
    POSIX_OPEN = 15,
    POSIX_READ = 16,
    POSIX_WRITE = 27,
    POSIX_TIME = 31,
    POSIX_NANOSLEEP = 32,
    POSIX_GETCWD = 43,
    POSIX_MKTEMP = 54,
    POSIX_OPENDIR = 55,
    POSIX_READDIR = 57,
    POSIX_SCHED_YIELD = 61,
};
enum { SYSTEM_GETPID = 20, SYSTEM_SCHED_YIELD = 158, SYSTEM_GETTID = 207 };
enum { MAIN_MEMORY_FREE = 2, MAIN_MEMORY_MEMALIGN = 5 };

typedef struct {
    SpuMachine *machine;
    guint32 arguments; /* a quadword each */
    GString *text;     /* what it prints */
    guint32 result, error;
} PpuCall;

static guint32 argument(const PpuCall *call, guint index)
{
    return spu_core_word(&call->machine->core, call->arguments + index * SPU_QUAD_BYTES);
}

/* The two quadwords of a va_list. */
static SpuArguments list_at(const PpuCall *call, guint index)
{
    return (SpuArguments){SPU_NO_REGISTER, argument(call, index), argument(call, index + 1)};
}

static void fail(PpuCall *call, guint32 result, guint32 error)
{
    g_string_truncate(call->text, 0);
    call->result = result;
    call->error = error;
}

/* A failure that the program would not have met on a real machine. */
static void refuse(PpuCall *call, const char *name, guint32 result, guint32 error)
{
    guint32 site = spu_console_caller(call->machine);
    fail(call, result, error);
    if (spu_machine_wants_warning(call->machine, SPU_WARNING_UNSERVED_CALL, site))
        spu_machine_warn(call->machine, SPU_WARNING_UNSERVED_CALL, site,
                         spu_phrase_new(N_("%s has failed, since a program has no files and no operating system here; "
                                           "put its data in local store or main memory"),
                                        name));
}

static void refuse_numbered(PpuCall *call, const char *kind, guint number, guint32 result, guint32 error)
{
    g_autofree char *name = g_strdup_printf("%s #%u", kind, number);
    refuse(call, name, result, error);
}

static void require_output(PpuCall *call, guint32 stream, guint32 failure)
{
    if (stream != STREAM_OUTPUT && stream != STREAM_ERROR)
        fail(call, failure, BAD_DESCRIPTOR);
}

static void put_string(PpuCall *call, guint32 string)
{
    spu_format_string(call->machine, string, SPU_LOCAL_STORE_SIZE, call->text);
}

static void put_bytes(PpuCall *call, guint32 address, guint64 length)
{
    g_string_set_size(call->text, MIN(length, SPU_LOCAL_STORE_SIZE));
    spu_machine_read(call->machine, address, call->text->str, call->text->len);
}

static void put_formatted(PpuCall *call, guint index)
{
    spu_format(call->machine, argument(call, index), list_at(call, index + 1), call->text);
    call->result = call->text->len;
}

static void format_into_buffer(PpuCall *call, guint index, guint32 size)
{
    put_formatted(call, index);
    size = MIN(size, SPU_LOCAL_STORE_SIZE);
    if (size) {
        g_string_truncate(call->text, size - 1);
        spu_machine_store(call->machine, argument(call, 0), call->text->str, call->text->len + 1);
    }
    g_string_truncate(call->text, 0);
}

/* The host's numbers and language may differ from the program's. */
static void put_error(PpuCall *call)
{
    static const char *const texts[] = {
        [0] = "Success",
        [NO_SUCH_FILE] = "No such file or directory",
        [BAD_DESCRIPTOR] = "Bad file descriptor",
        [NO_MEMORY] = "Cannot allocate memory",
        [22] = "Invalid argument",
        [ILLEGAL_SEEK] = "Illegal seek",
        [33] = "Numerical argument out of domain",
        [34] = "Numerical result out of range",
        [NOT_IMPLEMENTED] = "Function not implemented",
    };
    guint32 number = call->error = argument(call, 1);
    if (argument(call, 0))
        put_string(call, argument(call, 0));
    g_string_append(call->text, call->text->len ? ": " : "");
    if (number < G_N_ELEMENTS(texts) && texts[number])
        g_string_append_printf(call->text, "%s\n", texts[number]);
    else
        g_string_append_printf(call->text, "Error %u\n", number);
}

static bool serve_c_output(PpuCall *call, guint number)
{
    switch (number) {
    case C_FPUTC:
    case C_PUTC:
    case C_PUTCHAR:
        call->result = (guint8)argument(call, 0);
        g_string_append_c(call->text, (char)call->result);
        require_output(call, number == C_PUTCHAR ? STREAM_OUTPUT : argument(call, 1), FAILED);
        return true;
    case C_FPUTS:
        put_string(call, argument(call, 0));
        require_output(call, argument(call, 1), FAILED);
        return true;
    case C_FWRITE:
        put_bytes(call, argument(call, 0), (guint64)argument(call, 1) * argument(call, 2));
        call->result = call->text->len / MAX(argument(call, 1), 1);
        require_output(call, argument(call, 3), 0);
        return true;
    case C_PUTS:
        put_string(call, argument(call, 0));
        call->result = g_string_append_c(call->text, '\n')->len;
        return true;
    case C_PERROR:
        put_error(call);
        return true;
    case C_VFPRINTF:
    case C_VPRINTF:
        put_formatted(call, number == C_VFPRINTF);
        require_output(call, number == C_VPRINTF ? STREAM_OUTPUT : argument(call, 0), FAILED);
        return true;
    case C_VSNPRINTF:
        format_into_buffer(call, 2, argument(call, 1));
        return true;
    case C_VSPRINTF:
        format_into_buffer(call, 1, G_MAXUINT32);
        return true;
    default:
        return false;
    }
}

static void serve_c_library(PpuCall *call, guint number)
{
    if (serve_c_output(call, number))
        return;
    switch (number) {
    case C_CLEARERR:
    case C_FCLOSE:
    case C_FERROR:
    case C_FFLUSH:
    case C_FGETS:
    case C_FREAD:
    case C_GETS:
    case C_REWIND:
    case C_SETBUF:
    case C_SETVBUF:
        break;
    case C_FGETC:
    case C_GETC:
    case C_GETCHAR:
    case C_UNGETC:
    case C_VFSCANF:
    case C_VSCANF:
        call->result = FAILED;
        break;
    case C_FEOF:
        call->result = argument(call, 0) == STREAM_INPUT;
        break;
    case C_FILENO:
        call->result = argument(call, 0) - STREAM_INPUT;
        break;
    case C_FGETPOS:
    case C_FSEEK:
    case C_FSETPOS:
    case C_FTELL:
        fail(call, FAILED, ILLEGAL_SEEK);
        break;
    case C_VSSCANF:
        call->result = spu_scan(call->machine, argument(call, 0), argument(call, 1), list_at(call, 2));
        break;
    case C_FOPEN:
    case C_FREOPEN:
        refuse(call, number == C_FOPEN ? "fopen" : "freopen", 0, NO_SUCH_FILE);
        break;
    case C_TMPFILE:
    case C_TMPNAM:
        refuse(call, number == C_TMPFILE ? "tmpfile" : "tmpnam", 0, NO_SUCH_FILE);
        break;
    case C_REMOVE:
    case C_RENAME:
        refuse(call, number == C_REMOVE ? "remove" : "rename", FAILED, NO_SUCH_FILE);
        break;
    default:
        refuse_numbered(call, "C99", number, FAILED, NOT_IMPLEMENTED);
    }
}

/* The run's own time, so that it always gives the same results. */
static void tell_time(PpuCall *call, guint number)
{
    guint64 microseconds = spu_machine_cycles(call->machine) / CYCLES_PER_MICROSECOND;
    SpuQuad time = spu_quad_of_words(microseconds / G_USEC_PER_SEC, microseconds % G_USEC_PER_SEC, 0, 0);
    if (argument(call, 0))
        spu_machine_store(call->machine, argument(call, 0), time.bytes, number == POSIX_TIME ? 4 : 8);
    call->result = number == POSIX_TIME ? spu_quad_word(time, 0) : 0;
}

static void serve_posix(PpuCall *call, guint number)
{
    switch (number) {
    case POSIX_WRITE:
        put_bytes(call, argument(call, 1), argument(call, 2));
        call->result = call->text->len;
        require_output(call, argument(call, 0) + STREAM_INPUT, FAILED);
        break;
    case POSIX_CLOSE:
    case POSIX_READ:
        if (argument(call, 0) > (number == POSIX_READ ? DESCRIPTOR_INPUT : DESCRIPTOR_ERROR))
            fail(call, FAILED, BAD_DESCRIPTOR);
        break;
    case POSIX_LSEEK:
        fail(call, FAILED, ILLEGAL_SEEK);
        break;
    case POSIX_GETPAGESIZE:
        call->result = PAGE_BYTES;
        break;
    case POSIX_GETTIMEOFDAY:
    case POSIX_TIME:
        tell_time(call, number);
        break;
    case POSIX_NANOSLEEP:
    case POSIX_SCHED_YIELD:
        break;
    case POSIX_OPEN:
        refuse(call, "open", FAILED, NO_SUCH_FILE);
        break;
    case POSIX_GETCWD:
    case POSIX_MKTEMP:
    case POSIX_OPENDIR:
    case POSIX_READDIR:
        refuse_numbered(call, "POSIX", number, 0, NO_SUCH_FILE);
        break;
    default:
        refuse_numbered(call, "POSIX", number, FAILED, NOT_IMPLEMENTED);
    }
}

/* The first doubleword holds the call's number, and then its result or negated error. */
static void serve_system_call(PpuCall *call)
{
    guint32 number = spu_core_word(&call->machine->core, call->arguments + 4);
    if (number == SYSTEM_GETPID || number == SYSTEM_GETTID)
        call->result = 1;
    else if (number != SYSTEM_SCHED_YIELD)
        refuse_numbered(call, "syscall", number, -NOT_IMPLEMENTED, NOT_IMPLEMENTED);
    SpuQuad result = spu_quad_of_words(call->error ? FAILED : 0, call->result, 0, 0);
    spu_machine_store(call->machine, call->arguments, result.bytes, sizeof(guint64));
}

bool spu_linux_serve_stop(SpuMachine *machine, guint code)
{
    if (code != STOP_C_LIBRARY && code != STOP_POSIX && code != STOP_SYSTEM_CALL && code != STOP_MAIN_MEMORY)
        return false;
    guint32 request = spu_core_word(&machine->core, machine->address + 4), number = request >> CALL_SHIFT;
    /* Outside Linux these codes are like any other. */
    if (code == STOP_SYSTEM_CALL ? !request || request >= SPU_LOCAL_STORE_SIZE : !number || request & NO_ADDRESS_BITS)
        return false;
    g_autoptr(GString) text = g_string_new(NULL);
    PpuCall call = {.machine = machine, .arguments = request & SPU_ADDRESS_MASK, .text = text};
    if (code == STOP_SYSTEM_CALL) {
        serve_system_call(&call);
        return true;
    }
    call.arguments &= ~(SPU_QUAD_BYTES - 1);
    if (code == STOP_C_LIBRARY)
        serve_c_library(&call, number);
    else if (code == STOP_POSIX)
        serve_posix(&call, number);
    else if (number != MAIN_MEMORY_FREE)
        refuse(&call, "malloc_ea", number == MAIN_MEMORY_MEMALIGN ? NO_MEMORY : 0, NO_MEMORY);
    /* The result replaces the first argument, with errno in its last word. Some results have 64 bits. */
    SpuQuad result = spu_quad_of_words(call.result, call.result == FAILED ? FAILED : 0, 0, call.error);
    spu_machine_store(machine, call.arguments, result.bytes, sizeof result.bytes);
    spu_console_print(machine, text);
    return true;
}
